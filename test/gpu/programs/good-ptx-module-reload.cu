// RUN: %compile -lcuda
// RUN: %unchanged 0 0 %t
// Generated PTX is loaded, run and unloaded eight times, with the same names and other constants
// and sizes.
#include "waiting.h"
#include <cuda.h>
#include <string>

int main() {
  int *o = zeros<int>(64);
  for (int r = 1; r <= 8; r++) {
    std::string t =
        ".version 8.0\n.target sm_90\n.address_size 64\n.visible .const .align 4 .u32 c[2] = {" +
        std::to_string(r) + ", 9};\n.visible .global .align 4 .u32 g[" + std::to_string(8 * r) +
        "];\n"
        ".visible .entry k(.param .u64 p) { .reg .b32 a, b, t; .reg .b64 x, y;\nld.param.u64 x, "
        "[p]; mov.u32 t, %tid.x; mad.wide.u32 x, t, 4, x; mov.u64 y, g; mad.wide.u32 y, t, 4, y;\n"
        "ld.const.u32 a, [c]; ld.u32 b, [x]; add.u32 b, a, b; st.u32 [x], b; st.global.u32 [y], b; "
        "}\n";
    CUmodule m;
    CUfunction f;
    CUdeviceptr g;
    size_t n;
    void *args[] = {&o};
    CHECK(cuModuleLoadData(&m, t.c_str()));
    CHECK(cuModuleGetFunction(&f, m, "k"));
    CHECK(cuModuleGetGlobal(&g, &n, m, "g"));
    CHECK(cuLaunchKernel(f, 1, 1, 1, 8 * r, 1, 1, 0, 0, args, nullptr));
    printHash("g", (void *)g, n);
    CHECK(cuModuleUnload(m));
  }
  printHash("o", o, 256);
  release(o);
}
