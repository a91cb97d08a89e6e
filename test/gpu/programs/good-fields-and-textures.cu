// RUN: %compile
// RUN: %unchanged 1 1 %t
// Nibbles are cleared and set in a new buffer, a helper asks for a pointer's space, and lookup
// tables are kept only by their texture objects.
#include "programs.h"
__constant__ int small[4];
cudaTextureObject_t tables[12];

__global__ void pack(unsigned *words) {
  atomicAnd(words + GLOBAL_INDEX / 8, ~(15u << GLOBAL_INDEX % 8 * 4));
  atomicOr(words + GLOBAL_INDEX / 8, (GLOBAL_INDEX & 15u) << GLOBAL_INDEX % 8 * 4);
}

__device__ __noinline__ int isConstant(const void *p) { return __isConstant(p); }

__global__ void spaces(unsigned *out) {
  out[GLOBAL_INDEX] = isConstant(GLOBAL_INDEX % 2 ? (void *)small : out);
}

__attribute__((noinline)) cudaTextureObject_t load() {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {zeros<float>(256), cudaCreateChannelDesc<float>(), 1024};
  cudaTextureDesc description{};
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  return texture;
}

int main() {
  for (volatile int i = 0; i < 12; i++)
    tables[i] = load();
  unsigned *words = dev<unsigned>(32);
  pack<<<1, 256>>>(words);
  printHash("codes", words, 128);
  spaces<<<1, 32>>>(words);
  printHash("spaces", words, 128);
}
