// RUN: not %cuvet check %s --no-fold | FileCheck %s --implicit-check-not=warning:
#include <cuda_runtime_api.h>

void note(const char *);

void comments() {
  cudaDeviceSynchronize(); // NOLINT
  cudaDeviceSynchronize(); // NOLINT(unchecked-call): it cannot fail here
  cudaDeviceSynchronize(); /* NOLINT(bugprone-foo, cuvet-unchecked-*) */
  // NOLINTNEXTLINE(unchecked-call)
  cudaDeviceSynchronize();
  // CHECK: nolint.cpp:[[@LINE+1]]:3: warning:
  cudaDeviceSynchronize();
  // NOLINTBEGIN(leak, unchecked-call)
  cudaDeviceSynchronize();
  // NOLINTEND(unchecked-call,leak)
  note("it's"), note(R"(")"), (void)1'0; cudaDeviceSynchronize(); // NOLINT

  // CHECK: nolint.cpp:[[@LINE+1]]:3: warning:
  cudaDeviceSynchronize(); // NOLINT(leak)
  // CHECK: nolint.cpp:[[@LINE+1]]:3: warning:
  cudaDeviceSynchronize(); note("// NOLINT");
  // CHECK: nolint.cpp:[[@LINE+1]]:3: warning:
  cudaDeviceSynchronize(); // NOLINT(unchecked-call
  // CHECK: nolint.cpp:[[@LINE+2]]:3: warning:
  // NOLINTBEGIN(unchecked-call)
  cudaDeviceSynchronize();
  // CHECK: note: {{NOLIN.BEGIN}} at line [[@LINE-2]] hides nothing
  // CHECK: 5 warnings; 1 of 1 file analysed whole; 6 suppressed
}
