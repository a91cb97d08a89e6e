// Newer toolkits lack this header. What it declared comes with the runtime's.
#pragma once

#if __has_include_next(<sm_13_double_functions.h>)
#include_next <sm_13_double_functions.h>
#else
#include <cuda_runtime.h>
#endif
