// Finds and reads compile_commands.json.
#pragma once

#include "tool/project/project.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cuvet::project {

struct Entry {
  /// Both are absolute.
  std::string file;
  std::string directory;
  std::vector<std::string> command;
};

/// The database that -p names; else one in ./ or build/ of a folder to check, or of the current
/// folder; else an empty string.
std::string findDatabase(const Request &request);

/// The same, named as the user would name it: no link is resolved.
std::string locateDatabase(const Request &request);

/// The entries in the order written. An error names the file and the place in it.
llvm::Expected<std::vector<Entry>> readDatabase(llvm::StringRef path);

} // namespace cuvet::project
