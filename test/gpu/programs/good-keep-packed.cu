// RUN: %compile
// RUN: %unchanged 0 0 %t
// A process-lifetime registry keeps its device pointers in packed records.
#include "programs.h"
#pragma pack(push, 1)

struct Record {
  unsigned char kind;
  void *data;
  unsigned bytes;
  unsigned short owner;
  unsigned char flags;
};

#pragma pack(pop)
Record registry[24];

__attribute__((noinline)) void add(int i) {
  void *p;
  CHECK(cudaMalloc(&p, 1000 + i));
  CHECK(cudaMemset(p, i, 1000 + i));
  registry[i] = {1, p, 1000u + i, 7, 1};
}

int main() {
  for (volatile int i = 0; i < 24; i++)
    add(i);
  printHash("one", registry[5].data, registry[5].bytes);
}
