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

  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&array, &format, 8, 4);
  // CHECK: overruns.cu:[[@LINE+1]]: error: cudaMemcpy2DToArray {{.*}} needs 5 rows, and the array has 4 [copy-out-of-bounds]
  cudaMemcpy2DToArray(array, 0, 1, host.data(), 32, 32, 4, cudaMemcpyHostToDevice);
  // CHECK: overruns.cu:[[@LINE+1]]: error: cudaMemcpy2DFromArray {{.*}} needs 128 bytes in a row, and the array has 32
  cudaMemcpy2DFromArray(host.data(), 128, array, 0, 0, 128, 4, cudaMemcpyDeviceToHost);

  void *targets[] = {managed, buffer};
  const void *sources[] = {host.data(), host.data()};
  const size_t sizes[] = {64, 101};
  cudaMemcpyAttributes attributes{cudaMemcpySrcAccessOrderDuringApiCall};
  size_t first = 0;
  // CHECK: overruns.cu:[[@LINE+1]]: error: {{.*}}MemcpyBatchAsync {{.*}} the buffer has 100 [copy-out-of-bounds]
  cudaMemcpyBatchAsync(targets, sources, sizes, 2, &attributes, &first, 1, stream);

  cudaMemcpy3DBatchOp rows{.extent = make_cudaExtent(40, 3, 1), .srcAccessOrder = attributes.srcAccessOrder};
  rows.src.type = rows.dst.type = cudaMemcpyOperandTypePointer;
  rows.src.op.ptr.ptr = host.data();
  rows.dst.op.ptr.ptr = buffer;
  // CHECK: overruns.cu:[[@LINE+1]]: error: {{.*}}Memcpy3DBatchAsync {{.*}} the buffer has 100 [copy-out-of-bounds]
  cudaMemcpy3DBatchAsync(1, &rows, 0, stream);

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
