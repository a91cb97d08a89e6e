// RUN: %compile
// RUN: %unchanged 0 1 %t
#include "programs.h"

// A recursive walk of a list, within the default stack.
struct Node {
  Node *next;
  int value;
};
__device__ __noinline__ int walk(Node *n, int *log) {
  if (!n)
    return 0;
  int below = walk(n->next, log);
  log[n->value] = below;
  return (below * 3 + n->value) % 1009;
}
__global__ void run(Node *n, int count, int *log) {
  for (int i = 0; i < count; ++i)
    n[i] = {i + 1 < count ? n + i + 1 : nullptr, i};
  log[count] = walk(n, log);
}
int main() {
  const int count = 21;
  Node *n = dev<Node>(count);
  int *log = dev<int>(count + 1), want = 0;
  run<<<1, 1>>>(n, count, log);
  for (int i = count; i--;)
    want = (want * 3 + i) % 1009;
  WANT(get(log, count + 1)[count] == want);
  release(n, log);
}
