// Says, for each register of a function, which pointer its value is an offset from.
//
// One answer holds for all of a register's assignments, wherever they are. Anything that mixes two
// pointers is `Unknown`: compilers do reach one buffer by its distance from another.
#pragma once

#include "runtime/ptx/module.h"

namespace cuvet::ptx {

struct Provenance {
  enum class Kind : uint8_t {
    Unset,
    Number,
    Word,     ///< A number or a pointer, as is whatever is loaded.
    Distance, ///< Less a word, so it may lead from one buffer to another.
    Loose,    ///< From 64 bits of the kernel's arguments that are never used as an address.
    Argument, ///< From a pointer among the kernel's arguments.
    Variable,
    Unknown,
  };

  Kind kind = Kind::Unset;
  uint32_t index = 0; ///< The offset among the arguments' bytes, or the variable's name.

  bool operator==(const Provenance &) const = default;
};

/// By name. `parameters` is empty for a function that is not a kernel.
std::vector<Provenance> findProvenance(const Entry &function,
                                       std::span<const Parameter> parameters);

} // namespace cuvet::ptx
