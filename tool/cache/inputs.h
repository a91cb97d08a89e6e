// All that a parse learned from the file system, so that a later run can tell whether it would
// learn the same.
//
// That is the content of each file read, but also each file that was looked for in vain, since a
// new header may hide the one that was found. Timestamps play no part.
#pragma once

#include "tool/cache/relocation.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <string>

namespace cuvet::cache {

using FileSystem = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

class Inputs {
public:
  /// A view of `files` that notes here whatever it is asked. It must not outlive this.
  FileSystem watch(FileSystem files);

  /// Adds what another `encode` gave.
  void merge(llvm::StringRef encoded);
  std::string encode() const;

private:
  /// By question: a letter for its kind, then an absolute path.
  llvm::StringMap<std::string> answers;
};

/// Asks each question once, so it sees the files as they were when it first looked.
class InputChecker {
public:
  explicit InputChecker(FileSystem files) : files(std::move(files)) {}

  bool unchanged(llvm::StringRef encoded, const Relocation &relocation);

  /// Stands for the file's content.
  llvm::StringRef digestOf(llvm::StringRef path);

private:
  llvm::StringRef answer(llvm::StringRef question);

  FileSystem files;
  llvm::StringMap<std::string> answers;
};

} // namespace cuvet::cache
