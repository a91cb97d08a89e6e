// Says, for each register of a function, which of a launch's data its value is computed from.
//
// Only data flow counts: an argument that decides a branch is not an input of what follows it.
#pragma once

#include "runtime/ptx/module.h"

#include <bitset>

namespace cuvet::ptx {

struct Inputs {
  static constexpr size_t kWordBytes = 4;

  std::bitset<128> words; ///< Of the kernel's arguments.
  /// Anything else: what is loaded or returned, and the arguments after those words.
  bool unknown = false;

  Inputs &operator|=(const Inputs &other) {
    words |= other.words;
    unknown |= other.unknown;
    return *this;
  }
  bool operator==(const Inputs &) const = default;
};

/// By name. `parameters` is empty for a function that is not a kernel.
std::vector<Inputs> findInputs(const Entry &function, std::span<const Parameter> parameters);

} // namespace cuvet::ptx
