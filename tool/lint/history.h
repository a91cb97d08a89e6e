// How a checkout's files, and those of its submodules, differ from an earlier commit.
//
// Files are compared by their bytes, whatever their names and whatever the index believes of them.
#pragma once

#include "tool/lint/git.h"

#include "llvm/ADT/StringMap.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace cuvet::lint {

/// Whether it is named like a source or a header.
bool isSource(llvm::StringRef file);

class History {
public:
  /// Compares the checkout at `root` with where its HEAD branched from `revision`.
  static llvm::Expected<History> read(const std::string &root, const std::string &revision);

  /// Compares the submodules that hold `path` too, and says whether that changed `texts`.
  bool include(llvm::StringRef path);

  enum class State : std::uint8_t {
    Known,     ///< It was as it is, or as in `texts`.
    Untracked, ///< Git has no record of it: it is generated, ignored or outside the checkout.
    Lost,      ///< It may have changed, and the clone lacks what it was.
  };
  State stateOf(const std::string &file) const;

  /// The files of the earlier commit, apart from large ones that are not named like sources.
  std::vector<std::string> files() const;
  bool had(llvm::StringRef file) const { return blobs.contains(file); }

  std::string root;
  /// The earlier text of each file that differs, by absolute path. A new one had none. Binary files
  /// are left out.
  std::map<std::string, std::string> texts;

private:
  struct Blob {
    std::string hash;
    bool compared = false;
  };

  llvm::Error compare(const Git &git, const std::string &commit);
  void readTexts(const Git &git, const std::string &commit, std::vector<std::string> changed);

  llvm::StringMap<Blob> blobs;
  /// The earlier commit of each submodule that has not been compared yet.
  std::map<std::string, std::string> submodules;
  /// Files and folders.
  std::set<std::string> lost;
};

} // namespace cuvet::lint
