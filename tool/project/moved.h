// Notices that a tree was copied or moved with its compilation database, whose absolute paths then
// lead to the old tree, and redirects them to the tree that the user means.
#pragma once

#include "tool/project/database.h"
#include "tool/project/flags.h"

namespace cuvet::project {

class Move {
public:
  /// The move that brought the request's database, with these entries, to where it is. Fails where
  /// it cannot be told which of two trees is meant.
  static llvm::Expected<Move> find(const Request &request, llvm::ArrayRef<Entry> entries);

  /// Empty if nothing has moved.
  const std::string &origin() const { return from; }

  void apply(Entry &entry) const;
  void apply(Flags &flags) const;

private:
  /// From the folder to which `home` corresponds, if any source of `entries` is found in it.
  static std::optional<Move> into(const std::string &home, llvm::ArrayRef<Entry> entries);
  void redirect(std::string &path) const;

  /// The old folder and the new.
  std::string from;
  std::string to;
  /// How many of the entries asked about are in the new one, and how many are not.
  size_t found = 0;
  size_t missing = 0;
};

} // namespace cuvet::project
