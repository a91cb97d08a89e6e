// Files as they are and as fixes would have them: shown as a patch, or written.
#pragma once

#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace cuvet::fix {

/// Both texts have the same number of lines.
struct Change {
  std::string before;
  std::string after;
};

/// By absolute path, with no links in it.
using Changes = std::map<std::string, Change>;

/// A unified diff for `patch -p1`, in the current folder.
std::string writePatch(const Changes &changes);

/// Replaces each file at once, with its mode and owner kept. Changes none unless all of them can be
/// written and are still as they were.
llvm::Error writeFiles(const Changes &changes);

} // namespace cuvet::fix
