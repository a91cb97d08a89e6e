// A pointer that is stored on the device is followed past its buffer, and after its release.
#include "../deep.h"

int main() {
  int *cells = zeroed();
  int **table = nullptr;
  CHECK(cudaMalloc(&table, sizeof cells));
  CHECK(cudaMemcpy(table, &cells, sizeof cells, cudaMemcpyHostToDevice));
  aim(kLength, 0);
  throughTable<<<1, kLength>>>(table); // run: kernel-out-of-bounds: writes past the end
  aim(0, kLength);
  throughTable<<<1, kLength>>>(table); // run: kernel-out-of-bounds: reads past the end
  aim(0, 0);
  CHECK(cudaFree(cells));
  throughTable<<<1, kLength>>>(table); // run: use-after-free
  finish();
}
