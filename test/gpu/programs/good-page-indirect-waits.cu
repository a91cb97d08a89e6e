// RUN: %compile
// RUN: %unchanged 0 0 %t
// Downloads to pinned memory are known to be done through an array copy, a symbol copy and an event
// on the legacy stream, and are then written to a file.
#include "waiting.h"
__device__ int word = 3;

int main() {
  const int n = 16384;
  int *d = varied<int>(n), *h = pinned<int>(n), v[16];
  cudaStream_t s;
  cudaEvent_t e;
  cudaArray_t a;
  FILE *f = tmpfile();
  CHECK(!f);
  auto desc = cudaCreateChannelDesc<int>();
  CHECK(cudaMallocArray(&a, &desc, 16, 1));
  CHECK(cudaMemcpy2DToArray(a, 0, 0, d, 64, 64, 1, cudaMemcpyDeviceToDevice));
  CHECK(cudaStreamCreate(&s));
  CHECK(cudaEventCreate(&e));
  for (int way = 0; way < 3; way++) {
    CHECK(cudaMemcpyAsync(h, d, n * 4, cudaMemcpyDefault, s));
    if (way == 0)
      CHECK(cudaMemcpy2DFromArray(v, 64, a, 0, 0, 64, 1, cudaMemcpyDeviceToHost));
    if (way == 1)
      CHECK(cudaMemcpyFromSymbol(v, word, 4));
    if (way == 2) {
      CHECK(cudaEventRecord(e, 0));
      until([&] { return cudaEventQuery(e) == cudaSuccess; });
    }
    printf("%zd\n", write(fileno(f), h, n * 4));
    show("h", h, n * 4);
    memset(h, 0, n * 4);
  }
  fclose(f);
  CHECK(cudaFreeArray(a));
  CHECK(cudaEventDestroy(e));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(h));
  release(d);
}
