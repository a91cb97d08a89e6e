// What nvcc emits is found in its fatbins however they are packed, and assembles once instrumented.
// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: nvcc -arch=sm_90 -lineinfo -ptx %s -o lines.ptx
// RUN: nvcc -arch=sm_90 -G -ptx %s -o debug.ptx
// RUN: fatbinary --create=plain --compress=false --image3=kind=ptx,sm=90,file=lines.ptx
// RUN: fatbinary --create=small --compress-all --compress-mode=size --image3=kind=ptx,sm=90,file=lines.ptx
// RUN: fatbinary --create=quick --compress-all --compress-mode=speed --image3=kind=ptx,sm=90,file=lines.ptx
// RUN: %instrument plain out | FileCheck %s
// RUN: %instrument small out | FileCheck %s
// RUN: %instrument quick out | FileCheck %s
// RUN: ptxas -arch=sm_90 out/mixed.ptx -o mixed.cubin
// RUN: %instrument debug.ptx debug && ptxas -arch=sm_90 -O0 debug/mixed.ptx -o debug.cubin
// RUN: %instrument lines.ptx every all && %instrument debug.ptx everyDebug all
// RUN: find every everyDebug -name '*.ptx' | xargs -n1 ptxas -arch=sm_90 -o every.cubin
// RUN: head -c 200 small > cut && not %instrument cut out | FileCheck %s --check-prefix=NONE
// RUN: nvcc -arch=sm_90a -fatbin %s -o exact && %instrument exact out && grep '^.target sm_90a' out/mixed.ptx
// RUN: fatbinary --create=later --image3=kind=ptx,sm=100,file=lines.ptx
// RUN: not %instrument later out | FileCheck %s --check-prefix=NONE

// CHECK: mixed: {{[0-9]+}} checks
// CHECK-DAG: against the shadow
// CHECK-DAG: against argument 1
// CHECK-DAG: against argument 2
// CHECK-DAG: against {{.*}}tile
// CHECK-DAG: against __local_depot
// CHECK-DAG: against totals
// NONE: no PTX
#include <cassert>
#include <cstdio>

struct Rows {
  float *cells;
  size_t pitch;
};

__constant__ float weights[4] = {1, 2, 3, 4};
__device__ int totals[8];

__device__ __noinline__ float at(const float *row, int index) { return row[index]; }

extern "C" __global__ void mixed(Rows rows, float4 *out, int pick) {
  __shared__ float tile[32];
  float history[16] = {};
  assert(pick >= 0);
  history[threadIdx.x % 16] = rows.cells[threadIdx.x * rows.pitch];
  tile[threadIdx.x] = history[pick] * weights[pick % 4] + sinf(at(rows.cells, pick));
  __syncthreads();
  out[threadIdx.x] = make_float4(tile[31 - threadIdx.x], 0, 0, 0);
  if (atomicAdd(&totals[pick], 1) == 0)
    printf("first of %d\n", pick);
}
