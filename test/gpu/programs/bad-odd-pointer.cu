// RUN: %compile
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s --implicit-check-not=error:
// CHECK: error: {{.*}} [misaligned-access]
#include "../../../kernels/deep.h"

int main() {
  writeAt<<<1, 2>>>(reinterpret_cast<int *>(reinterpret_cast<char *>(zeroed()) + 1));
  finish();
}
