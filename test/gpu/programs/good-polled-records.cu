// RUN: %compile
// RUN: %unchanged 0 0 %t
// The host polls a word while it asks the stream for errors, and then a record that shares its
// page.
#include "programs.h"

struct Reply {
  int payload[4096], status[128], log[2048];
};

int main() {
  int *flag = pinned<int>(1), *data = varied<int>(4096);
  Reply *reply = pinned<Reply>(1);
  cudaStream_t s = stream();
  CHECK(cudaMemcpyAsync(flag, data + 1, 4, cudaMemcpyDeviceToHost, s));
  for (int done = 0; !done;) {
    done = __atomic_load_n(flag, __ATOMIC_ACQUIRE);
    cudaStreamQuery(s);
  }
  CHECK(cudaMemcpyAsync(reply->payload, data, sizeof reply->payload, cudaMemcpyDeviceToHost, s));
  CHECK(cudaMemcpyAsync(reply->status, data, sizeof reply->status, cudaMemcpyDeviceToHost, s));
  while (!__atomic_load_n(&reply->status[1], __ATOMIC_ACQUIRE)) {
  }
  printf("%llx\n", hashOf(reply->payload, sizeof reply->payload));
  CHECK(cudaStreamSynchronize(s));
}
