// cuvet.toml: the one settings file of both halves.
//
// Users keep these files for years, so a key or a check's name, once released, keeps its meaning.
#pragma once

#include "checks/facts.h"
#include "checks/finding.h"

#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace cuvet {

/// An allocator of the project's own, whose source cuvet cannot see. Arguments count from 0 here
/// (from 1 in the file), and a method's object is not one of them.
struct Allocator {
  std::string function;        ///< Qualified, without template arguments.
  Space space = Space::Device; ///< Device, Pinned, Managed or Heap.
  std::optional<size_t> out;   ///< The argument that receives the pointer; else it is returned.
  std::optional<size_t> size;  ///< The argument that is the size in bytes.
  std::string deallocator;     ///< Empty where nothing has to free it, as with an arena.
  size_t freed = 0;            ///< The deallocator's argument that is the pointer.
};

/// Hides the findings that meet all of its conditions. An empty list is no condition.
struct Suppression {
  std::set<Check> checks;
  std::vector<std::string> files;
  std::vector<std::string> functions;
};

struct Settings {
  std::string file; ///< Absolute; empty where there is none.
  std::set<Check> off;
  std::vector<std::string> excluded;
  std::vector<Suppression> suppressions;
  std::vector<Allocator> allocators;
  std::string baseline; ///< Absolute; empty where there is none.

  /// Turns off all checks but `only`, unless that is empty, and then those in `ignored`.
  void select(const std::set<Check> &only, const std::set<Check> &ignored);
  bool excludes(const std::string &path) const;
  /// Whether the finding's check is off, its file is excluded, or a suppression matches it.
  bool hides(const Finding &finding) const;
};

/// The checks that names such as "leak" or "unchecked-*" stand for, or a message for the user.
std::variant<std::set<Check>, std::string> findChecks(std::span<const std::string> names);

/// The nearest cuvet.toml in `folder` or above it, or else nothing.
std::string findSettings(const std::string &folder);

/// The settings in `file`, or a message for the user. An empty name gives the defaults.
std::variant<Settings, std::string> readSettings(const std::string &file);

} // namespace cuvet
