// Every kind of memory, copy and launch, used rightly, keeps its result and gets no finding.
// RUN: %nvcc -lcuda
// RUN: %cuvet run -- %t 2>&1 | FileCheck %s
// RUN: %cuvet run --deep -- %t 2>&1 | FileCheck %s --check-prefixes=CHECK,DEEP
// RUN: %nvcc -lcuda -cudart shared -default-stream per-thread
// RUN: %cuvet run --deep -- %t 2>&1 | FileCheck %s --check-prefixes=CHECK,DEEP
// RUN: %nvcc -lcuda -Xcompiler -fsanitize=address
// RUN: env ASAN_OPTIONS=protect_shadow_gap=0:detect_leaks=0 %cuvet run -- %t 2>&1 | FileCheck %s
// CHECK: cuvet: 0 errors, 0 warnings; checked {{.*}} in 2 processes
// DEEP-SAME: {{[4-9]}} kernels instrumented
#include "../../kernels/check.h"

#include <cuda.h>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

constexpr int kCount = 128;
constexpr size_t kBytes = kCount * sizeof(int);

__constant__ int step;
__device__ int table[kCount];
__managed__ int launches;

__global__ void number(int *out) {
  out[threadIdx.x] = threadIdx.x * step;
  if (threadIdx.x == 0)
    atomicAdd(&launches, 1);
}

/// Its pointer has been moved out of the buffer, and `unused` is never followed.
__global__ void numberFrom(int *moved, long first, const int *unused) {
  moved[first + threadIdx.x] = first == 0 ? *unused : threadIdx.x * step;
}

__global__ void numberBack(int *end) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = (kCount - 1 - threadIdx.x) * step;
  __syncthreads();
  end[-1 - static_cast<int>(threadIdx.x)] = staged[threadIdx.x];
}

__global__ void repeat(int *values) { values[threadIdx.x] = values[threadIdx.x] / 3 * 3; }

/// Ends the program unless the buffer holds what `number` writes, and then clears it.
static void verify(void *buffer) {
  int values[kCount];
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy(values, buffer, kBytes, cudaMemcpyDefault));
  CHECK(values[1] != 3 || values[kCount - 1] != 3 * (kCount - 1));
  CHECK(cudaMemset(buffer, 0, kBytes));
  CHECK(cudaDeviceSynchronize());
}

static void *use(void *buffer) {
  number<<<1, kCount>>>(static_cast<int *>(buffer));
  verify(buffer);
  return buffer;
}

