// Padded rows are indexed as if they were packed.
#include "../deep.h"

__global__ void inRow(int *rows, int width, int row) {
  if (threadIdx.x == 1)
    rows[row * width + threadIdx.x] = 7;
}

int main() {
  int *rows = nullptr;
  size_t pitch = 0;
  CHECK(cudaMallocPitch(&rows, &pitch, 10 * sizeof(int), 4));
  CHECK(cudaMemset2D(rows, pitch, 0, 10 * sizeof(int), 4));
  inRow<<<1, 2>>>(rows, 10, 3); // run: pitch-misuse: byte 124 of row 0
  finish();
}
