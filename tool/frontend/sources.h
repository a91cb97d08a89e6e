// The files as Clang sees them: unsaved buffers over the disk, with the few slips of punctuation
// that nvcc forgives put right. Each text keeps its length, so every line and column stays true.
#pragma once

#include "tool/cache/inputs.h"
#include "tool/frontend/layer.h"
#include "tool/frontend/templates.h"
#include "tool/project/project.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <vector>

namespace cuvet::frontend {

/// What a parse reads besides the disk. It only refers to its texts.
struct Sources {
  /// By absolute path.
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> buffers;
  /// Stand in for the prelude's text and for other headers.
  Chain layers;
  /// The text of the layer that is being precompiled on top of those.
  llvm::StringRef nextLayer;
  /// Whether the unit's device macros follow the prelude.
  bool devicePass = false;
  /// As frontend.h says.
  bool editing = false;
  bool trace = false;
  Guesses guesses = Guesses::None;
  /// Is told of all that is asked of the disk and the buffers, unless null.
  cache::Inputs *inputs = nullptr;
};

/// Where Clang finds those.
std::string layerFile(size_t depth);
std::string layerSourceFile(size_t depth);
constexpr llvm::StringLiteral kDeviceMacrosFile = "/cuvet-memory/device_macros.h";

/// The text that defines `macros`, which are given as NAME=VALUE.
std::string defineAll(const std::vector<std::string> &macros);

/// The buffers over the disk, as they are.
cache::FileSystem plainFiles(const Sources &sources);

cache::FileSystem makeFileSystem(const project::Unit &unit, const Sources &sources);

/// Takes away the first layer that does not fit the unit, and those above it.
void dropMisfits(const project::Unit &unit, Sources &sources);

} // namespace cuvet::frontend
