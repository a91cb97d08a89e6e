// Memory from another process's pool, and a buffer of external memory, have bounds.
// RUN: %nvcc -lcuda
// RUN: %cuvet run --deep -- %t pool 0 2>&1 | FileCheck %s --check-prefix=CLEAN
// RUN: %cuvet run --deep -- %t external 0 2>&1 | FileCheck %s --check-prefix=CLEAN
// RUN: not %cuvet run -- %t pool 1 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not %cuvet run -- %t external 1 2>&1 | FileCheck %s --implicit-check-not=error:
// CLEAN: cuvet: 0 errors, 0 warnings
#include "../../kernels/check.h"

#include <cuda.h>
#include <fcntl.h>
#include <string>
#include <unistd.h>

constexpr size_t kBytes = 1024;

__global__ void number(int *out) { out[threadIdx.x] = threadIdx.x; }

static void use(void *buffer, int extra) {
  // CHECK: imports.cu:[[@LINE+1]]: error: kernel 'number' writes past the end {{.*}} the buffer has 1024
  number<<<1, kBytes / sizeof(int) + extra>>>(static_cast<int *>(buffer));
  CHECK(cudaDeviceSynchronize());
  // CHECK: imports.cu:[[@LINE+1]]: error: cudaMemset {{.*}} the buffer has 1024 [copy-out-of-bounds]
  CHECK(cudaMemset(buffer, 0, kBytes + extra) && !extra);
}

/// Two neighbours go to a child, by descriptors that it inherits.
static void exportPool(const std::string &self, const char *extra) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.handleTypes = cudaMemHandleTypePosixFileDescriptor;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool = nullptr;
  CHECK(cudaMemPoolCreate(&pool, &properties));
  int descriptor = -1, ends[2];
  CHECK(cudaMemPoolExportToShareableHandle(&descriptor, pool, properties.handleTypes, 0));
  CHECK(fcntl(descriptor, F_SETFD, 0) || pipe(ends));
  void *buffers[2];
  for (void *&buffer : buffers) {
    cudaMemPoolPtrExportData data;
    CHECK(cudaMallocFromPoolAsync(&buffer, kBytes, pool, nullptr));
    CHECK(cudaMemPoolExportPointer(&data, buffer));
    CHECK(write(ends[1], &data, sizeof data) != sizeof data);
  }
  CHECK(cudaDeviceSynchronize());
  CHECK(std::system((self + " import " + extra + " " + std::to_string(descriptor) + " " +
                     std::to_string(ends[0])).c_str()));
  for (void *buffer : buffers)
    CHECK(cudaFree(buffer));
}

static void importPool(int extra, long descriptor, int input) {
  cudaMemPool_t pool = nullptr;
  CHECK(cudaMemPoolImportFromShareableHandle(&pool, reinterpret_cast<void *>(descriptor),
                                             cudaMemHandleTypePosixFileDescriptor, 0));
  void *buffers[2];
  for (void *&buffer : buffers) {
    cudaMemPoolPtrExportData data;
    CHECK(read(input, &data, sizeof data) != sizeof data);
    CHECK(cudaMemPoolImportPointer(&buffer, pool, &data));
  }
  use(buffers[1], extra);
  use(buffers[0], 0);
  for (void *buffer : buffers)
    CHECK(cudaFree(buffer));
}

/// The driver's own export stands in for Vulkan's.
static void mapExternal(int extra) {
  CHECK(cudaFree(nullptr));
  CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED,
                                 CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                 {CU_MEM_LOCATION_TYPE_DEVICE}};
  cudaExternalMemoryHandleDesc whole{cudaExternalMemoryHandleTypeOpaqueFd};
  whole.size = 2 << 20;
  CUmemGenericAllocationHandle handle = 0;
  CHECK(cuMemCreate(&handle, whole.size, &properties, 0));
  CHECK(cuMemExportToShareableHandle(&whole.handle.fd, handle, properties.requestedHandleTypes, 0));
  cudaExternalMemory_t memory = nullptr;
  CHECK(cudaImportExternalMemory(&memory, &whole));
  void *buffers[2];
  for (size_t index = 0; index < 2; ++index) {
    const cudaExternalMemoryBufferDesc part{index * kBytes, kBytes};
    CHECK(cudaExternalMemoryGetMappedBuffer(&buffers[index], memory, &part));
  }
  use(buffers[1], extra);
  use(buffers[0], 0);
  for (void *buffer : buffers)
    CHECK(cudaFree(buffer));
  CHECK(cudaDestroyExternalMemory(memory));
}

int main(int, char **arguments) {
  const std::string mode = arguments[1];
  if (mode == "pool")
    exportPool(arguments[0], arguments[2]);
  else if (mode == "import")
    importPool(std::atoi(arguments[2]), std::atoi(arguments[3]), std::atoi(arguments[4]));
  else
    mapExternal(std::atoi(arguments[2]));
}
