// The upload goes to the memory that the pointer points to.
#include "../check.h"

int main() {
  static float levels[30][20];
  const size_t row = sizeof levels[0];
  float *grid = nullptr;
  size_t pitch = 0;
  CHECK(cudaMallocPitch(&grid, &pitch, row, 30));
  CHECK(cudaMemcpy2D(grid, pitch, levels, row, row, 30, cudaMemcpyHostToDevice));
  CHECK(cudaFree(grid));
}
