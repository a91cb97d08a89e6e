// Headers, precompiled once for all the files that read them alike.
//
// Layers form chains. For CUDA the first is the prelude; each of the next adds a few library
// headers that its users all include, and the last may hold the user's own headers that they all
// open with. A layer never holds a header that a user of it would not have read anyway. Clang would
// accept it under a macro or an include folder that should have changed it; `fits` and
// layer_guard.h do not.
#pragma once

#include "tool/cache/store.h"
#include "tool/frontend/user_files.h"
#include "tool/project/project.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <optional>
#include <string>
#include <vector>

namespace cuvet::frontend {

/// What stands for a name in `Layer::identifiers`.
std::uint32_t hashOfName(llvm::StringRef name);

struct Layer {
  /// Owns the bytes that the members refer to.
  cache::Blob blob;
  /// Empty if the headers have errors, which each file's own parse will then report.
  llvm::StringRef precompiled;
  /// The text that was precompiled, and the headers that it names.
  llvm::StringRef source;
  std::vector<std::string> headers;
  /// Every identifier that it holds or asks about, sorted. Those that a function-like macro would
  /// change are there a second time, with "(" appended.
  std::vector<std::uint32_t> identifiers;
  /// Every header name that it looks up, sorted.
  std::vector<std::string> lookups;
  /// As `cache::Inputs` encodes them.
  llvm::StringRef inputs;
  /// As errors.h has it.
  llvm::StringRef libraryError;

  /// Whether it holds the user's code. It is then made with all of a unit's flags, for one pass,
  /// and `headers` are the includes of an `Opening`.
  bool isUsers = false;
  UserFiles files;
  /// The name and path of each header of the layers below that it includes.
  std::vector<std::string> libraryNames;
  std::vector<std::string> libraryPaths;
  /// Clang's ids for what user_code.h finds in it.
  std::vector<std::uint64_t> declarations;

  std::string encode() const;
  static std::optional<Layer> decode(cache::Blob blob);

  bool mentions(llvm::StringRef name) const;
  /// Whether the macros and include folders that `baseOf` drops from `unit` leave it unchanged.
  bool fits(const project::Unit &unit, llvm::vfs::FileSystem &files) const;
};

/// Names the layer that has these headers, for the user.
std::string describeLayer(llvm::ArrayRef<std::string> headers, bool isUsers);

using Chain = std::vector<const Layer *>;

/// The language and arguments under which a unit's layers are precompiled: those that usually
/// matter to libraries.
project::Unit baseOf(const project::Unit &unit);

/// The unit to parse on top of a layer, which may have redefined the macros that it was given.
project::Unit afterLayer(project::Unit unit, const Layer &layer);

} // namespace cuvet::frontend
