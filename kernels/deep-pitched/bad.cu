// A row is indexed up to its width and not below it, and then as if rows were packed.
#include "../deep.h"

__global__ void inRow(char *rows, size_t pitch, int width) {
  if (threadIdx.x == 1 && indices[0] <= width)
    reinterpret_cast<int *>(rows + 2 * pitch)[indices[0]] = 7;
}

int main() {
  char *rows = nullptr;
  size_t pitch = 0;
  CHECK(cudaMallocPitch(&rows, &pitch, 10 * sizeof(int), 4));
  CHECK(cudaMemset2D(rows, pitch, 0, 10 * sizeof(int), 4));
  aim(10, 39);
  inRow<<<1, 2>>>(rows, pitch, 10);                // run: pitch-misuse: byte 40 of row 2
  readAt<<<1, 2>>>(reinterpret_cast<int *>(rows)); // run: pitch-misuse: reads the padding
  finish();
}
