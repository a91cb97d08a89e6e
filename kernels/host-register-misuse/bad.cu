// The buffer is registered twice.
#include "../check.h"

int main() {
  void *frame = std::aligned_alloc(4096, 8192);
  CHECK(cudaHostRegister(frame, 8192, cudaHostRegisterDefault));
  CHECK(cudaHostRegister(frame, 4096, cudaHostRegisterDefault)); // expect: host-register-misuse
  CHECK(cudaHostUnregister(frame));
  std::free(frame);
}
