// Parses a project's files into IR, each in a process of its own, so that a file which crashes or
// hangs Clang costs only itself.
//
// The workers are forked: call this while the process has one thread and no other children.
#pragma once

#include "tool/cache/store.h"
#include "tool/frontend/templates.h"
#include "tool/frontend/workers.h"
#include "tool/ir/module.h"
#include "tool/project/project.h"

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace cuvet::frontend {

enum class Coverage : std::uint8_t { Whole, Partial, Failed };

struct Result {
  /// Orders results the same way on every run, whatever order they arrive in. It has gaps.
  size_t index = 0;
  std::string file;
  Coverage coverage = Coverage::Failed;
  /// Unless whole: one line that says why, with file and line where there is one.
  std::string cause;
  /// The host pass, then the device pass if the user's code reads differently there. Only
  /// their heads are unpacked.
  ir::Modules modules;
  /// The files read, apart from library headers.
  std::vector<std::string> userFiles;
  /// Those that use CUDA, with or without an instance.
  std::vector<Template> templates;
  /// Whether it came from the cache.
  bool reused = false;
};

struct Options {
  Limits limits;
  /// Skips library code and shares precompiled headers. Results are the same without.
  bool shortcuts = true;
  /// Gives no result for the C and C++ files of a database that have nothing to do with CUDA, nor
  /// with the functions that are named here.
  std::optional<std::vector<std::string>> onlyLinkedTo;
  cache::Store cache;
  /// Texts that stand in for files, by absolute path, as an editor's unsaved buffers do.
  std::map<std::string, std::string> buffers;
  /// Set while a file is being typed. All its library headers are then precompiled at once, and
  /// stay in use when it has errors.
  bool editing = false;
  /// Prints a line on stderr for each parse: its time and memory, and which headers came
  /// precompiled.
  bool trace = false;
  Guesses guesses = Guesses::None;
  /// Called after each file. The total grows when headers turn out to need a parse of their own.
  std::function<void(size_t done, size_t total, const std::string &file)> progress;
};

/// Parses the units, then the headers that no parse has read, and hands over each result,
/// unless `deliver` is null.
void parseAll(const project::Project &project, const Options &options,
              const std::function<void(Result)> &deliver);

} // namespace cuvet::frontend
