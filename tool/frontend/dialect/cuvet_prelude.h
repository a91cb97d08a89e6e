// What nvcc puts before every CUDA file.
//
// The toolkit's headers are read as nvcc reads them for the host, where they declare every device
// function too. Clang's own CUDA wrapper is not used: it replaces those headers with a subset.
// The device pass shares this prelude, and defines __CUDA_ARCH__ after it.
#pragma once

// Libraries take __CUDA__ to mean Clang's dialect.
#undef __CUDA__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_BUILD__ 0
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define __NV_NO_HOST_COMPILER_CHECK 1

// Never ended: any function may call any other. spaces.h says why, and what becomes of the
// annotations.
#pragma clang force_cuda_host_device begin

#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_defines.h>
#undef __host__
#undef __device__
#undef __shared__
#undef __constant__
#undef __managed__
#define __host__ __attribute__((annotate("cuvet.host")))
#define __device__ __attribute__((annotate("cuvet.device")))
#define __shared__ __attribute__((cuvet_static, annotate("cuvet.shared")))
#define __constant__ __attribute__((annotate("cuvet.constant")))
#define __managed__ __attribute__((annotate("cuvet.managed")))

// Hints to nvcc's code generator, on whose arguments and placement Clang has rules of its own.
#undef __cluster_dims__
#undef __grid_constant__
#undef __device_builtin__
#undef __device_builtin_texture_type__
#undef __device_builtin_surface_type__
#undef __cudart_builtin__
#define __cluster_dims__(...)
#define __grid_constant__
#define __device_builtin__
#define __device_builtin_texture_type__
#define __device_builtin_surface_type__
#define __cudart_builtin__
// Clang has it as a keyword, and libstdc++ writes __attribute__((__noinline__)).
#undef __noinline__

// Clang has these as host-only built-ins, which <immintrin.h> could now not redeclare.
#define _mm_clflush __cuvet_mm_clflush
#define _mm_getcsr __cuvet_mm_getcsr
#define _mm_setcsr __cuvet_mm_setcsr
#define _mm_lfence __cuvet_mm_lfence
#define _mm_mfence __cuvet_mm_mfence
#define _mm_sfence __cuvet_mm_sfence
#define _mm_pause __cuvet_mm_pause
#define _m_prefetch __cuvet_m_prefetch
#define _m_prefetchw __cuvet_m_prefetchw

// This header redeclares std::sqrt and its kin without `constexpr`, so its `namespace std` is
// sent elsewhere.
#include "cuvet_removed_fields.h"
#include <builtin_types.h>
#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdlib.h>
#define namespace namespace __cuvet_unused::
#include <crt/math_functions.h>
#undef namespace

#include "cuvet_builtins.h"
#include <cuda_runtime.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

// nvcc reads these for the device only, where printf and assert are built in.
#include <assert.h>
#include <new>
#include <stdio.h>
