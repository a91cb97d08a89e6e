// Work on two streams, or on a stream and the host, conflicts only where nothing orders it.
#include "scenario.h"

#include <csignal>
#include <sys/random.h>
#include <thread>
#include <unistd.h>

static CUevent newEvent() {
  CUevent event = nullptr;
  OK(cuEventCreate(&event, 0));
  return event;
}

static char *pinned(size_t bytes) {
  void *memory = nullptr;
  OK(cuMemAllocHost(&memory, bytes));
  return static_cast<char *>(memory);
}

// RUN: %run -- %programs/ordering ordered
// RUN: %run --deep -- %programs/ordering ordered
static void ordered() {
  CUstream first = newStream();
  CUstream second = newStream();
  CUevent event = newEvent();
  const CUdeviceptr buffer = allocate(256);
  char *landing = pinned(256);
  // Chunks of one buffer, after a wait that the first round has no use for.
  OK(cuStreamWaitEvent(second, event, 0));
  OK(LAUNCH("fill", 32, first, buffer, 32));
  OK(LAUNCH("fill", 32, second, buffer + 128, 32));
  OK(cuEventRecord(event, first));
  OK(cuStreamWaitEvent(second, event, 0));
  // Two readers.
  OK(LAUNCH("sum", 32, first, buffer));
  OK(cuMemcpyDtoHAsync(landing, buffer, 256, second));
  // Another thread has waited.
  std::thread([&] { use(0), OK(cuStreamSynchronize(second)), OK(cuStreamSynchronize(first)); }).join();
  landing[0] = 1;
  // The legacy stream and a blocking one.
  OK(LAUNCH("fill", 32, newStream(0), buffer, 32));
  OK(cuMemsetD32(buffer, 0, 64));
  OK(LAUNCH("sum", 32, newStream(0), buffer));
}

// RUN: not %run -- %programs/ordering races && %expect=RACE
static void races() {
  CUstream first = newStream();
  CUstream second = newStream();
  CUevent event = newEvent();
  const CUdeviceptr buffer = allocate(128);
  OK(cuEventRecord(event, first));
  OK(LAUNCH("fill", 32, first, buffer, 32));
  OK(cuStreamWaitEvent(second, event, 0));
  // RACE: ordering.cpp:[[@LINE+2]]: error: kernel 'sum' reads {{.*}} in stream 0x{{.*}} while work in stream 0x{{.*}} writes it{{.*}} [stream-race]
  // RACE: ordering.cpp:[[@LINE-3]]: note: kernel 'fill' writes it here
  OK(LAUNCH("sum", 32, second, buffer));
  OK(cuStreamSynchronize(first));
  // RACE: ordering.cpp:[[@LINE+1]]: error: cuMemsetD32 writes {{.*}} in the default stream {{.*}} [stream-race]
  OK(cuMemsetD32(buffer, 0, 1));
  CUdeviceptr scratch = 0;
  OK(cuMemAllocAsync(&scratch, 128, first));
  OK(LAUNCH("fill", 32, second, scratch, 32));
  // RACE: ordering.cpp:[[@LINE+1]]: error: cuMemFreeAsync {{.*}} [free-in-flight]
  OK(cuMemFreeAsync(scratch, first));
  CUevent idle = newEvent();
  // RACE: ordering.cpp:[[@LINE+1]]: warning: cuStreamWaitEvent {{.*}} [unrecorded-event]
  OK(cuStreamWaitEvent(first, idle, 0));
  OK(cuEventDestroy(idle));
}

// Ways to wait that CUDA promises, or that the host can rely on.
// RUN: %run -- %programs/ordering promises
// RUN: %run --deep -- %programs/ordering promises
static void promises() {
  CUstream first = newStream();
  CUstream second = newStream();
  const CUdeviceptr buffer = allocate(128);
  // A slot of a ring that is never used.
  OK(LAUNCH("fill", 32, first, buffer, 32));
  OK(cuEventSynchronize(newEvent()));

  CUcontext near = use(0);
  CUcontext far = use(1);
  const CUdeviceptr remote = allocate(128);
  OK(LAUNCH("fill", 32, nullptr, remote, 32));
  use(0);
  OK(cuStreamSynchronize(first));
  OK(cuMemcpyPeer(buffer, near, remote, far, 128));
  use(1);
  OK(LAUNCH("fill", 32, nullptr, remote, 32));
  use(0);

  const unsigned set = 1;
  OK(cuPointerSetAttribute(&set, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, buffer));
  OK(cuMemsetD32(buffer, 0, 32));
  OK(LAUNCH("sum", 32, first, buffer));

  // The host polls a flag that a later copy sets.
  char *flag = pinned(4);
  char *landing = pinned(4096);
  const CUdeviceptr data = allocate(4096);
  OK(cuMemsetD8Async(data, 1, 4096, first));
  OK(cuMemcpyDtoHAsync(landing, data, 4096, first));
  OK(cuMemcpyDtoHAsync(flag, data, 4, first));
  while (*static_cast<volatile char *>(flag) == 0) {
  }
  REQUIRE(landing[9] == 1);
  OK(cuMemsetD8Async(data, 2, 4096, second));
}

