// The files as Clang sees them: unsaved buffers over the disk, with the two slips of punctuation
// that nvcc forgives put right. Only blanks and launch brackets change, so every line and column
// stays true.
#pragma once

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
};

/// Where Clang finds those.
constexpr llvm::StringLiteral kPrecompiledPreludeFile = "/cuvet/prelude.pch";
constexpr llvm::StringLiteral kDeviceMacrosFile = "/cuvet/device_macros.h";

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> makeFileSystem(const project::Unit &unit,
                                                               const Sources &sources);

} // namespace cuvet::frontend
