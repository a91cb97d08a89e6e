// A kernel's pointers are judged on evidence: its PTX, a red zone, or a fault after the launch.
#include "scenario.h"

#include <cstring>

static int hostTable[32];

// RUN: %run -- %programs/launches correct && %expect=CORRECT
// CORRECT: 0 errors, 0 warnings; checked 3 allocations, 1 copy or fill and 5 launches
static void correct() {
  void *pinned = nullptr;
  OK(cuMemAllocHost(&pinned, 128));
  const CUdeviceptr buffer = allocate(100);
  const CUdeviceptr table = allocate(16);
  OK(LAUNCH("fill", 32, nullptr, buffer, 25));
  OK(LAUNCH("fill", 32, nullptr, addressOf(pinned), 32));
  // Pointers that the kernel does not follow.
  OK(LAUNCH("fill", 32, nullptr, 0, 32));
  OK(LAUNCH("fill", 32, nullptr, addressOf(hostTable), 0));
  const CUdeviceptr entries[] = {buffer, addressOf(hostTable)};
  OK(cuMemcpyHtoD(table, entries, sizeof entries));
  OK(LAUNCH("chase", 1, nullptr, table));
}

// RUN: not %run -- %programs/launches traced && %expect=TRACED
static void traced() {
  const CUdeviceptr buffer = allocate(100);
  // TRACED: launches.cpp:[[@LINE+1]]: error: kernel 'fill' writes past the end of argument 1 {{.*}} (thread 25 of block 0){{.*}} [kernel-out-of-bounds]
  OK(LAUNCH("fill", 26, nullptr, buffer, 26));
  // TRACED: launches.cpp:[[@LINE+1]]: error: {{.*}}hostTable{{.*}} [host-pointer-on-device]
  OK(LAUNCH("fill", 32, nullptr, addressOf(hostTable), 32));
  // TRACED: launches.cpp:[[@LINE+1]]: error: {{.*}} [unallocated-pointer]
  OK(LAUNCH("sum", 1, nullptr, 0));
  // TRACED: launches.cpp:[[@LINE+1]]: error: {{.*}} [misaligned-access]
  OK(LAUNCH("sum", 1, nullptr, buffer + 2));
  const CUdeviceptr entry = addressOf(hostTable);
  OK(cuMemcpyHtoD(buffer, &entry, sizeof entry));
  // TRACED: launches.cpp:[[@LINE+2]]: error: {{.*}} [shallow-copy]
  // TRACED: launches.cpp:[[@LINE-2]]: note: the upload copies the pointer
  OK(LAUNCH("chase", 1, nullptr, buffer));
  // TRACED: launches.cpp:[[@LINE+1]]: error: {{.*}} 2048 threads{{.*}} [launch-config]
  REQUIRE(LAUNCH("fill", 2048, nullptr, buffer, 1) == CUDA_ERROR_INVALID_VALUE);
  std::exit(3);
}

// A launch that is refused is a finding unless the program then finds a shape that fits.
// RUN: %run --abort-on-error -- %programs/launches probes && %expect=PROBES
// PROBES: this seems to be intended at {{.*}}launches.cpp:[[@LINE+4]]: {{.*}} 4096 threads
static void probes() {
  const CUdeviceptr buffer = allocate(100);
  Arguments arguments{buffer, 25};
  for (auto [fill, threads] = std::pair(kernel("fill"), 4096U); cuLaunchKernel(fill, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments.entries, nullptr) != CUDA_SUCCESS;)
    threads /= 2;
}

// An access that lands in another buffer is that buffer's, if an argument leads there.
// RUN: not %run -- %programs/launches neighbours && %expect=NEIGHBOURS
static void neighbours() {
  const CUdeviceptr first = allocate(100);
  const CUdeviceptr second = allocate(8192);
  OK(LAUNCH("stride", 1, nullptr, first, static_cast<unsigned>(second - first) / 4));
  // NEIGHBOURS: launches.cpp:[[@LINE+1]]: error: kernel 'stride' writes past the end of argument 1
  OK(LAUNCH("stride", 2, nullptr, first, 0));
}

// RUN: not %run -- %programs/launches devices && %expect=DEVICES
static void devices() {
  CUcontext first = use(0);
  const CUdeviceptr buffer = allocate(128);
  use(1);
  // DEVICES: launches.cpp:[[@LINE+1]]: error: {{.*}} the memory of device 0, without peer access{{.*}} [no-context]
  OK(LAUNCH("fill", 32, nullptr, buffer, 32));
  OK(cuCtxEnablePeerAccess(first, 0));
  OK(LAUNCH("fill", 32, nullptr, buffer, 32));
}

// RUN: not %run -- %programs/launches graph && %expect=GRAPH
static void graph() {
  const CUdeviceptr buffer = allocate(128);
  CUstream stream = newStream();
  CUgraph captured = nullptr;
  CUgraphExec executable = nullptr;
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(LAUNCH("fill", 32, stream, buffer, 32));
  OK(cuStreamEndCapture(stream, &captured));
  OK(cuGraphInstantiate(&executable, captured, 0));
  OK(cuGraphLaunch(executable, stream));
  OK(cuMemFree(buffer));
  // GRAPH: launches.cpp:[[@LINE+1]]: error: kernel 'fill' follows argument 1 {{.*}} [use-after-free]
  OK(cuGraphLaunch(executable, stream));
}

