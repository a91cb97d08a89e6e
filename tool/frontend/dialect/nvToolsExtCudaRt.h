// Newer toolkits have this header only in nvtx3/.
#pragma once

#if __has_include_next(<nvToolsExtCudaRt.h>)
#include_next <nvToolsExtCudaRt.h>
#else
#include <nvtx3/nvToolsExtCudaRt.h>
#endif
