// Rewrites the paths in what was made in one place, for use in another.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cuvet::cache {

class Relocation {
public:
  /// Each folder of `from` has become the one at the same index in `to`.
  Relocation(llvm::ArrayRef<std::string> from, llvm::ArrayRef<std::string> to);

  /// Puts a name that is the same everywhere in the place of each of `folders`.
  static Relocation hiding(llvm::ArrayRef<std::string> folders);

  bool movesAnything() const { return moves; }

  /// `text` may be a path, or hold paths among other things, as "-I/src" and "f@/src/a.cu" do.
  std::string operator()(llvm::StringRef text) const;

private:
  /// A folder comes before those that it lies in.
  std::vector<std::pair<std::string, std::string>> folders;
  bool moves = false;
};

} // namespace cuvet::cache
