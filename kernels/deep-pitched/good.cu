// The last cell of a row is no padding, and a kernel that is told only the pitch may clear it.
#include "../deep.h"

__global__ void inRow(char *rows, size_t pitch, int width) {
  if (threadIdx.x == 1 && indices[0] < width)
    reinterpret_cast<int *>(rows + 2 * pitch)[indices[0]] = 7;
}

__global__ void clear(char *rows, size_t pitch) {
  for (size_t byte = threadIdx.x; byte < pitch; byte += blockDim.x)
    rows[blockIdx.x * pitch + byte] = 0;
}

int main() {
  char *rows = nullptr;
  size_t pitch = 0;
  CHECK(cudaMallocPitch(&rows, &pitch, 11 * sizeof(int), 4));
  clear<<<4, 7>>>(rows, pitch);
  aim(10, 2 * pitch / sizeof(int) + 10);
  inRow<<<1, 2>>>(rows, pitch, 11);
  readAt<<<1, 2>>>(reinterpret_cast<int *>(rows));
  return finish() != 7;
}