static void memoryKinds() {
  void *memory = nullptr;
  size_t pitch = 0;
  CHECK(cudaMallocManaged(&memory, kBytes));
  CHECK(cudaFree(use(memory)));
  CHECK(cudaMallocHost(&memory, kBytes));
  CHECK(cudaFreeHost(use(memory)));
  CHECK(cudaMallocAsync(&memory, kBytes, nullptr));
  CHECK(cudaFreeAsync(use(memory), nullptr));
  CHECK(cudaGetSymbolAddress(&memory, table));
  use(memory);
  std::vector<int> host(4 * kCount);
  CHECK(cudaHostRegister(host.data(), kBytes, cudaHostRegisterMapped));
  CHECK(cudaHostUnregister(use(host.data())));

  CHECK(cudaMallocPitch(&memory, &pitch, kBytes, 4));
  CHECK(cudaMemset2D(use(memory), pitch, 0, kBytes, 4));
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  CHECK(cudaMallocArray(&array, &format, kCount, 4));
  CHECK(cudaMemcpy2DToArray(array, 0, 0, memory, pitch, kBytes, 4, cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpy2DFromArray(host.data(), kBytes, array, 0, 0, kBytes, 4, cudaMemcpyDeviceToHost));
  CHECK(cudaFreeArray(array));
  CHECK(cudaFree(memory));

  cudaMemcpy3DParms volume{};
  volume.extent = make_cudaExtent(kBytes, 2, 2);
  volume.dstPtr = make_cudaPitchedPtr(host.data(), kBytes, kCount, 2);
  volume.kind = cudaMemcpyDeviceToHost;
  CHECK(cudaMalloc3D(&volume.srcPtr, volume.extent));
  CHECK(cudaMemset3D(volume.srcPtr, 0, volume.extent));
  CHECK(cudaMemcpy3D(&volume));
  CHECK(cudaFree(volume.srcPtr.ptr));
}

/// One buffer lies across two mappings.
static void virtualMemory() {
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  size_t page = 0;
  CUdeviceptr base = 0;
  CHECK(cuMemGetAllocationGranularity(&page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  CHECK(cuMemAddressReserve(&base, 2 * page, 0, 0, 0));
  for (const CUdeviceptr start : {base, base + page}) {
    CUmemGenericAllocationHandle handle = 0;
    CHECK(cuMemCreate(&handle, page, &kind, 0));
    CHECK(cuMemMap(start, page, 0, handle, 0));
    CHECK(cuMemRelease(handle));
  }
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CHECK(cuMemSetAccess(base, 2 * page, &access, 1));
  use(reinterpret_cast<void *>(base + page - kBytes / 2));
  CHECK(cuMemUnmap(base, 2 * page));
  CHECK(cuMemAddressFree(base, 2 * page));
}

static void launchForms(int *buffer, int *other) {
  void *arguments[] = {&buffer};
  CHECK(cudaLaunchCooperativeKernel(number, dim3(1), dim3(kCount), arguments));
  verify(buffer);
  cudaLaunchConfig_t config{dim3(1), dim3(kCount)};
  CHECK(cudaLaunchKernelEx(&config, number, buffer));
  verify(buffer);
  numberFrom<<<1, kCount>>>(other + 1, buffer - other - 1, &kCount);
  verify(buffer);
  constexpr int kLargeShared = 60000;
  CHECK(cudaFuncSetAttribute(numberBack, cudaFuncAttributeMaxDynamicSharedMemorySize, kLargeShared));
  numberBack<<<1, kCount, kLargeShared>>>(buffer + kCount);
  verify(buffer);

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  void *scratch = nullptr;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaMallocAsync(&scratch, kBytes, stream));
  number<<<1, kCount, 0, stream>>>(static_cast<int *>(scratch));
  CHECK(cudaMemcpyAsync(buffer, scratch, kBytes, cudaMemcpyDeviceToDevice, stream));
  CHECK(cudaFreeAsync(scratch, stream));
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  for (int round = 0; round < 2; ++round) {
    CHECK(cudaGraphLaunch(executable, stream));
    verify(buffer);
  }

  // An executable graph takes another graph's kernels.
  for (int *target : {other, buffer}) {
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    numberBack<<<1, kCount, kBytes, stream>>>(target + kCount);
    repeat<<<1, kCount, 0, stream>>>(target);
    CHECK(cudaStreamEndCapture(stream, &graph));
    cudaGraphExecUpdateResultInfo result;
    CHECK(target == other ? cudaGraphInstantiate(&executable, graph, 0)
                          : cudaGraphExecUpdate(executable, graph, &result));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaGraphLaunch(executable, stream));
    CHECK(cudaStreamSynchronize(stream));
  }
  verify(buffer);

  void *halves[] = {buffer, buffer + kCount / 2};
  const void *sources[] = {other, other + kCount / 2};
  const size_t sizes[] = {kBytes / 2, kBytes / 2};
  cudaMemcpyAttributes attributes{cudaMemcpySrcAccessOrderStream};
  size_t first = 0;
  CHECK(cudaMemcpyBatchAsync(halves, sources, sizes, 2, &attributes, &first, 1, stream));
  verify(buffer);
  CHECK(cudaStreamDestroy(stream));
}

int main(int count, char **arguments) {
  const int three = 3;
  CHECK(cudaMemcpyToSymbol(step, &three, sizeof three));
  const std::string file = std::string(arguments[0]) + ".handle";
  cudaIpcMemHandle_t handle;
  int *buffer = nullptr;
  if (count > 1) {
    std::ifstream(file).read(handle.reserved, sizeof handle);
    CHECK(cudaIpcOpenMemHandle(reinterpret_cast<void **>(&buffer), handle, cudaIpcMemLazyEnablePeerAccess));
    number<<<1, kCount>>>(buffer);
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaIpcCloseMemHandle(buffer));
    return 0;
  }
  int *other = nullptr;
  CHECK(cudaMalloc(&other, kBytes));
  CHECK(cudaMalloc(&buffer, kBytes));
  memoryKinds();
  virtualMemory();
  std::thread(launchForms, buffer, other).join();
  CHECK(launches != 11);
  CHECK(cudaIpcGetMemHandle(&handle, buffer));
  std::ofstream(file).write(handle.reserved, sizeof handle);
  CHECK(std::system(("'" + std::string(arguments[0]) + "' child").c_str()));
  verify(buffer);
  CHECK(cudaFree(buffer));
  CHECK(cudaDeviceReset());
  CHECK(cudaMemcpyToSymbol(step, &three, sizeof three));
  CHECK(cudaMalloc(&buffer, kBytes));
  CHECK(cudaFree(use(buffer)));
}
