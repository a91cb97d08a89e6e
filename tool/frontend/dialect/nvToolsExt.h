// Newer toolkits have this header only in nvtx3/.
#pragma once

#if __has_include_next(<nvToolsExt.h>)
#include_next <nvToolsExt.h>
#else
#include <nvtx3/nvToolsExt.h>
#endif