// RUN: %exits 3 %run -- %programs/ordering host
// RUN: %exits 3 %run --deep -- %programs/ordering host && %expect=HOST
static void host() {
  CUstream stream = newStream();
  const CUdeviceptr buffer = allocate(8192);
  char *staging = pinned(200);
  OK(cuMemcpyHtoDAsync(buffer, staging, 200, stream));
  REQUIRE(staging[0] == 0);
  // HOST: ordering.cpp:[[@LINE+1]]: error: host code writes {{.*}} while queued work still reads it{{.*}} [host-access-in-flight]
  staging[199] = 5;
  OK(cuMemcpyDtoHAsync(staging, buffer, 200, stream));
  // HOST: ordering.cpp:[[@LINE+1]]: error: host code reads {{.*}} [host-access-in-flight]
  REQUIRE(staging[1] == 0);

  // The end of one copy leaves another on its page watched.
  CUstream other = newStream();
  OK(cuStreamSynchronize(stream));
  OK(cuMemcpyHtoDAsync(buffer + 4096, staging, 200, other));
  OK(cuMemcpyHtoDAsync(buffer, staging, 200, stream));
  OK(cuStreamSynchronize(other));
  // HOST: ordering.cpp:[[@LINE+1]]: error: host code writes {{.*}} [host-access-in-flight]
  staging[2] = 1;

  // A value that is taken, and not polled.
  char *result = pinned(1);
  OK(cuMemcpyDtoHAsync(result, buffer, 1, stream));
  // HOST: ordering.cpp:[[@LINE+1]]: error: host code reads {{.*}} [host-access-in-flight]
  staging[0] = *result;
  cuStreamSynchronize(stream);

  // Part of a page is compared.
  char *halves = pinned(4096);
  // HOST: ordering.cpp:[[@LINE+2]]: error: host code writes {{.*}} [host-access-in-flight]
  // HOST: note: the bytes changed between this call and the host's wait
  OK(cuMemcpyHtoDAsync(buffer, halves, 2048, stream));
  halves[7] = 1;
  OK(cuStreamSynchronize(stream));
  std::exit(3);
}

// The rest of a page is the program's to use: in any system call, and with signals blocked.
// RUN: %run --deep -- %programs/ordering neighbours && %expect=REST
// REST: the host's use of 2 ranges in flight could not be judged
static void neighbours() {
  CUstream stream = newStream();
  const CUdeviceptr buffer = allocate(8192);
  char *staging = pinned(8192);
  OK(cuMemcpyHtoDAsync(buffer, staging, 6000, stream));
  REQUIRE(getrandom(staging + 6000, 200, 0) == 200);
  OK(cuMemcpyDtoHAsync(staging, buffer, 100, stream));
  OK(cuStreamSynchronize(stream));
  OK(cuMemcpyDtoHAsync(staging, buffer, 6000, stream));
  REQUIRE(getrandom(staging + 6000, 200, 0) == 200);
  volatile char *flag = pinned(1);
  OK(cuMemcpyDtoHAsync(const_cast<char *>(flag), buffer, 1, stream));
  std::thread([&] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    staging[7000] = *flag;
  }).join();
}

// The launches of one executable graph are ordered, whatever their streams.
// RUN: not %run -- %programs/ordering graphs && %expect=GRAPH
static void graphs() {
  CUstream first = newStream();
  CUstream second = newStream();
  const CUdeviceptr buffer = allocate(128);
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  OK(cuStreamBeginCapture(first, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(LAUNCH("fill", 32, first, buffer, 32));
  OK(LAUNCH("sum", 32, first, buffer));
  OK(cuStreamEndCapture(first, &graph));
  OK(cuGraphInstantiate(&executable, graph, 0));
  OK(cuGraphLaunch(executable, first));
  OK(cuGraphLaunch(executable, second));
  // GRAPH: ordering.cpp:[[@LINE+1]]: error: kernel 'sum' reads {{.*}} node 1 of a graph in stream {{.*}} [stream-race]
  OK(LAUNCH("sum", 32, first, buffer));
}

int main(int, char **arguments) {
  return play(arguments, {{"ordered", ordered}, {"races", races}, {"host", host}, {"graphs", graphs},
                          {"promises", promises}, {"neighbours", neighbours}});
}
