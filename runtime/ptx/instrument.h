// Makes a module of one kernel and what it needs, with a check before its memory accesses.
//
// Every access is made as in the original, whatever its check says. The checks add no branches, so
// that ptxas schedules and contracts the code as it did before. One that fails is kept in registers
// until the thread ends.
//
// The copy works on the original's variables. Only where no address of a `__constant__` variable
// can be seen does it read copies of those, as the constant cache is faster than global memory.
#pragma once

#include "runtime/ptx/groups.h"

#include <variant>

namespace cuvet::ptx {

/// Which copy of a kernel a launch needs.
struct Variant {
  bool sharesConstants = false; ///< It reads the original's, as no copy could be refreshed in time.
  bool misaligned = false;      ///< Some pointer is not aligned for the widest access through it.
  bool records = false; ///< It marks what it touches, in a map for each `Window` of that kind.
  std::vector<uint32_t> pitched; ///< The offsets of the pointers whose rows have padding.

  auto operator<=>(const Variant &) const = default;
};

/// Two words that the host gives the kernel about the buffer of a pointer argument.
struct Window {
  enum class Kind : uint8_t {
    Bounds, ///< Its start, and at how many addresses from there on a group of `bytes` fits.
    Rows,   ///< The reciprocal of its pitch in 64 bits, then the pitch and the width in 32 each.
    /// Where the map has the byte for address zero, or zero for no map. It has one for each
    /// `bytes`.
    Loads,
    Stores,
    Atomics,
  };

  Kind kind = Kind::Bounds;
  uint32_t argumentOffset = 0;
  uint32_t bytes = 0;

  bool operator==(const Window &) const = default;
};

/// What a letter's `check` stands for.
struct CheckSite {
  std::vector<Member> members;
  std::optional<uint32_t> argumentOffset;
  std::optional<Declaration> variable;
  Inputs inputs;        ///< Of the address.
  bool padding = false; ///< The access is in its buffer, but in none of its rows.
};

/// What the host must know to launch a copy, and to read its letters.
struct Checks {
  Variant variant;
  std::vector<Window> windows;
  std::vector<CheckSite> sites;
  std::vector<std::string> variables; ///< Whose addresses go into the table.
  std::vector<std::string> constants; ///< To be copied from the original before each launch.
  std::vector<SourceLine> lines;      ///< What the marks in a map stand for, from 1.
  bool usesShadow = false;
};

struct Instrumented {
  std::string text;
  bool debug = false;
  Checks checks;
  Footprint footprint;
};

/// Gives the reason where the kernel cannot be instrumented. The result views the outline's text.
std::variant<Instrumented, std::string> instrument(const Outline &outline, std::string_view kernel,
                                                   std::span<const Parameter> parameters,
                                                   const Variant &variant);

} // namespace cuvet::ptx
