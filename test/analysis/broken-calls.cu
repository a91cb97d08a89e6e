// RUN: not %cuvet check %s --ignore 'leak,unchecked-*' | FileCheck %s --implicit-check-not=error:
// A call whose arguments have errors may still change its object.
#include <not_installed.h>

struct Image {
  void load(int width, float *pixels) { cudaMalloc(&data, width); }
  void read(int width) { cudaMalloc(&data, width); }
  void read(const char *name) { cudaMalloc(&data, 4); }
  void reread() {
    missing::Matrix matrix;
    data = nullptr;
    read(matrix.columns);
    cudaMemset(data, 0, 4);
  }
  float *data = nullptr;
};

void use() {
  missing::Matrix matrix;
  Image plain, overloaded, pointed, untouched, *pointer = &pointed;
  plain.load(4, (float *)matrix.bytes);
  overloaded.read(matrix.columns);
  pointer->load(matrix.columns, nullptr);
  cudaMemset(plain.data, 0, 4);
  cudaMemset(overloaded.data, 0, 4);
  cudaMemset(pointed.data, 0, 4);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} [unallocated-pointer]
  cudaMemset(untouched.data, 0, 4);
}
