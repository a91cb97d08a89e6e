// What PTX's integer and predicate instructions compute, on values that are known.
#pragma once

#include "runtime/ptx/module.h"

#include <cstdint>
#include <optional>
#include <span>

namespace cuvet::ptx {

struct Type {
  unsigned bits = 0; ///< Zero where the modifier is not a type.
  bool isSigned = false;
  bool isInteger = false;

  /// The value's low bits, widened to 64 as this type widens.
  uint64_t widen(uint64_t value) const;
};

Type typeOf(std::string_view modifier);

/// The type of an instruction's operands, which its last modifier gives.
Type typeOf(const Instruction &instruction);

bool has(const Instruction &instruction, std::string_view modifier);

/// Nothing for an instruction, or a form of one, that is not modelled.
std::optional<uint64_t> compute(const Instruction &instruction, std::span<const uint64_t> inputs);

} // namespace cuvet::ptx
