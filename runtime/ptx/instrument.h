// Makes a module of one kernel and what it needs, with a check before its memory accesses.
//
// The checks add no branches, so that ptxas schedules and contracts the code as it did before. One
// that fails is kept in registers until the thread ends, and its accesses go to spare memory.
// The copy works on the original's `__device__` variables, and has its own `__constant__` ones.
#pragma once

#include "runtime/ptx/groups.h"

#include <variant>

namespace cuvet::ptx {

/// The addresses at which a group of this many bytes fits the buffer of a pointer argument.
struct Window {
  uint32_t argumentOffset = 0;
  uint32_t bytes = 0;

  bool operator==(const Window &) const = default;
};

/// What a letter's `check` stands for.
struct CheckSite {
  std::vector<Member> members;
  std::optional<uint32_t> argumentOffset;
  std::optional<Declaration> variable;
};

struct Instrumented {
  std::string text;
  bool debug = false;
  std::vector<Window> windows;
  std::vector<CheckSite> sites;
  std::vector<std::string> variables; ///< Whose addresses go into the table.
  std::vector<std::string> constants; ///< To be copied from the original before each launch.
  bool usesShadow = false;
  Footprint footprint;
};

/// With `lenient`, an access outside its argument's buffer is noted but still made. Gives the
/// reason where the kernel cannot be instrumented. The result views the outline's text.
std::variant<Instrumented, std::string> instrument(const Outline &outline, std::string_view kernel,
                                                   std::span<const Parameter> parameters,
                                                   bool lenient);

} // namespace cuvet::ptx
