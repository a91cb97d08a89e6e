// What the parsed program says of the functions that a piece of text calls.
#pragma once

#include "checks/finding.h"
#include "tool/ir/module.h"

#include "llvm/ADT/StringMap.h"

namespace cuvet::fix {

/// Refers to its modules, of which only the heads need be unpacked.
class Callees {
public:
  explicit Callees(std::span<const ir::Module *const> modules) : modules(modules) {}

  /// Whether the program calls a library's function of this unqualified name.
  bool callsLibrary(llvm::StringRef name) const;
  /// Whether there are functions of this unqualified name, and none takes a class, or a pointer by
  /// reference.
  bool takesPointersByValue(llvm::StringRef name);
  /// Whether the delete-expression that starts at `place` runs a destructor.
  bool runsDestructor(const Location &place) const;

private:
  std::span<const ir::Module *const> modules;
  llvm::StringMap<bool> byValue;
};

} // namespace cuvet::fix
