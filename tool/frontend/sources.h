// The files as Clang sees them: unsaved buffers over the disk, with the two slips of punctuation
// that nvcc forgives put right. Only blanks and launch brackets change, so every line and column
// stays true.
#pragma once

#include "tool/cache/inputs.h"
#include "tool/project/project.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <vector>

namespace cuvet::frontend {

/// What a parse reads besides the disk. It only refers to its texts.
struct Sources {
  /// By absolute path.
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> buffers;
  /// Stands in for the prelude's text, unless empty.
  llvm::StringRef precompiledPrelude;
  /// Whether the unit's device macros follow the prelude.
  bool devicePass = false;
  /// Is told of all that is asked of the disk and the buffers, unless null.
  cache::Inputs *inputs = nullptr;
};

/// Where Clang finds those.
constexpr llvm::StringLiteral kPrecompiledPreludeFile = "/cuvet/prelude.pch";
constexpr llvm::StringLiteral kPrecompiledSourceFile = "/cuvet/empty.cu";
constexpr llvm::StringLiteral kDeviceMacrosFile = "/cuvet/device_macros.h";

/// The buffers over the disk, as they are.
cache::FileSystem plainFiles(const Sources &sources);

cache::FileSystem makeFileSystem(const project::Unit &unit, const Sources &sources);

} // namespace cuvet::frontend
