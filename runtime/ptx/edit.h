// Pieces of PTX text that are to be put into a function.
#pragma once

#include "checks/wording.h"
#include "runtime/ptx/protocol.h"

namespace cuvet::ptx {

/// Text that takes the place of a piece of a function, which may be empty.
struct Edit {
  std::string_view place;
  std::string text;
};

inline std::string_view before(std::string_view text) { return text.substr(0, 0); }
inline std::string_view after(std::string_view text) { return text.substr(text.size()); }

template <class... Parts> std::string line(const Parts &...parts) { return cat(parts..., ";\n"); }

inline std::string readTable(std::string_view target, size_t slot) {
  return line("ld.const.u64 ", target, ", [", kTableName, "+", 8 * slot, "]");
}

} // namespace cuvet::ptx
