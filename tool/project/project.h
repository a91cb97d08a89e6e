// Turns what the user typed into the files to parse, each with its Clang arguments.
//
// Loading only reads files: no compiler, script or plugin that a project names is ever run.
#pragma once

#include "llvm/Support/Error.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace cuvet::project {

struct Request {
  /// Files and folders. With none: all of the database, or else the current folder.
  std::vector<std::string> paths;
  /// A compile_commands.json or its folder. If empty, one is looked for.
  std::string buildDir;
  /// Added to every file's own flags, in nvcc's or gcc's spelling.
  std::vector<std::string> extraFlags;
  /// An editor's texts of files that are not on disk, by absolute path.
  std::map<std::string, std::string> unsaved;
};

enum class Language : std::uint8_t { C, Cxx, Cuda };

struct Unit {
  /// Absolute, like every path in `arguments`.
  std::string file;
  std::string directory;
  Language language = Language::Cuda;
  /// For Clang's driver, without the file and its language. They only affect parsing.
  std::vector<std::string> arguments;
  /// What nvcc defines besides when it compiles for the device, as NAME=VALUE.
  std::vector<std::string> deviceMacros;
  /// Why `arguments` are incomplete, if they are.
  std::string problem;
};

/// A file that is parsed by itself only if no other parse has read it.
struct Header {
  Unit unit;
  /// The headers that seem to include this one, by index. They get the first turn.
  std::vector<size_t> includers;
};

struct Project {
  /// Sorted by file, and no file is there twice.
  std::vector<Unit> units;
  std::vector<Header> headers;
  /// The compile_commands.json that was read, if any.
  std::string database;
  /// The folder that it was written for, if its paths were redirected to a copy of that.
  std::string movedFrom;
  /// C and C++ sources under the paths that are left out because they do not use CUDA.
  size_t withoutCuda = 0;
  /// CUDA sources under the paths that are left out because the database's build does not use them.
  std::vector<std::string> notInDatabase;

  /// The units are numbered first, and then the headers.
  const Unit &unitAt(size_t index) const {
    return index < units.size() ? units[index] : headers[index - units.size()].unit;
  }
};

/// Fails, with a message for the user, unless there is something to parse and a toolkit for it.
llvm::Expected<Project> load(const Request &request);

} // namespace cuvet::project
