// Many small entries that are kept as one entry of a store, since a file for each would cost more
// than making them again.
//
// An entry stays while runs use it, and for a few rewritings of the shelf after that. Of two runs
// that save a shelf at the same time, one loses what it added.
#pragma once

#include "tool/cache/store.h"

#include "llvm/ADT/MapVector.h"

namespace cuvet::cache {

class Shelf {
public:
  Shelf(const Store &store, std::string key);

  std::optional<Blob> find(std::uint64_t name);
  Blob add(std::uint64_t name, std::string bytes);
  /// Writes it, if it has changed.
  void save() const;

private:
  struct Entry {
    Blob blob;
    std::uint64_t idleRuns = 0;
  };

  const Store &store;
  std::string key;
  llvm::MapVector<std::uint64_t, Entry> entries;
  bool changed = false;
};

} // namespace cuvet::cache
