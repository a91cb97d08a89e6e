// The owner is passed by reference.
#include "../check.h"

struct Buffer {
  Buffer() { CHECK(cudaMalloc(&data, 64)); }
  ~Buffer() { CHECK(cudaFree(data)); }
  char *data = nullptr;
};

static void clear(Buffer &buffer) { CHECK(cudaMemset(buffer.data, 0, 64)); }

int main() {
  Buffer buffer;
  clear(buffer);
}