// RUN: not %run -- %programs/launches zone && %expect=ZONE
// RUN: %run --no-guards -- %programs/launches zone
static void zone() {
  const CUdeviceptr buffer = allocate(100);
  // ZONE: launches.cpp:[[@LINE+1]]: error: kernel 'opaque' writes past the end {{.*}} byte 103, and the buffer has 100
  OK(LAUNCH("opaque", 1, nullptr, buffer));
  standInWrite(buffer + 103);
  OK(cuMemFree(buffer));
}

// RUN: not %run -- %programs/launches blamed && %expect=BLAMED
static void blamed() {
  OK(LAUNCH("opaque", 1, nullptr, allocate(4)));
  // BLAMED: launches.cpp:[[@LINE+1]]: error: kernel 'opaque' follows argument 1 {{.*}} [host-pointer-on-device]
  OK(LAUNCH("opaque", 1, nullptr, addressOf(hostTable)));
  standInFault(CUDA_ERROR_ILLEGAL_ADDRESS);
  // BLAMED: launches.cpp:[[@LINE+1]]: note: cuCtxSynchronize returns an illegal memory access here
  REQUIRE(cuCtxSynchronize() == CUDA_ERROR_ILLEGAL_ADDRESS);
}

// The program never asks, and the launch before the wait is no suspect.
// RUN: not %run -- %programs/launches sticky && %expect=STICKY
static void sticky() {
  const CUdeviceptr buffer = allocate(100);
  OK(LAUNCH("fill", 1, nullptr, buffer, 1));
  OK(cuCtxSynchronize());
  // STICKY: launches.cpp:[[@LINE+2]]: error: kernel 'opaque' stops with a failed assertion{{.*}} [kernel-fault]
  // STICKY: argument 1 (0x{{.*}}) at byte 40 of 100 in device memory
  OK(LAUNCH("opaque", 1, nullptr, buffer + 40));
  standInFault(CUDA_ERROR_ASSERT);
}

// RUN: %exits 3 %run -- %programs/launches blank
// RUN: not %run --deep -- %programs/launches blank && %expect=BLANK
static void blank() {
  char host[128];
  const CUdeviceptr partly = allocate(sizeof host);
  OK(LAUNCH("fill", 32, nullptr, partly, 1));
  OK(LAUNCH("sum", 32, nullptr, partly));
  OK(cuMemcpyDtoH(host, partly, sizeof host));
  // BLANK: launches.cpp:[[@LINE+1]]: warning: kernel 'sum' reads argument 1 {{.*}} [uninitialized-read]
  OK(LAUNCH("sum", 32, nullptr, allocate(sizeof host)));
  // BLANK: launches.cpp:[[@LINE+1]]: warning: cuMemcpyDtoH reads {{.*}} [uninitialized-read]
  OK(cuMemcpyDtoH(host, allocate(sizeof host), sizeof host));
  OK(LAUNCH("peek", 1, nullptr, allocate(sizeof host)));
  // BLANK: launches.cpp:[[@LINE+1]]: warning: kernel 'bump' reads argument 1 {{.*}} [uninitialized-read]
  OK(LAUNCH("bump", 32, nullptr, allocate(sizeof host)));
  const CUdeviceptr reached = allocate(sizeof host);
  OK(cuMemcpyHtoD(partly, &reached, sizeof reached));
  OK(LAUNCH("chase", 1, nullptr, partly));
  OK(cuMemcpyDtoH(host, reached, sizeof host));
  // BLANK: 6 kernels instrumented in {{[0-9]+}} ms, 0 not
  REQUIRE(!std::strstr(standInLastPtx(), "cuvet_windows") == !std::strstr(std::getenv("CUVET_OPTIONS"), "--deep"));
  std::exit(3);
}

// The program fails, so results that it may have ignored count too.
// RUN: not %run --deep -- %programs/launches partial && %expect=PARTIAL
// RUN: %exits 3 %run --deep --ignore uninitialized-read -- %programs/launches partial
static void partial() {
  char host[128] = {};
  const auto uploaded = [&](size_t bytes) {
    const CUdeviceptr buffer = allocate(sizeof host);
    OK(cuMemcpyHtoD(buffer, host, bytes));
    return buffer;
  };
  OK(LAUNCH("sum", 32, nullptr, uploaded(120)));
  OK(LAUNCH("sum", 8, nullptr, uploaded(32)));
  OK(LAUNCH("sum", 32, nullptr, uploaded(40)));
  OK(cuMemcpyDtoH(host, uploaded(8), sizeof host));
  // PARTIAL: launches.cpp:[[@LINE+1]]: warning: kernel 'sum' reads argument 1 {{.*}} [uninitialized-read]
  OK(LAUNCH("sum", 32, nullptr, uploaded(32)));
  // PARTIAL: launches.cpp:[[@LINE+1]]: warning: cuMemcpyDtoH reads {{.*}} [uninitialized-read]
  OK(cuMemcpyDtoH(host, uploaded(64) + 64, 64));
  std::exit(3);
}

// RUN: %run --deep -- %programs/launches unchanged && %expect=UNCHANGED
// UNCHANGED: 'indirect' ran with no checks inside: it uses function pointers
// UNCHANGED: 0 kernels instrumented in 0 ms, 1 not{{$}}
static void unchanged() {
  OK(LAUNCH("indirect", 1, nullptr, allocate(16)));
  REQUIRE(std::strstr(standInLastPtx(), "cuvet_read_zones"));
}

int main(int, char **arguments) {
  return play(arguments, {{"correct", correct}, {"traced", traced}, {"devices", devices},
                          {"graph", graph}, {"zone", zone}, {"blamed", blamed}, {"sticky", sticky},
                          {"blank", blank}, {"unchanged", unchanged}, {"partial", partial},
                          {"probes", probes}, {"neighbours", neighbours}});
}
