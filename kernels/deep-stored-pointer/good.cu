// The kernel stays within the first and the last cell.
#include "../deep.h"

int main() {
  int *cells = zeroed();
  int **table = nullptr;
  CHECK(cudaMalloc(&table, sizeof cells));
  CHECK(cudaMemcpy(table, &cells, sizeof cells, cudaMemcpyHostToDevice));
  aim(0, kLength - 1);
  throughTable<<<1, kLength>>>(table);
  aim(kLength - 1, kLength - 1);
  throughTable<<<1, kLength>>>(table);
  return finish() != 7;
}
