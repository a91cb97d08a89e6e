// Learns from a project's own code what it checks statuses with.
#pragma once

#include "tool/fix/code.h"
#include "tool/fix/outline.h"

#include "llvm/ADT/StringSet.h"

namespace cuvet::fix {

/// The prefix that the calls with one type of status share: "cuda", "cu", "cublas". Empty for a
/// name that is not shaped like such a call.
llvm::StringRef familyOf(llvm::StringRef call);

/// Keeps references to both of its arguments.
class CheckMacros {
public:
  CheckMacros(Codes &codes, const Outline &outline) : codes(codes), outline(outline) {}

  /// The macros and functions that wrap the calls of `family`, the most used first: those of
  /// `file`, or else those of the project that `file` can see.
  const std::vector<std::string> &find(const std::string &file, llvm::StringRef family);

private:
  using Votes = std::map<std::string, size_t>;

  const Votes &votesOf(const std::string &file, llvm::StringRef family);
  bool expectsFailure(llvm::StringRef name);
  bool isVisible(llvm::StringRef name, const std::string &file);

  Codes &codes;
  const Outline &outline;
  std::map<std::pair<std::string, std::string>, Votes> votes;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> found;
  /// The macros that may expect a failure, by any of their definitions.
  std::optional<llvm::StringSet<>> negative;
};

} // namespace cuvet::fix
