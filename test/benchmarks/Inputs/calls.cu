// The cost of single CUDA calls, for overhead.py: calls start|loops|threads|crowded|long|memory
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(3);
  }
}

__global__ void empty() {}
__global__ void touch(int *value) { *value = 1; }

template <class Work> static void figure(const char *name, int calls, Work work) {
  const auto start = std::chrono::steady_clock::now();
  work(calls);
  check(cudaDeviceSynchronize());
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  std::printf("figure %s-us %f\n", name, time.count() / calls);
}

static int *allocate(size_t bytes = sizeof(int)) {
  int *memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return memory;
}

static void launch(int calls, int *value, cudaStream_t stream = nullptr) {
  while (calls-- > 0)
    touch<<<1, 1, 0, stream>>>(value);
}

static void churn(int calls) {
  while (calls-- > 0)
    check(cudaFree(allocate()));
}

static void loops(int *value) {
  figure("empty-launch", 100000, [](int calls) {
    while (calls-- > 0)
      empty<<<1, 1>>>();
  });
  figure("launch", 50000, [&](int calls) { launch(calls, value); });
  figure("fill", 50000, [&](int calls) {
    while (calls-- > 0)
      check(cudaMemsetAsync(value, 0, sizeof *value));
  });
  figure("allocate-and-free", 20000, churn);
}

static double residentMiB() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages / 256.0;
}

int main(int count, char **arguments) {
  const std::string mode = count > 1 ? arguments[1] : "start";
  int *value = allocate();
  empty<<<1, 1>>>();
  launch(1, value);
  check(cudaDeviceSynchronize());

  std::vector<int *> held;
  if (mode == "loops") {
    loops(value);
  } else if (mode == "crowded") {
    figure("allocate", 1000000, [&](int calls) {
      while (calls-- > 0)
        held.push_back(allocate());
    });
    loops(held[held.size() / 2]);
    std::fflush(stdout);
    std::_Exit(0);
  } else if (mode == "threads") {
    figure("launch-from-16-threads", 160000, [&](int calls) {
      std::vector<std::thread> threads;
      while (threads.size() < 16)
        threads.emplace_back(launch, calls / 16, held.emplace_back(allocate()), cudaStreamPerThread);
      for (std::thread &thread : threads)
        thread.join();
    });
  } else if (mode == "long") {
    // Ten million calls: mostly questions, which need no time on the device.
    cudaEvent_t event;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    double early = 0;
    for (int round = 0; round < 1000; ++round) {
      launch(1000, value);
      check(cudaEventRecord(event));
      churn(200);
      for (int call = 0; call < 8599; ++call)
        (void)cudaEventQuery(event);
      if (round == 99)
        early = residentMiB();
    }
    std::printf("figure host-growth-MiB %f\n", residentMiB() - early);
    check(cudaEventDestroy(event));
  } else if (mode == "memory") {
    // Asked from outside, as cudaMemGetInfo makes cuvet empty its quarantine first.
    for (int index = 0; index < 400; ++index) {
      held.push_back(allocate(size_t{256} << index % 16));
      check(cudaFree(allocate(size_t{256} << index % 16)));
    }
    (void)!std::system("echo figure device-MiB $(nvidia-smi -i 0 --query-gpu=memory.used "
                       "--format=csv,noheader,nounits)");
  }
  for (int *memory : held)
    check(cudaFree(memory));
  check(cudaFree(value));
}
