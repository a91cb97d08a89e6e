// Memory of another process or API has bounds and a life, but its contents are not known.
#include "scenario.h"

static CUdeviceptr import(StandInExport &exported) {
  CUdeviceptr address = 0;
  OK(cuMemPoolImportPointer(&address, nullptr, reinterpret_cast<CUmemPoolPtrExportData *>(&exported)));
  return address;
}

static CUdeviceptr map(size_t offset, size_t bytes) {
  const CUDA_EXTERNAL_MEMORY_BUFFER_DESC part{offset, bytes};
  CUdeviceptr address = 0;
  OK(cuExternalMemoryGetMappedBuffer(&address, nullptr, &part));
  return address;
}

// RUN: %run -- %programs/imports correct && %expect=CORRECT
// RUN: %run --deep -- %programs/imports correct && %expect=CORRECT
// CORRECT: 0 errors, 0 warnings
static void correct() {
  StandInExport exported{100};
  for (const CUdeviceptr buffer : {import(exported), map(0, 100)}) {
    char host[100];
    OK(cuMemcpyDtoH(host, buffer, sizeof host));
    OK(LAUNCH("fill", 32, nullptr, buffer, 25));
    OK(cuMemFree(buffer));
  }
  // The address of one that was released comes back.
  OK(LAUNCH("fill", 32, nullptr, import(exported), 25));
  // Two imports of one buffer, of which the second outlives the first.
  const CUdeviceptr twice = import(exported);
  OK(cuMemFree(twice));
  OK(LAUNCH("fill", 32, nullptr, twice, 25));
}

// RUN: not %run -- %programs/imports pool && %expect=MISUSE
// RUN: not %run -- %programs/imports external && %expect=MISUSE
static void misuse(CUdeviceptr buffer) {
  // MISUSE: imports.cpp:[[@LINE+2]]: error: cuMemsetD32 {{.*}} the buffer has 100 [copy-out-of-bounds]
  // MISUSE: note: it is allocated here, by {{cuMemPoolImportPointer|cuExternalMemoryGetMappedBuffer}}
  cuMemsetD32(buffer, 0, 26);
  // MISUSE: imports.cpp:[[@LINE+1]]: error: kernel 'fill' writes past the end {{.*}} the buffer has 100
  OK(LAUNCH("fill", 26, nullptr, buffer, 26));
  OK(cuMemFree(buffer));
  // MISUSE: imports.cpp:[[@LINE+1]]: error: {{.*}} [use-after-free]
  cuMemsetD32(buffer, 0, 1);
}
static void pool() {
  StandInExport exported{100};
  // As in a program whose first calls are imports.
  OK(cuCtxSetCurrent(nullptr));
  const CUdeviceptr buffer = import(exported);
  use(0);
  misuse(buffer);
}
static void external() { misuse(map(0, 100)); }

int main(int, char **arguments) {
  return play(arguments, {{"correct", correct}, {"pool", pool}, {"external", external}});
}
