// Work on two streams, or on a stream and the host, conflicts only where nothing orders it.
#include "scenario.h"

#include <array>
#include <fcntl.h>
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

// RUN: %run -- %programs/ordering host
// RUN: %exits 1 %run --deep -- %programs/ordering host && %expect=HOST
static void host() {
  CUstream stream = newStream();
  const CUdeviceptr buffer = allocate(64);
  char *staging = pinned(4096);
  OK(cuMemcpyHtoDAsync(buffer, staging, 64, stream));
  REQUIRE(staging[0] == 0);
  // HOST: ordering.cpp:[[@LINE+1]]: error: host code writes {{.*}} while queued work still reads it{{.*}} [host-access-in-flight]
  staging[63] = 5;
  OK(cuMemcpyDtoHAsync(staging, buffer, 64, stream));
  // HOST: ordering.cpp:[[@LINE+1]]: error: host code reads {{.*}} [host-access-in-flight]
  REQUIRE(staging[1] == 0);

  // The end of one copy leaves another on its page watched.
  CUstream other = newStream();
  OK(cuMemcpyHtoDAsync(allocate(64), staging + 64, 64, other));
  OK(cuMemcpyHtoDAsync(buffer, staging, 64, stream));
  OK(cuStreamSynchronize(other));
  // HOST: ordering.cpp:[[@LINE+1]]: error: host code writes {{.*}} [host-access-in-flight]
  staging[2] = 1;

  // The rest of the page is the program's to use, in system calls too.
  OK(cuMemcpyDtoHAsync(staging, buffer, 64, stream));
  staging[64] = 1;
  OK(cuMemcpyDtoHAsync(staging, buffer, 64, stream));
  REQUIRE(read(open("/dev/zero", O_RDONLY), staging + 64, 8) == 8 && staging[64] == 0);
  OK(cuMemcpyDtoHAsync(staging, buffer, 64, stream));
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0 && write(ends[1], staging + 64, 8) == 8);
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
  return play(arguments, {{"ordered", ordered}, {"races", races}, {"host", host}, {"graphs", graphs}});
}
