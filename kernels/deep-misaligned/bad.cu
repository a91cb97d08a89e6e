// An int is stored at an odd offset.
#include "../deep.h"

__global__ void atByte(char *bytes) {
  if (threadIdx.x == 1)
    *reinterpret_cast<int *>(bytes + indices[0]) = 7;
}

int main() {
  char *bytes = reinterpret_cast<char *>(zeroed());
  aim(3, 0);
  atByte<<<1, 2>>>(bytes); // run: misaligned-access
  finish();
}
