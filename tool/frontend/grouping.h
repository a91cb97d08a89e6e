// Decides which library headers are worth precompiling together, and for which files.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace cuvet::frontend {

struct LibraryHeader {
  /// As an #include spells it.
  std::string name;
  /// A rough measure of the time that it takes to parse. A standard C++ header has 1.
  unsigned weight = 0;
};

/// The weight of the door to a whole library, such as Thrust.
constexpr unsigned kHeavy = 40;

struct Group {
  /// Each member includes all of these.
  std::vector<std::string> headers;
  /// Indexes into the files given.
  std::vector<size_t> members;
};

/// Puts each file, given by the headers that it includes, in at most one group. The sets of headers
/// that are `ready` cost nothing. A new set has to save more than it costs, unless `forLater`.
std::vector<Group> groupByHeaders(llvm::ArrayRef<std::vector<LibraryHeader>> files,
                                  llvm::ArrayRef<std::vector<std::string>> ready, bool forLater);

} // namespace cuvet::frontend
