// The copies and launches whose operands lie in structs, lists and graphs are checked too.
// RUN: %nvcc
// RUN: not %cuvet run -- %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vector>

__device__ int table[8];

__global__ void number(int *out) { out[threadIdx.x] = threadIdx.x; }

int main() {
  std::vector<char> host(1 << 20);
  int *buffer = nullptr;
  cudaStream_t stream = nullptr;
  cudaMalloc(&buffer, 100);
  cudaStreamCreate(&stream);

  // CHECK: overruns.cu:[[@LINE+1]]: error: cudaMemcpyToSymbol {{.*}} the buffer has 32 [copy-out-of-bounds]
  cudaMemcpyToSymbol(table, host.data(), 36);

  cudaMemcpy3DParms volume{};
  cudaMalloc3D(&volume.dstPtr, make_cudaExtent(64, 4, 4));
  volume.srcPtr = make_cudaPitchedPtr(host.data(), 64, 64, 4);
  volume.extent = make_cudaExtent(64, 4, 5);
  volume.kind = cudaMemcpyHostToDevice;
  // CHECK: overruns.cu:[[@LINE+1]]: error: cudaMemcpy3D {{.*}} [copy-out-of-bounds]
  cudaMemcpy3D(&volume);

  void *managed = nullptr;
  cudaMallocManaged(&managed, 64);
  // CHECK: overruns.cu:[[@LINE+1]]: error: cudaMemsetAsync {{.*}} the buffer has 64 [copy-out-of-bounds]
  cudaMemsetAsync(managed, 0, 65, stream);

  cudaLaunchConfig_t config{dim3(1), dim3(26), 0, stream};
  // CHECK: overruns.cu:[[@LINE+1]]: error: kernel 'number' writes past the end {{.*}} [kernel-out-of-bounds]
  cudaLaunchKernelEx(&config, number, buffer);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  number<<<1, 25, 0, stream>>>(buffer);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, stream);
  cudaFree(buffer);
  // CHECK: overruns.cu:[[@LINE+1]]: error: kernel 'number' follows argument 1 {{.*}} [use-after-free]
  cudaGraphLaunch(executable, stream);
  cudaDeviceSynchronize();
}
