// Keeps, beside each register that points into a shared or local variable, its offset there.
//
// ptxas computes that offset anyway, but does not see that subtracting the variable gives it back.
#pragma once

#include "runtime/ptx/edit.h"
#include "runtime/ptx/provenance.h"

namespace cuvet::ptx {

/// The 32-bit operand that holds the offset, for a register or for the variable itself.
std::string offsetOf(const Entry &function, NameId name);

/// Declares those registers, and sets each after every instruction that sets its pointer.
std::vector<Edit> keepOffsets(const Entry &function, std::span<const Provenance> provenance);

} // namespace cuvet::ptx
