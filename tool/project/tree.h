// Guesses from a source tree's text what its build would have said: which folders to search for
// includes, and which files use CUDA.
//
// The scan ignores #if and macros, so it sees more includes than a compiler does, never fewer
// unless a macro names them.
#pragma once

#include "tool/project/flags.h"
#include "tool/project/scan.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <optional>
#include <string>
#include <vector>

namespace cuvet::project {

/// What a file and all that it includes of the tree amount to.
struct Survey {
  /// The folders to add for its includes to be found.
  std::vector<IncludeDir> includeDirs;
  std::vector<std::string> included;
  /// Macros such as USE_CUDA, which none of them defines, and without which they leave out CUDA's
  /// own header.
  std::vector<std::string> switches;
  /// Whether any of them names CUDA's headers, calls or keywords.
  bool usesCuda = false;
  /// Whether any of them has a macro name a header.
  bool hasUnknownInclude = false;
  /// These two are about the file's own text.
  bool hasDeviceCode = false;
  bool hasMain = false;
};

class Tree {
public:
  /// Includes are looked for below `root`, unless one of `libraryDirs` has them or
  /// `root` is empty.
  Tree(std::string root, std::vector<std::string> libraryDirs)
      : root(std::move(root)), libraryDirs(std::move(libraryDirs)) {}

  /// Takes `text` in place of what is on disk.
  void setText(const std::string &file, llvm::StringRef text) { scans[file] = scanText(text); }

  /// `known` are the include folders that the file has anyway.
  Survey survey(const std::string &file, llvm::ArrayRef<IncludeDir> known);
  /// For a file whose flags are known. Its libraries' headers are left out.
  Survey survey(const Unit &unit);

  /// Those of a file's own text, sorted.
  llvm::ArrayRef<Word> wordsOf(const std::string &file) { return scan(file).words; }

private:
  /// `reached` starts as the file, then the headers that are forced on it.
  Survey follow(std::vector<std::string> reached, llvm::ArrayRef<IncludeDir> known);
  const Scan &scan(const std::string &file);
  /// The folder nearest to `file` from which `name` is found.
  std::optional<std::string> nearestFolderWith(llvm::StringRef name, llvm::StringRef file);
  std::optional<std::string> resolve(const Include &include, llvm::StringRef from,
                                     llvm::StringRef file, std::vector<IncludeDir> &dirs);

  std::string root;
  std::vector<std::string> libraryDirs;
  llvm::StringMap<Scan> scans;
  /// Listed only once an include is missing.
  std::optional<llvm::StringMap<std::vector<std::string>>> filesByName;
};

/// The folder that holds the whole project of `path`: its repository, else the current folder if
/// `path` is in it, else the folder that `path` is or is in.
std::string rootOf(const std::string &path);

} // namespace cuvet::project
