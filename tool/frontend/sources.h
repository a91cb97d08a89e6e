// The files as Clang sees them: unsaved buffers over the disk, with the two slips of punctuation
// that nvcc forgives put right. Only blanks and launch brackets change, so every line and column
// stays true.
#pragma once

#include "tool/project/project.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <string>

namespace cuvet::frontend {

/// A header that exists only here, and defines the unit's device macros.
constexpr llvm::StringLiteral kDeviceMacrosFile = "/cuvet/device_macros.h";

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
makeFileSystem(const project::Unit &unit, const std::map<std::string, std::string> &buffers);

} // namespace cuvet::frontend
