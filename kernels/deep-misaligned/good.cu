// The offset and the pointer are multiples of an int's size.
#include "../deep.h"

__global__ void atByte(char *bytes) {
  if (threadIdx.x == 1)
    *reinterpret_cast<int *>(bytes + indices[0]) = 7;
}

int main() {
  char *bytes = reinterpret_cast<char *>(zeroed());
  aim(4, 0);
  atByte<<<1, 2>>>(bytes);
  aim(0, 0);
  writeAt<<<1, 2>>>(reinterpret_cast<int *>(bytes + 8));
  finish();
}
