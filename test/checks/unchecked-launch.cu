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
