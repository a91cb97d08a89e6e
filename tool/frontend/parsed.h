// What parsing a unit comes to, as workers send it and as the cache keeps it.
//
// An entry's key is the unit's flags, its own text and the version of the frontend; the entry holds
// the rest of its inputs. The project's folder, its build folder and cuvet's own may all move.
#pragma once

#include "tool/cache/inputs.h"
#include "tool/cache/store.h"
#include "tool/frontend/templates.h"
#include "tool/project/project.h"

#include <optional>
#include <string>
#include <vector>

namespace cuvet::frontend {

struct Parsed {
  /// The first error that may have cost part of the user's code.
  std::string cause;
  /// The files read, apart from library headers.
  std::vector<std::string> userFiles;
  /// Those that other files can share with it, as reach.h has them.
  std::vector<std::string> names;
  /// As `ir::pack` gives them.
  std::vector<cache::Blob> modules;
  std::vector<Template> templates;

  std::string encode() const;
  static std::optional<Parsed> decode(const cache::Blob &blob);
};

/// Changes with every source and library that decides what a parse gives, and with the environment
/// variables that Clang heeds.
std::string frontendVersion();

/// Changes with whatever in a unit's flags decides what a parse gives.
std::string describeFlags(const project::Unit &unit,
                          const cache::Relocation &relocation = {{}, {}});

class ParsedCache {
public:
  /// `mode` names the options that decide what a parse gives.
  ParsedCache(const cache::Store &store, cache::InputChecker &checker, std::string buildDir,
              const std::string &mode);

  std::optional<Parsed> find(const project::Unit &unit) const;
  bool keep(const project::Unit &unit, const Parsed &parsed, const cache::Inputs &inputs) const;

private:
  std::vector<std::string> foldersOf(const project::Unit &unit) const;
  std::string keyOf(const project::Unit &unit, llvm::ArrayRef<std::string> folders) const;

  const cache::Store &store;
  cache::InputChecker &checker;
  std::string buildDir;
  std::string resources;
  std::string version;
};

} // namespace cuvet::frontend
