// Tells whether a branch changes the build, and which macros that may bear on.
//
// What an earlier build did could be learned only by running it, so this judges by text. Any change
// counts, except in comments and in the names of new and deleted sources.
#pragma once

#include "tool/lint/history.h"

#include "llvm/ADT/StringSet.h"

namespace cuvet::lint {

struct BuildChange {
  /// One of the changed files.
  std::string file;
  /// The words of the statements that changed, and of those that use such a word as a variable or
  /// are under a condition that does.
  llvm::StringSet<> words;
  /// The numbers that the statements which are gone gave, as in -DNAME=4.
  llvm::StringMap<std::string> earlierValues;
  /// The files that were there before, but that the build did not use: sources that it now names,
  /// and headers in a folder that it now names, if they can stand in for others.
  std::set<std::string> addedFiles;
};

/// `generated` are the names of the untracked files that the project reads.
std::optional<BuildChange> findBuildChange(const History &history,
                                           const std::set<std::string> &generated);

} // namespace cuvet::lint
