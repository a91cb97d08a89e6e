// A folder of entries by key, which any number of processes may use at once.
//
// An entry appears whole or not at all, and only its owner can read it. One that is damaged, or
// that another user wrote, is a miss. Deleting any of them at any time is safe.
#pragma once

#include "tool/cache/bytes.h"

#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string>

namespace cuvet::cache {

class Store {
public:
  /// Holds nothing and keeps nothing.
  Store() = default;

  /// Creates `folder` if need be. Fails unless entries can be written there.
  static llvm::Expected<Store> open(const std::string &folder, std::uint64_t maxBytes);

  /// cuvet/ in XDG_CACHE_HOME or ~/.cache.
  static std::string defaultFolder();

  explicit operator bool() const { return !folder.empty(); }

  /// A quick guess at whether `get` would give anything.
  bool has(llvm::StringRef key) const;
  /// The bytes outlive the entry's removal.
  std::optional<Blob> get(llvm::StringRef key) const;
  /// Says whether the entry was written; a full disk only costs time.
  bool put(llvm::StringRef key, llvm::StringRef bytes) const;

  /// Removes the entries that were used longest ago, until the rest fit.
  void prune() const;

private:
  std::string pathOf(llvm::StringRef key) const;

  std::string folder;
  std::uint64_t maxBytes = 0;
};

} // namespace cuvet::cache
