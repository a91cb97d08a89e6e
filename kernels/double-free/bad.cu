// Both names of one buffer are freed.
#include "../check.h"

int main() {
  float *front = nullptr;
  CHECK(cudaMalloc(&front, 64 * sizeof(float)));
  float *current = front;
  CHECK(cudaMemset(current, 0, 64 * sizeof(float)));
  CHECK(cudaFree(front));
  CHECK(cudaFree(current)); // expect: double-free
}
