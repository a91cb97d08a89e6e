// What fixes need to know of a program's IR.
#pragma once

#include "checks/finding.h"
#include "tool/ir/module.h"

#include <map>
#include <set>

namespace cuvet::fix {

/// A by-value parameter that could be made a reference.
struct Parameter {
  std::string function; ///< Without its qualifiers.
  std::string name;
  bool external = false;
  bool pointsToPointer = false;
  /// Where each declaration has its name. One that cannot be edited has no file.
  std::set<Location> declarators;
};

struct Outline {
  explicit Outline(std::span<const ir::Module *const> modules);

  /// By the place where the function's definition declares them.
  std::map<Location, Parameter> parameters;
  /// The user's files that were parsed.
  std::set<std::string> files;
  /// Those of each unit.
  std::vector<std::set<std::string>> units;
  /// The functions whose bodies have errors.
  size_t damaged = 0;
};

} // namespace cuvet::fix
