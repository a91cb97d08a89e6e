// RUN: %verify %kernels/leak
// RUN: %verify %s --ignore unchecked-call,unchecked-launch
#include <memory>
#include <vector>

void atScopeEnd() {
  float *device;
  cudaStream_t stream;
  cudaMalloc(&device, 64); // expect: leak: call cudaFree
  cudaStreamCreate(&stream); // expect: leak: call cudaStreamDestroy
}
bool ready();
int onEarlyReturn() {
  float *device;
  cudaMalloc(&device, 64); // expect: leak: early return
  if (!ready())
    return 1; // note: returns here
  cudaFree(device);
  return 0;
}
void overwritten(int passes) {
  float *device = nullptr;
  for (int pass = 0; pass < passes; ++pass)
    cudaMalloc(&device, 64); // expect: leak: last pointer is lost
  cudaFree(device);
}
static float *make() {
  float *device;
  cudaMalloc(&device, 64);
  return device;
}
void fromWrapper() {
  cudaMemset(make(), 0, 64); // expect: leak
}
class Forgetful {
public:
  Forgetful() {
    cudaMalloc(&kept, 64);
    cudaMalloc(&lost, 64); // expect: leak: 'lost'
  }
  ~Forgetful() { cudaFree(kept); } // note: releases other members

private:
  float *kept, *lost;
};
void pinsNothing(float **out) {
  float *host = (float *)malloc(64);
  cudaMallocHost(&host, 64); // expect: leak: a block from malloc
  *out = host;
}
struct Inverted {
  ~Inverted() {
    if (!data)
      cudaFree(data); // expect: leak: wrong way round
  }
  float *data;
};

// Silent: it is returned, stored, owned, given away, or released by a reset.
float *cache;
void keep(void *);
struct Deleter {
  void operator()(float *buffer) const { cudaFree(buffer); }
};
void kept(float **out, std::vector<float *> &all) {
  *out = make();
  cache = make();
  all.push_back(make());
  keep(make());
  std::unique_ptr<float, Deleter> unique(make());
  std::shared_ptr<float> shared(make(), cudaFree);
}
void afterFailure() {
  float *device;
  if (cudaMalloc(&device, 64) != cudaSuccess)
    return;
  cudaFree(device);
}
void table(int count) {
  std::vector<float *> rows(count);
  for (float *&row : rows)
    row = make();
  for (float *row : rows)
    cudaFree(row);
}
void sameFlag(bool wanted) {
  float *device = nullptr;
  if (wanted)
    device = make();
  if (wanted)
    cudaFree(device);
}
void reset() {
  make();
  cudaDeviceReset();
}

// Silent: an owner that lives in a default argument or initializer.
struct Queue {
  Queue() { cudaStreamCreate(&stream); }
  Queue(const Queue &) = delete;
  ~Queue() { cudaStreamDestroy(stream); }
  cudaStream_t stream;
};
static int waitFor(const Queue &queue = Queue()) { return cudaStreamSynchronize(queue.stream); }
static int waitForOwn(Queue queue = Queue()) { return cudaStreamSynchronize(queue.stream); }
struct Waited { int status = waitFor(Queue()); };
int defaults() { return waitFor() + waitForOwn() + Waited().status; }

// Silent: a table that a helper fills for its caller's caller, and retries after a failure.
struct Plan { int count; cudaStream_t *streams; };
static void addStreams(Plan *plan) {
  cudaStream_t *streams = (cudaStream_t *)malloc(plan->count * sizeof(cudaStream_t));
  for (int index = 0; index < plan->count; ++index)
    cudaStreamCreate(&streams[index]);
  plan->streams = streams;
}
void makePlan(Plan *plan) { addStreams(plan); }
void dropPlan(int count) {
  Plan plan{count};
  addStreams(&plan); // expect: leak
}
size_t largestBlock(size_t bytes) {
  void *block;
  while (true) {
    cudaMalloc(&block, bytes);
    if (cudaGetLastError() == cudaSuccess)
      break;
    bytes /= 2;
  }
  cudaFree(block);
  cudaMalloc(&block, bytes);
  while (cudaGetLastError() != cudaSuccess && bytes != 0)
    cudaMalloc(&block, bytes /= 2);
  cudaFree(block);
  return bytes;
}
#define THRICE(call) if (call != cudaSuccess) printf("%s %d", cudaGetErrorString(call), call)
void repeated(void **block) { THRICE(cudaMalloc(block, 64)); }
