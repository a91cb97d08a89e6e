// Newer toolkits lack this header. What it declared comes with the runtime's.
#pragma once

#if __has_include_next(<cuda_surface_types.h>)
#include_next <cuda_surface_types.h>
#else
#include <cuda_runtime.h>
#endif
