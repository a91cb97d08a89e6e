// The buffer is registered once.
#include "../check.h"

int main() {
  void *frame = std::aligned_alloc(4096, 8192);
  CHECK(cudaHostRegister(frame, 8192, cudaHostRegisterDefault));
  CHECK(cudaHostUnregister(frame));
  std::free(frame);
}
