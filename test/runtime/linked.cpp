// A later CUDA's function is noticed where a program or a library is linked with it.
#include "scenario.h"

#include <dlfcn.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" CUresult cuMemFree_v3(CUdeviceptr, int, int, int, int, int, int, double, double,
                                 double *);

extern "C" [[gnu::visibility("default")]] void releaseLater(CUdeviceptr buffer) {
  double sum = 0;
  OK(cuMemFree_v3(buffer, 1, 2, 3, 4, 5, 6, 0.5, 0.25, &sum));
  REQUIRE(sum == 21.75);
}

// Until it is called, all is checked.
// RUN: not %run -- %programs/linked unused && %expect=UNUSED --implicit-check-not=newer
static void unused() {
  // UNUSED: linked.cpp:[[@LINE+1]]: error: {{.*}}[copy-out-of-bounds]
  cuMemsetD32(allocate(16), 0, 1000);
}

// What it has freed is no leak.
// RUN: %run --all-leaks -- %programs/linked own && %expect=NEWER
// RUN: %run --all-leaks -- %programs/linked loaded && %expect=NEWER
// NEWER: cuMemFree is newer than this version of cuvet, so what was allocated before it
static void own() { releaseLater(allocate(16)); }
static void loaded() {
  const CUdeviceptr early = allocate(16);
  void *library = dlopen("liblinked_late.so", RTLD_NOW | RTLD_LOCAL);
  REQUIRE(library);
  const auto release = reinterpret_cast<decltype(&releaseLater)>(dlsym(library, "releaseLater"));
  release(early);
  release(allocate(16));
}

int main(int, char **arguments) {
  return play(arguments, {{"unused", unused}, {"own", own}, {"loaded", loaded}});
}
