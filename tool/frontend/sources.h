// The files as Clang sees them: unsaved buffers over the disk, with nvcc's spaced launch brackets
// closed up. Every byte keeps its line, and all but those brackets keep their column.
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
