// Foresees, in milliseconds, which headers a file includes, by preprocessing it as if the libraries
// were all empty. It errs where an #if depends on a library's macro, which can only cost time.
#pragma once

#include "tool/frontend/grouping.h"
#include "tool/frontend/openings.h"
#include "tool/frontend/sources.h"

namespace cuvet::frontend {

struct Probe {
  /// In the order of their first #include.
  std::vector<LibraryHeader> headers;
  std::vector<Opening> openings;
  bool differsOnDevice = false;

  std::string encode() const;
  static Probe decode(llvm::StringRef bytes);
};

Probe probe(project::Unit unit, const Sources &sources);

} // namespace cuvet::frontend
