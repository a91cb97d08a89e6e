// The IR of the units that have been parsed, and which of them call each other.
//
// An entry is fresh while every file that its parse read still has the same stamp.
#pragma once

#include "tool/frontend/frontend.h"

#include "llvm/ADT/StringMap.h"

#include <set>

namespace cuvet::lsp {

/// Tells one version of a file from another, as of one moment.
class Snapshot {
public:
  /// `texts` are the editor's, by real path.
  explicit Snapshot(const std::map<std::string, std::string> &texts);

  /// The texts that differ from the disk's.
  const std::map<std::string, std::string> &buffers() const { return unsaved; }
  uint64_t stampOf(const std::string &file);

private:
  std::map<std::string, std::string> unsaved;
  llvm::StringMap<uint64_t> stamps;
};

/// With every link resolved, as findings name it.
std::string realPath(const std::string &file);

/// A result as it crosses from a task to the server.
std::string encode(const frontend::Result &result);
std::optional<frontend::Result> decode(llvm::StringRef bytes);

class Index {
public:
  /// `snapshot` is the one that was parsed.
  void add(frontend::Result result, Snapshot &snapshot);

  /// Null unless the unit has an entry that is fresh.
  const frontend::Result *find(const std::string &unit, Snapshot &snapshot) const;
  bool has(const std::string &unit) const { return entries.contains(unit); }
  /// Whether the unit's last parse read `file`.
  bool reads(const std::string &unit, const std::string &file) const;

  /// `seeds`, then those of `candidates` that they are linked to by a function or a variable,
  /// nearest first, until the IR of those has more than `budget` instructions. Only fresh units.
  std::vector<std::string> linkedTo(const std::set<std::string> &seeds,
                                    const std::set<std::string> &candidates, size_t budget,
                                    Snapshot &snapshot) const;

private:
  struct Entry {
    frontend::Result result;
    std::map<std::string, uint64_t> stamps;
    std::set<uint64_t> defines;
    std::set<uint64_t> needs;
    size_t instructions = 0;
  };

  std::map<std::string, Entry> entries;
};

} // namespace cuvet::lsp
