// Reads a graph's nodes from the driver, however they were made.
#pragma once

#include "runtime/state/state.h"

#include <cuda.h>

namespace cuvet::runtime {

Graph readGraph(CUgraph source);

/// It has no arguments if the device may change them.
LaunchRecord launchOf(const CUDA_KERNEL_NODE_PARAMS &given, CUgraphNode node);

template <class Fill> Movement movementOfFill(const Fill &fill) {
  return {.destination = {.address = fill.dst, .side = Side::Device, .pitch = fill.pitch},
          .width = fill.width * fill.elementSize,
          .rows = fill.height};
}

} // namespace cuvet::runtime
