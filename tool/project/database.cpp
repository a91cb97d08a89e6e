#include "tool/project/database.h"

#include "tool/project/files.h"
#include "tool/project/flags.h"
#include "tool/project/json.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuvet::project {
namespace fs = llvm::sys::fs;
constexpr llvm::StringLiteral kDatabaseName = "compile_commands.json";

// Found by llvm::json through its argument's namespace.
static bool fromJSON(const llvm::json::Value &value, Entry &entry, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  if (!object || !object.map("file", entry.file) || !object.map("directory", entry.directory) ||
      !object.mapOptional("arguments", entry.command))
    return false;
  if (!entry.command.empty())
    return true;
  std::string command;
  if (!object.map("command", command))
    return false;
  entry.command = splitCommand(command);
  return true;
}

std::string locateDatabase(const Request &request) {
  if (!request.buildDir.empty())
    return fs::is_directory(request.buildDir) ? join(request.buildDir, kDatabaseName)
                                              : request.buildDir;
  std::vector<std::string> folders = request.paths;
  folders.emplace_back(".");
  for (const std::string &folder : folders)
    for (const std::string &place : {folder, join(folder, "build")})
      if (const std::string file = join(place, kDatabaseName); fs::exists(file))
        return file;
  return "";
}

std::string findDatabase(const Request &request) {
  const std::string file = locateDatabase(request);
  return file.empty() ? "" : absolute(file);
}

llvm::Expected<std::vector<Entry>> readDatabase(llvm::StringRef path) {
  auto json = readJson(path.str());
  if (!json)
    return json.takeError();
  std::vector<Entry> entries;
  if (llvm::json::Path::Root root("entries"); !fromJSON(*json, entries, root))
    return llvm::createStringError(
        "'" + path + "' is not a compilation database: " + llvm::toString(root.getError()));
  for (Entry &entry : entries) {
    entry.directory = absolute(entry.directory, llvm::sys::path::parent_path(path));
    entry.file = absolute(entry.file, entry.directory);
  }
  return entries;
}

} // namespace cuvet::project
