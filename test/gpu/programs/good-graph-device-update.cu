// RUN: %compile
// RUN: %unchanged 0 2 %t
// A kernel points a device-updatable graph node at another buffer, and the buffer that was captured
// is freed.
#include "programs.h"

__global__ void fill(int *x, int v) { x[GLOBAL_INDEX] = v + GLOBAL_INDEX; }

__global__ void retarget(cudaGraphDeviceNode_t node, int *x, int *status) {
  *status = cudaGraphKernelNodeSetParam(node, 0, &x, sizeof x);
}

int main() {
  int *a = zeros<int>(1024), *b = zeros<int>(1024), *status = zeros<int>(1);
  cudaStream_t s;
  cudaGraph_t g;
  cudaGraphExec_t e;
  CHECK(cudaStreamCreate(&s));
  cudaLaunchAttribute at = {};
  at.id = cudaLaunchAttributeDeviceUpdatableKernelNode;
  at.val.deviceUpdatableKernelNode.deviceUpdatable = 1;
  cudaLaunchConfig_t c = {dim3(4), dim3(256), 0, s, &at, 1};
  CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  CHECK(cudaLaunchKernelEx(&c, fill, a, 7));
  CHECK(cudaStreamEndCapture(s, &g));
  CHECK(cudaGraphInstantiate(&e, g));
  CHECK(cudaGraphUpload(e, s));
  CHECK(cudaGraphLaunch(e, s));
  CHECK(cudaStreamSynchronize(s));
  printHash("a", a, 4096);
  retarget<<<1, 1, 0, s>>>(at.val.deviceUpdatableKernelNode.devNode, b, status);
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(s));
  int failed;
  CHECK(cudaMemcpy(&failed, status, 4, cudaMemcpyDeviceToHost));
  CHECK(failed);
  CHECK(cudaFree(a));
  CHECK(cudaGraphLaunch(e, s));
  CHECK(cudaStreamSynchronize(s));
  printHash("b", b, 4096);
  CHECK(cudaGraphExecDestroy(e));
  CHECK(cudaGraphDestroy(g));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFree(b));
  CHECK(cudaFree(status));
}
