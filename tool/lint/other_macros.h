// Gives a file the macros that it may have had before its build changed.
#pragma once

#include "tool/lint/build_change.h"
#include "tool/project/scan.h"

namespace cuvet::lint {

enum class Suspects : std::uint8_t {
  Named,     ///< The macros that the change leads to.
  Generated, ///< The switches and numbers in the headers that the build writes.
  Switches,  ///< The rest that are set to 0 or 1: a library can pass one on with no word of it.
};

/// What a unit is compiled from.
struct Reading {
  llvm::ArrayRef<std::string> arguments;
  std::vector<const project::Scan *> code;
  /// The texts of the headers that the build writes.
  std::vector<std::string> generated;
};

/// By name. One with no value is undefined.
using Macros = std::map<std::string, std::optional<std::string>>;

/// Sets each suspect that the code uses the other way. Gives nothing if no value can stand for an
/// earlier one.
std::optional<Macros> otherMacros(const BuildChange &change, Suspects suspects,
                                  const Reading &reading);

} // namespace cuvet::lint
