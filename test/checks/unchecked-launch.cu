// RUN: %verify %kernels/unchecked-launch
// RUN: %verify %s --ignore leak,unchecked-call

__global__ void idle() {}
void report(cudaError_t);

void nothingFollows() {
  idle<<<1, 32>>>(); // expect: unchecked-launch: 'idle'
}
void queryIsDropped() {
  idle<<<1, 32>>>(); // expect: unchecked-launch
  cudaGetLastError();
}
void queryComesFirst() {
  report(cudaGetLastError());
  idle<<<1, 32>>>(); // expect: unchecked-launch
}

// Silent: a query follows, here, in a helper or in a caller.
static void poll() { report(cudaPeekAtLastError()); }
static void launch() { idle<<<1, 32>>>(); }
void queried() {
  idle<<<1, 32>>>();
  idle<<<1, 32>>>();
  poll();
  launch();
  report(cudaGetLastError());
}

// A virtual method is followed only by what follows the calls that can reach it.
struct Task {
  virtual ~Task();
  virtual void run(), prepare(), finish();
};
struct Launcher : Task {
  ~Launcher() override { idle<<<1, 32>>>(); }
  void run() override { idle<<<1, 32>>>(); }
  void finish() override {
    idle<<<1, 32>>>(); // expect: unchecked-launch
  }
};
static void callback() { idle<<<1, 32>>>(); }
void drive(Task *task, Task *other, void (**hook)()) {
  *hook = callback;
  task->prepare();
  task->run();
  hook[1]();
  delete task;
  poll();
  other->finish();
}
