// RUN: %compile
// RUN: %unchanged 0 0 %t
// A reader thread waits in read() for frame 1 while frame 0 is uploaded. The frames do not overlap.
#include "programs.h"

#include <sys/socket.h>
#include <thread>

int main() {
  const int N = 1500;
  char *h;
  CHECK(cudaMallocHost(&h, 2 * N));
  memset(h, 1, 2 * N);
  char *d = zeros<char>(N);
  cudaStream_t s;
  CHECK(cudaStreamCreate(&s));
  int fd[2];
  CHECK(socketpair(AF_UNIX, SOCK_DGRAM, 0, fd));
  ssize_t r = 0;
  int err = 0;
  std::thread reader([&] {
    r = read(fd[0], h + N, N);
    err = errno;
  });
  usleep(200000);
  CHECK(cudaMemcpyAsync(d, h, N, cudaMemcpyHostToDevice, s));
  char frame[N] = {7};
  CHECK(write(fd[1], frame, N) != N);
  reader.join();
  CHECK(cudaStreamSynchronize(s));
  printf("read %zd %s first=%d\n", r, r < 0 ? strerror(err) : "ok", h[N]);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFree(d));
  CHECK(cudaFreeHost(h));
  return r != N;
}
