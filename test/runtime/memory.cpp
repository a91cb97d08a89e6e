// Copies, fills and releases: each fault is explained, and the program sees the driver's own status.
#include "scenario.h"

#include <malloc.h>
#include <sys/mman.h>
#include <thread>
#include <vector>

// RUN: %run -- %programs/memory correct && %expect=CORRECT
// CORRECT: cuvet: 0 errors, 0 warnings; checked 3 allocations, 3 copies and fills and 0 launches
static void correct() {
  int values[25] = {7};
  const CUdeviceptr first = allocate(sizeof values);
  const CUdeviceptr table = allocate(sizeof first);
  OK(cuMemcpyHtoD(first, values, sizeof values));
  OK(cuMemcpyHtoD(table, &first, sizeof first));
  OK(cuMemcpyDtoH(&values[1], first, sizeof(int)));
  size_t bytes = 0;
  OK(cuMemGetAddressRange(nullptr, &bytes, first));
  REQUIRE(values[1] == 7 && bytes == sizeof values && first % 512 == 0 && table % 512 == 0);
  OK(cuMemFree(first));
  OK(cuMemFree(table));
  // What is held back gives way, and so does the red zone.
  REQUIRE(standInUsed() != 0 && cuMemGetAddressRange(nullptr, &bytes, first) != CUDA_SUCCESS);
  OK(cuMemFree(allocate(kStandInCapacity)));
  CUdeviceptr probe = 0;
  REQUIRE(cuMemAlloc(&probe, 2 * kStandInCapacity) == CUDA_ERROR_OUT_OF_MEMORY);
}

// RUN: %exits 1 %run -- %programs/memory copies && %expect=COPIES
static void copies() {
  char host[200] = {};
  CUdeviceptr buffer = allocate(100);
  for (int round = 0; round < 3; ++round)
    // COPIES: memory.cpp:[[@LINE+2]]: error: cuMemcpyHtoD writes to 0x{{.*}} past its end: the call covers 101 bytes, and the buffer has 100 (3 times) [copy-out-of-bounds]
    // COPIES: note: it is allocated here, by cuMemAlloc
    REQUIRE(cuMemcpyHtoD(buffer, host, 101) == CUDA_ERROR_INVALID_VALUE);
  // COPIES: memory.cpp:[[@LINE+1]]: error: {{.*}} the stack of copies; it holds the address of device memory{{.*}} [address-of-pointer]
  REQUIRE(cuMemcpyHtoD(addressOf(&buffer), host, 100) != CUDA_SUCCESS);
  // COPIES: memory.cpp:[[@LINE+1]]: error: {{.*}} [unallocated-pointer]
  REQUIRE(cuMemsetD32(0, 0, 4) != CUDA_SUCCESS);
  // COPIES: memory.cpp:[[@LINE+1]]: error: {{.*}} [copy-direction]
  REQUIRE(cuMemcpyDtoD(buffer, addressOf(host), 4) != CUDA_SUCCESS);
  // COPIES: memory.cpp:[[@LINE+1]]: error: {{.*}} [pointer-truncation]
  REQUIRE(cuMemsetD32(static_cast<unsigned>(buffer), 0, 4) != CUDA_SUCCESS);
  const CUDA_MEMCPY2D rows{.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = host, .srcPitch = 5,
                           .dstMemoryType = CU_MEMORYTYPE_DEVICE, .dstDevice = buffer, .dstPitch = 20,
                           .WidthInBytes = 20, .Height = 5};
  // COPIES: memory.cpp:[[@LINE+1]]: error: {{.*}} a pitch of 5 bytes{{.*}} [pitch-misuse]
  REQUIRE(cuMemcpy2D(&rows) != CUDA_SUCCESS);
}

// RUN: not %run -- %programs/memory lifetimes && %expect=LIFE
static void lifetimes() {
  const CUdeviceptr stale = allocate(64);
  OK(cuMemFree(stale));
  const CUdeviceptr fresh = allocate(64);
  REQUIRE(fresh != stale);
  // LIFE: memory.cpp:[[@LINE+2]]: error: {{.*}} [use-after-free]
  // LIFE: memory.cpp:[[@LINE-4]]: note: it is released here
  REQUIRE(cuMemsetD32(stale, 0, 1) == CUDA_ERROR_INVALID_VALUE);
  // LIFE: memory.cpp:[[@LINE+1]]: error: {{.*}} [double-free]
  REQUIRE(cuMemFree(stale) == CUDA_ERROR_INVALID_VALUE);
  // LIFE: memory.cpp:[[@LINE+1]]: error: {{.*}} 8 bytes into its buffer{{.*}} [mismatched-free]
  REQUIRE(cuMemFree(fresh + 8) == CUDA_ERROR_INVALID_VALUE);
  CUstream stream = newStream();
  OK(cuStreamDestroy(stream));
  // LIFE: memory.cpp:[[@LINE+1]]: error: {{.*}} a stream that was released{{.*}} [use-after-free]
  cuStreamSynchronize(stream);
  void *frame = std::malloc(4096);
  OK(cuMemHostRegister(frame, 4096, 0));
  // LIFE: memory.cpp:[[@LINE+1]]: error: {{.*}} already registered{{.*}} [host-register-misuse]
  REQUIRE(cuMemHostRegister(frame, 16, 0) != CUDA_SUCCESS);
  // LIFE: memory.cpp:[[@LINE+1]]: error: {{.*}} still registered{{.*}} [host-register-misuse]
  std::free(frame);
  // LIFE: memory.cpp:[[@LINE+1]]: error: {{.*}} [no-context]
  std::thread([&] { REQUIRE(cuMemsetD32(fresh, 0, 1) == CUDA_ERROR_INVALID_CONTEXT); }).join();
  OK(cuDevicePrimaryCtxReset(0));
  // LIFE: memory.cpp:[[@LINE+1]]: error: {{.*}} [use-after-teardown]
  REQUIRE(cuMemsetD32(fresh, 0, 1) != CUDA_SUCCESS);
  std::exit(3);
}

