// What the test programs share. Each is a set of scenarios, of which its argument picks one.
#pragma once

#include "stand_in.h"

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string_view>
#include <utility>

/// The program's own view of CUDA must be what it would be without cuvet.
#define REQUIRE(condition)                                                                         \
  ((condition) ? void() : (std::printf("line %d: not true\n", __LINE__), std::exit(99)))
#define OK(call) REQUIRE((call) == CUDA_SUCCESS)

inline CUcontext use(CUdevice device) {
  CUcontext context = nullptr;
  OK(cuDevicePrimaryCtxRetain(&context, device));
  OK(cuCtxSetCurrent(context));
  return context;
}

inline CUdeviceptr allocate(size_t bytes) {
  CUdeviceptr address = 0;
  OK(cuMemAlloc(&address, bytes));
  return address;
}

inline CUstream newStream(unsigned flags = CU_STREAM_NON_BLOCKING) {
  CUstream stream = nullptr;
  OK(cuStreamCreate(&stream, flags));
  return stream;
}

inline CUdeviceptr addressOf(const void *pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

/// fill(out, n) writes out[i] for i < n, unless out is null. sum(in) reads in[i] into a total,
/// and peek(in) discards it. bump(p) adds to p[i]. stride(p, n) writes p[1024 * i + n].
/// chase(table) writes through table[0]. opaque(p) follows p only if the clock says so. indirect(f)
/// calls f.
constexpr const char *kKernels = R"(
.version 8.0
.target sm_90
.address_size 64
.global .u32 total;
.visible .entry fill(.param .u64 out, .param .u32 n) {
  .reg .pred %p<3>; .reg .b32 %r<3>; .reg .b64 %rd<5>;
  ld.param.u64 %rd1, [out]; ld.param.u32 %r1, [n]; mov.u32 %r2, %tid.x;
  setp.eq.u64 %p1, %rd1, 0; @%p1 bra done;
  setp.ge.u32 %p2, %r2, %r1; @%p2 bra done;
  cvta.to.global.u64 %rd2, %rd1; mul.wide.u32 %rd3, %r2, 4; add.s64 %rd4, %rd2, %rd3;
  st.global.u32 [%rd4], %r2;
done:
  ret;
}
.visible .entry sum(.param .u64 in) {
  .reg .b32 %r<3>; .reg .b64 %rd<5>;
  ld.param.u64 %rd1, [in]; mov.u32 %r2, %tid.x;
  cvta.to.global.u64 %rd2, %rd1; mul.wide.u32 %rd3, %r2, 4; add.s64 %rd4, %rd2, %rd3;
  ld.global.u32 %r1, [%rd4]; st.global.u32 [total], %r1;
  ret;
}
.visible .entry peek(.param .u64 in) {
  .reg .b32 %r1; .reg .b64 %rd1;
  ld.param.u64 %rd1, [in]; ld.global.u32 %r1, [%rd1];
  ret;
}
.visible .entry bump(.param .u64 p) {
  .reg .b32 %r<3>; .reg .b64 %rd<3>;
  ld.param.u64 %rd1, [p]; mov.u32 %r2, %tid.x; mad.wide.u32 %rd2, %r2, 4, %rd1;
  ld.global.u32 %r1, [%rd2]; add.u32 %r1, %r1, 1; st.global.u32 [%rd2], %r1;
  ret;
}
.visible .entry stride(.param .u64 p, .param .u32 n) {
  .reg .b32 %r<3>; .reg .b64 %rd<3>;
  ld.param.u64 %rd1, [p]; ld.param.u32 %r1, [n]; mov.u32 %r2, %tid.x;
  mad.lo.u32 %r2, %r2, 1024, %r1; mad.wide.u32 %rd2, %r2, 4, %rd1; st.global.u32 [%rd2], %r2;
  ret;
}
.visible .entry chase(.param .u64 table) {
  .reg .b64 %rd<3>;
  ld.param.u64 %rd1, [table]; ld.global.u64 %rd2, [%rd1]; st.u32 [%rd2], 1;
  ret;
}
.visible .entry opaque(.param .u64 p) {
  .reg .pred %p1; .reg .b32 %r1; .reg .b64 %rd1;
  ld.param.u64 %rd1, [p]; mov.u32 %r1, %clock; setp.eq.u32 %p1, %r1, 0;
  @%p1 st.global.u32 [%rd1], 1;
  ret;
}
.visible .entry indirect(.param .u64 f) {
  .reg .b64 %rd1;
  ld.param.u64 %rd1, [f]; call %rd1, (), signature;
  ret;
}
)";

inline CUfunction kernel(const char *name) {
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  OK(cuModuleLoadData(&module, kKernels));
  OK(cuModuleGetFunction(&function, module, name));
  return function;
}

/// One block. A macro, so that findings are at the scenario's own line.
#define LAUNCH(name, threads, stream, ...)                                                         \
  cuLaunchKernel(kernel(name), 1, 1, 1, threads, 1, 1, 0, stream, Arguments{__VA_ARGS__}.entries,  \
                 nullptr)

struct Arguments {
  CUdeviceptr pointer;
  unsigned count = 0;
  void *entries[2] = {&pointer, &count};
};

inline int play(char **arguments,
                std::initializer_list<std::pair<std::string_view, void (*)()>> scenarios) {
  if (cuInit(0) != CUDA_SUCCESS)
    return 0;
  use(0);
  for (const auto &[name, scenario] : scenarios)
    if (arguments[1] && name == arguments[1])
      return scenario(), 0;
  return 98;
}
