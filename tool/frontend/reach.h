// Tells which of a database's C and C++ files can have to do with CUDA, without parsing them.
//
// A file does if its text, or that of a header it includes, names CUDA, or a function or variable
// that such a file declares. Whatever is left shares no name with those, so it can neither call
// them nor be called by them.
#pragma once

#include "tool/ir/module.h"
#include "tool/project/tree.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace cuvet::frontend {

/// The functions and variables by which other files may be linked with `module`.
std::vector<std::string> sharedNames(const ir::Module &module);

class Reach {
public:
  /// Files that have a buffer are not judged by their text on disk.
  explicit Reach(const std::map<std::string, std::string> &buffers) : buffers(buffers) {}

  /// Adds to the names that count.
  void add(llvm::StringRef qualifiedName);

  bool includes(const project::Unit &unit);

private:
  using Name = llvm::SmallVector<project::Word, 2>;

  /// The last parts of names that a file's own text has.
  llvm::ArrayRef<project::Word> hitsIn(const std::string &file);

  const std::map<std::string, std::string> &buffers;
  project::Tree tree{"", {}};
  llvm::StringMap<project::Survey> surveys;
  llvm::StringSet<> added;
  /// The scopes of each name, by its last part.
  llvm::DenseMap<project::Word, std::vector<Name>> scopes;
  llvm::StringMap<std::vector<project::Word>> hits;
};

} // namespace cuvet::frontend
