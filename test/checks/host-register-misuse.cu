// RUN: %verify %kernels/host-register-misuse
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

void twice() {
  void *host = malloc(4096);
  cudaHostRegister(host, 4096, 0); // note: registered here
  cudaHostRegister(host, 4096, 0); // expect: host-register-misuse: already registered
}
void freedWhileRegistered() {
  void *host = malloc(4096);
  cudaHostRegister(host, 4096, 0);
  free(host); // expect: host-register-misuse: still registered
}
void wrongPointer() {
  char *host = (char *)malloc(4096), *other = (char *)malloc(4096);
  cudaHostRegister(host, 4096, 0);
  cudaHostUnregister(other); // expect: host-register-misuse: not registered
  cudaHostUnregister(host + 64); // expect: host-register-misuse: 64 bytes into
}
void mappedWithout() {
  void *host = malloc(4096), *device;
  cudaHostGetDevicePointer(&device, host, 0); // expect: host-register-misuse
}
void alreadyPinned() {
  void *pinned;
  cudaMallocHost(&pinned, 4096);
  cudaHostRegister(pinned, 4096, 0); // expect: host-register-misuse: only pageable
}

// Silent: one after the other, and separate halves.
void right() {
  char *host = (char *)malloc(8192);
  for (int pass = 0; pass < 3; ++pass) {
    cudaHostRegister(host, 8192, 0);
    cudaHostUnregister(host);
  }
  cudaHostRegister(host, 4096, 0);
  cudaHostRegister(host + 4096, 4096, 0);
  cudaHostUnregister(host + 4096);
  cudaHostUnregister(host);
  free(host);
}
