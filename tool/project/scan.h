// What can be told of a source file from its words alone, with no preprocessor.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cuvet::project {

/// A hash of an identifier.
using Word = std::uint64_t;
Word firstWordOf(llvm::StringRef text);

/// The switch of a file that includes CUDA's own header only when nvcc compiles it.
constexpr llvm::StringLiteral kNvccSwitch = "__CUDACC__";

struct Include {
  std::string name;
  bool angled = false;
};

struct Scan {
  /// Whatever #if they are under.
  std::vector<Include> includes;
  /// Outside comments and string literals, sorted.
  std::vector<Word> words;
  /// Those that it defines.
  std::vector<Word> macros;
  /// Those that its #if and #ifdef lines ask about.
  std::vector<Word> tested;
  /// The macros, named like USE_CUDA, that must be defined for it to include CUDA's own header.
  std::vector<std::string> switches;
  /// Whether it names CUDA's headers, calls or keywords.
  bool usesCuda = false;
  /// Whether it has a macro name a header.
  bool hasUnknownInclude = false;
  bool hasDeviceCode = false;
  bool hasMain = false;
};

Scan scanText(llvm::StringRef text);

} // namespace cuvet::project