// RUN: %run -- %programs/memory probes && %expect=PROBES
// PROBES-DAG: this seems to be intended {{.*}} already registered
// PROBES-DAG: this seems to be intended {{.*}} context
static void probes() {
  static char frame[4096];
  OK(cuMemHostRegister(frame, sizeof frame, 0));
  REQUIRE(cuMemHostRegister(frame, sizeof frame, 0) == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  OK(cuMemHostUnregister(frame));
  std::thread([] {
    for (CUdeviceptr buffer = 0; cuMemAlloc(&buffer, 16) == CUDA_ERROR_INVALID_CONTEXT;)
      use(0);
  }).join();
}

// All the memory that is said to be free can be had, in any pieces.
// RUN: %run -- %programs/memory everything
// RUN: %run --deep -- %programs/memory everything
static void everything() {
  OK(cuMemFree(allocate(size_t{2} << 20)));
  size_t free = 0;
  size_t total = 0;
  OK(cuMemGetInfo(&free, &total));
  REQUIRE(total - free <= size_t{3} << 20);
  free &= -(size_t{2} << 20);
  std::vector<CUdeviceptr> pieces;
  for (const size_t bytes : {size_t{512}, size_t{2} << 20})
    for (size_t taken = 0; taken < (bytes == 512 ? size_t{2} << 20 : free - (size_t{2} << 20)); taken += bytes)
      pieces.push_back(allocate(bytes));
  for (const CUdeviceptr piece : pieces)
    OK(cuMemFree(piece));
}

// A new buffer holds what it would have without the quarantine, so a missing fill still shows.
// RUN: %programs/memory stale
// RUN: %run -- %programs/memory stale
static void stale() {
  allocate(16);
  const CUdeviceptr first = allocate(64);
  OK(cuMemsetD32(first, 9, 16));
  OK(cuMemFree(first));
  unsigned value = 0;
  OK(cuMemcpyDtoH(&value, allocate(64) + 60, sizeof value));
  REQUIRE(value == 9);
}

// RUN: not %run -- %programs/memory leaks && %expect=LEAK
// RUN: not %run --deep -- %programs/memory leaks && %expect=LEAK
// RUN: not %run --all-leaks -- %programs/memory leaks && %expect=ALL
// LEAK: warning: device memory from cuMemAlloc is never released: 5 are lost, with 50 bytes in all
// ALL-COUNT-2: warning: device memory
static void leaks() {
  allocate(1000);
  for (int round = 0; round < 5; ++round)
    allocate(10);
}

// RUN: not %run -- %programs/memory leaksHandles && %expect=HANDLES
// HANDLES: warning: {{.*}} is never released: 3 are lost
static void leaksHandles() {
  for (int round = 0; round < 3; ++round)
    newStream();
}

// Blocks that the host's memory or the device's still points to, or that are used again, are kept.
// RUN: %run -- %programs/memory kept && %expect=KEPT
// KEPT: 0 errors, 0 warnings
static void kept() {
  static std::vector<CUdeviceptr> pool;
  const CUdeviceptr table = allocate(40);
  CUdeviceptr scrambled[5] = {};
  for (int round = 0; round < 5; ++round) {
    pool.push_back((allocate(100) + 8) | CUdeviceptr{0xabc} << 52);
    CUdeviceptr node = allocate(10);
    OK(cuMemcpyHtoD(table + 8 * round, &node, sizeof node));
    scrambled[round] = ~allocate(10);
  }
  for (const CUdeviceptr block : scrambled)
    OK(cuMemsetD32(~block, 0, 1));
}

// The size of a block of the host's heap is known only under --deep.
// RUN: %run -- %programs/memory heap
// RUN: not %run --deep -- %programs/memory heap && %expect=HEAP
static void heap() {
  std::vector<char> host(100);
  const CUdeviceptr buffer = allocate(104);
  // HEAP: memory.cpp:[[@LINE+1]]: error: cuMemcpyHtoD reads from {{.*}} the buffer has 100 [copy-out-of-bounds]
  OK(cuMemcpyHtoD(buffer, host.data(), 104));
  host.resize(104);
  OK(cuMemcpyHtoD(buffer, host.data(), 104));
  void *block = std::calloc(1, 90);
  OK(cuMemcpyHtoD(buffer, block, malloc_usable_size(block)));
}

// RUN: %run -- %programs/memory threads && %expect=THREADS
// RUN: %run --deep -- %programs/memory threads && %expect=THREADS
// THREADS: 0 errors, 0 warnings; checked 4800 allocations, 4800 copies and fills and 4800 launches
static void threads() {
  std::vector<std::jthread> workers;
  while (workers.size() < 16)
    workers.emplace_back([device = static_cast<int>(workers.size() % 2)] {
      use(device);
      CUfunction fill = kernel("fill");
      CUstream stream = newStream();
      for (unsigned count = 1; count <= 300; ++count) {
        Arguments arguments{allocate(4 * count), count};
        OK(cuMemsetD8Async(arguments.pointer, 0, 4 * count, stream));
        OK(cuLaunchKernel(fill, 1, 1, 1, 512, 1, 1, 0, stream, arguments.entries, nullptr));
        OK(cuMemFree(arguments.pointer));
      }
      OK(cuStreamDestroy(stream));
    });
}

// RUN: not %run -- %programs/memory arrays && %expect=ARRAY
static void arrays() {
  const CUDA_ARRAY3D_DESCRIPTOR shape{8, 4, 0, CU_AD_FORMAT_FLOAT, 1};
  const float host[8 * 4] = {};
  CUDA_MEMCPY2D rows{.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = host, .srcPitch = 32,
                     .dstMemoryType = CU_MEMORYTYPE_ARRAY, .WidthInBytes = 32, .Height = 4};
  OK(cuArray3DCreate(&rows.dstArray, &shape));
  OK(cuMemcpy2D(&rows));
  rows.dstY = 1;
  // ARRAY: memory.cpp:[[@LINE+2]]: error: cuMemcpy2D writes to {{.*}} needs 5 rows, and the array has 4 [copy-out-of-bounds]
  // ARRAY: memory.cpp:[[@LINE-4]]: note: it is allocated here
  cuMemcpy2D(&rows);
}

// After a reset, the host may be given the addresses that buffers had.
static CUdeviceptr handedToHost() {
  const CUdeviceptr stale = allocate(64);
  OK(cuDevicePrimaryCtxReset(0));
  REQUIRE(mprotect(reinterpret_cast<void *>(stale), 4096, PROT_READ | PROT_WRITE) == 0);
  return stale;
}

// RUN: not %run -- %programs/memory reused && %expect=REUSED
static void reused() {
  const CUdeviceptr stale = handedToHost();
  // REUSED: memory.cpp:[[@LINE+1]]: error: cuMemsetD32 writes to {{.*}} [use-after-teardown]
  cuMemsetD32(stale, 0, 1);
  // REUSED: memory.cpp:[[@LINE+1]]: error: kernel 'fill' follows {{.*}} [use-after-teardown]
  OK(LAUNCH("fill", 1, nullptr, stale, 1));
  // REUSED: memory.cpp:[[@LINE+1]]: error: cuMemFree {{.*}} [use-after-teardown]
  cuMemFree(stale);
  // REUSED: memory.cpp:[[@LINE+1]]: error: cuMemsetD32 writes to {{.*}} [host-pointer-on-device]
  cuMemsetD32(stale + 16, 0, 1);
}

// RUN: not %run -- %programs/memory reusedAndFaults && %expect=FAULTS
static void reusedAndFaults() {
  const CUdeviceptr stale = handedToHost();
  // FAULTS: memory.cpp:[[@LINE+1]]: error: kernel 'opaque' {{.*}} [use-after-teardown]
  OK(LAUNCH("opaque", 1, nullptr, stale));
  standInFault(CUDA_ERROR_ILLEGAL_ADDRESS);
  cuCtxSynchronize();
}

// A device that can reach all of the host's memory may be meant to.
// RUN: env STAND_IN_PAGEABLE=1 %run -- %programs/memory reusedOnPurpose
static void reusedOnPurpose() { OK(LAUNCH("fill", 1, nullptr, handedToHost(), 1)); }

int main(int, char **arguments) {
  return play(arguments, {{"correct", correct}, {"copies", copies}, {"lifetimes", lifetimes},
                          {"leaks", leaks}, {"heap", heap}, {"threads", threads}, {"arrays", arrays},
                          {"reused", reused}, {"reusedAndFaults", reusedAndFaults},
                          {"reusedOnPurpose", reusedOnPurpose}, {"probes", probes},
                          {"everything", everything}, {"stale", stale}, {"kept", kept},
                          {"leaksHandles", leaksHandles}});
}
