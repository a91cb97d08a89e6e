// Reads nvcc, gcc and clang command lines.
//
// Only flags that are known to affect parsing are kept. That is what makes a command from an
// untrusted tree safe: a plugin, an output file or a compiler to run has no way through.
#pragma once

#include "tool/project/project.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace cuvet::project {

struct IncludeDir {
  /// -I, -iquote, -isystem or -idirafter.
  std::string option;
  std::string path;
};

/// What a command says about parsing. Paths are absolute, or as written for forced includes that
/// are not in the command's folder.
struct Flags {
  /// The path of nvcc, or its bare name; empty for other compilers.
  std::string nvcc;
  std::string cudaPath;
  /// Set by -x, or by a compiler that reads C files as C++.
  std::optional<Language> language;
  std::string standard;
  std::vector<IncludeDir> includeDirs;
  std::vector<std::string> forcedIncludes;
  /// -D, -U and language options, in order and in Clang's spelling.
  std::vector<std::string> options;
  /// As in "sm_90a", without the "sm_".
  std::vector<std::string> architectures;
  /// What nvcc defines on account of its own flags, as NAME=VALUE.
  std::vector<std::string> nvccMacros;
  /// Response files that could not be read, for which the flags are incomplete.
  std::vector<std::string> problems;
};

/// Splits a command or a response file at spaces, minding quotes and backslashes. Nothing is
/// expanded.
std::vector<std::string> splitCommand(llvm::StringRef command);

/// Reads a whole command, which starts with the compiler or a launcher such as ccache.
Flags readCommand(llvm::ArrayRef<std::string> command, llvm::StringRef directory);

/// Adds `arguments` to `flags`, as if they stood at the end of its command.
void addFlags(Flags &flags, llvm::ArrayRef<std::string> arguments, llvm::StringRef directory);

} // namespace cuvet::project
