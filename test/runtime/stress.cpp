// Sixteen threads use the hooks at once, while the process forks, loads libraries, runs out of device
// memory, resets its device and exits. scripts/stress runs this under the sanitizers too.
#include "scenario.h"

#include <atomic>
#include <dlfcn.h>
#include <random>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

static std::atomic<int> rounds = 0;

/// Right in itself. A call fails only for want of memory, or after a reset.
static void work(std::mt19937 &random, CUfunction fill, CUstream stream, CUevent event, char *pinned) {
  CUdeviceptr buffer = 0;
  if (cuMemAlloc(&buffer, random() % 8 != 0 ? 128 + random() % 4096 : kStandInCapacity / 3) != CUDA_SUCCESS)
    return;
  cuMemcpyHtoDAsync(buffer, pinned, 128, stream);
  cuLaunchKernel(fill, 1, 1, 1, 32, 1, 1, 0, stream, Arguments{buffer, 32}.entries, nullptr);
  cuMemcpyDtoHAsync(pinned, buffer, 128, stream);
  ++pinned[200];
  cuEventRecord(event, stream);
  random() % 2 != 0 ? cuEventSynchronize(event) : cuStreamSynchronize(stream);
  ++pinned[0];
  cuMemFree(buffer);
}

static void loop(unsigned seed, int until, CUfunction shared) {
  use(0);
  std::mt19937 random(seed);
  CUstream stream = newStream();
  CUevent event = nullptr;
  void *pinned = nullptr;
  OK(cuEventCreate(&event, 0));
  OK(cuMemAllocHost(&pinned, 4096));
  while (++rounds < until) {
    work(random, random() % 64 != 0 ? shared : kernel("fill"), stream, event, static_cast<char *>(pinned));
    if (random() % 32 == 0) {
      void *library = dlopen(random() % 2 != 0 ? "libcuda.so.1" : "libresolv.so.2", RTLD_NOW);
      REQUIRE(library);
      dlsym(library, "cuMemAlloc_v2");
      dlclose(library);
    }
  }
  cuStreamSynchronize(stream);
  cuMemFreeHost(pinned);
  cuEventDestroy(event);
  cuStreamDestroy(stream);
}

/// Does `meanwhile` every so many rounds.
static void crowd(int until, void (*meanwhile)()) {
  CUfunction shared = kernel("fill");
  std::vector<std::thread> threads;
  while (threads.size() < 16)
    threads.emplace_back(loop, threads.size(), until, shared);
  for (int next = 200; next < until; next += 200) {
    while (rounds < next)
      std::this_thread::yield();
    meanwhile();
  }
  for (std::thread &thread : threads)
    thread.join();
}

// RUN: %run -- %programs/stress forks && %expect=CLEAN
// RUN: %run --deep -- %programs/stress forks && %expect=CLEAN
// RUN: %run -- %programs/stress exits && %expect=CLEAN
// RUN: %run --deep -- %programs/stress exits && %expect=CLEAN
// CLEAN: cuvet: 0 errors, 0 warnings
static void forks() {
  crowd(3000, [] {
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0)
      _exit(std::vector<char>(4096, 1).back());
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 1);
  });
}
static void exits() {
  crowd(1 << 30, [] { std::exit(0); });
}

// The threads' buffers go from under them, which is a finding, but the program reaches its end.
// RUN: %exits 7 %run -- %programs/stress resets
// RUN: %exits 7 %run --deep -- %programs/stress resets
static void resets() {
  crowd(1000, [] { OK(cuDevicePrimaryCtxReset(0)); });
  std::exit(7);
}

int main(int, char **arguments) {
  return play(arguments, {{"forks", forks}, {"exits", exits}, {"resets", resets}});
}
