// The findings that a project already knows of, so that only new ones fail it.
//
// Projects commit this file. Every later release has to read version 1 as it is described in
// docs/ci.md, and has to skip the keys and the checks that it does not know.
#pragma once

#include "checks/identity.h"

#include "llvm/Support/Error.h"

#include <set>

namespace cuvet::lint {

struct Baseline {
  /// What the entries' files are relative to.
  std::string folder;
  std::multiset<Identity> entries;

  static llvm::Expected<Baseline> read(const std::string &file);
  /// Replaces `file` at once.
  llvm::Error write(const std::string &file) const;

  void add(const std::vector<Finding> &findings, Sources &sources);
  /// Removes at most one finding for each entry, and says how many that was. An entry still matches
  /// after its function was renamed, or its file.
  size_t subtractFrom(std::vector<Finding> &findings, Sources &sources) const;
};

} // namespace cuvet::lint
