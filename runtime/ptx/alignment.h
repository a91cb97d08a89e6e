// Says which power of two each register of a function is sure to be a multiple of.
//
// An access that is aligned whatever its thread is needs no check of that on the device.
#pragma once

#include "runtime/ptx/provenance.h"

namespace cuvet::ptx {

/// By name, how many low bits are zero. With `alignedArguments`, the kernel's pointers count as
/// having none set, which the host must then see to.
std::vector<uint8_t> findZeroBits(const Entry &function, std::span<const Provenance> provenance,
                                  bool alignedArguments);

} // namespace cuvet::ptx
