// Clang's header, and the one intrinsic of it that gcc declares and Clang has built in.
#pragma once

#ifdef __cplusplus
extern "C"
#endif
    unsigned long long __rdtsc(void);

#include_next <ia32intrin.h>
