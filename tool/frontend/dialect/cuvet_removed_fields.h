// Reads the toolkit's driver_types.h, giving cudaDeviceProp back the fields that CUDA 13 removed.
// It has to come before any toolkit header, since those include each other directly.
#pragma once

#if __CUVET_TOOLKIT_MAJOR__ >= 13 && !defined(__DRIVER_TYPES_H__)
#define maxGridSize                                                                                \
  clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode,                \
      maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch,          \
      maxGridSize
#include <driver_types.h>
#undef maxGridSize
#endif
