// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

// Threads that have returned take no part in later barriers or votes.
__global__ void reverse(const int *in, int *out, int *votes, int n) {
  __shared__ int s[128];
  int i = threadIdx.x;
  if (i >= n)
    return;
  s[i] = in[i] + i;
  __syncthreads();
  out[i] = s[n - 1 - i];
  if (i % 3 == 0)
    return;
  int count = __syncthreads_count(1);
  votes[i] = count * 100 + __popc(__ballot_sync(~0u, 1));
}
int main() {
  const int n = 77;
  int *in = zeros<int>(n), *out = dev<int>(n), *votes = zeros<int>(n);
  reverse<<<1, 128>>>(in, out, votes, n);
  auto v = get(out, n), w = get(votes, n);
  for (int i = 0; i < n; ++i)
    WANT(v[i] == n - 1 - i);
  WANT(w[1] == 5121);
  WANT(w[76] == 5109);
  release(in, out, votes);
}
