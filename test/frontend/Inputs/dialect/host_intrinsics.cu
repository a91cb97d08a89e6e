#ifdef __x86_64__
#include <omp.h>
#include <x86intrin.h>
__m128 f() { return _mm_setzero_ps(); }
#endif
