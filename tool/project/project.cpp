#include "tool/project/project.h"

#include "tool/project/database.h"
#include "tool/project/files.h"
#include "tool/project/moved.h"
#include "tool/project/tree.h"
#include "tool/project/unit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

namespace cuvet::project {
namespace {
namespace fs = llvm::sys::fs;

/// A file for which no database has a command.
struct Found {
  Unit unit;
  Survey survey;
  /// Whether the user named the file itself, not a folder above it.
  bool named = false;
};

class Loader {
public:
  explicit Loader(const Request &request) : request(request) {
    addFlags(extra, request.extraFlags, current);
  }

  llvm::Expected<Project> load() && {
    if (!extra.cudaPath.empty() && !toolkits.at(extra.cudaPath))
      return llvm::createStringError("found no CUDA toolkit in '" + extra.cudaPath +
                                     "', which --cuda-path names. " + adviceOnToolkit());
    project.database = findDatabase(request);
    if (!project.database.empty())
      if (auto error = readEntries())
        return error;

    std::vector<std::string> paths = request.paths;
    if (paths.empty() && project.database.empty())
      paths.emplace_back(".");
    if (paths.empty())
      if (auto error = addDatabase())
        return error;
    for (const std::string &path : paths)
      if (auto error = addPath(path))
        return error;

    sortFound();
    for (auto &[file, unit] : units)
      project.units.push_back(std::move(unit));
    if (project.units.empty() && project.headers.empty())
      return llvm::createStringError(
          "found no CUDA source in '" +
          (paths.empty() ? project.database : llvm::join(paths, "', '")) + "'");
    return std::move(project);
  }

private:
  llvm::Error readEntries() {
    if (auto error = readDatabase(project.database).moveInto(entries))
      return error;
    if (auto error = Move::find(request, entries).moveInto(move))
      return error;
    for (Entry &entry : entries)
      move.apply(entry);
    project.movedFrom = move.origin();
    return llvm::Error::success();
  }

  llvm::Error addDatabase() {
    const auto exists = [](const Entry &entry) { return fs::exists(entry.file); };
    const auto present = llvm::find_if(entries, exists);
    if (present == entries.end())
      return llvm::createStringError(
          "'" + project.database + "' " +
          (entries.empty()
               ? "has no entries"
               : "names only files that do not exist, such as '" + entries[0].file + "'") +
          "; configure the build again, or name the folder to check");
    if (auto added = addEntries("/"); !added)
      return added.takeError();
    const std::string root = rootOf(present->file);
    return hasCudaUnit("/") ? llvm::Error::success() : addUnlisted(root, listSources(root).files);
  }

  bool hasCudaUnit(llvm::StringRef folder) const {
    return llvm::any_of(llvm::make_second_range(units), [&](const Unit &unit) {
      return unit.language == Language::Cuda && isUnder(unit.file, folder);
    });
  }

  /// A build may leave some CUDA sources unused. A database that has none at all comes from one
  /// that runs nvcc by rules of its own, as CMake's FindCUDA does.
  llvm::Error addUnlisted(const std::string &folder, std::vector<std::string> files) {
    std::erase_if(files, [&](const std::string &file) {
      return kindOf(file) != FileKind::Cuda || units.contains(file);
    });
    if (!hasCudaUnit(folder))
      return addFound(folder, files);
    llvm::append_range(project.notInDatabase, files);
    return llvm::Error::success();
  }

  llvm::Error addPath(const std::string &given) {
    if (auto error = fs::access(given, fs::AccessMode::Exist);
        error && !request.unsaved.contains(given))
      return llvm::createFileError(given, error);
    const std::string path = absolute(given);
    auto inDatabase = addEntries(path);
    if (!inDatabase)
      return inDatabase.takeError();

    if (!fs::is_directory(path)) {
      if (*inDatabase)
        return llvm::Error::success();
      if (kindOf(path) == FileKind::Other && !extra.language)
        return llvm::createStringError("'" + given + "' is not named like a CUDA, C++ or C file. " +
                                       "If it is one, add '-- -x cu'");
      return addFound(path, {path});
    }
    const Listing listing = listSources(path);
    if (*inDatabase)
      return addUnlisted(path, listing.files);
    // Each is counted as a file that cannot be analysed, and can be excluded like one.
    for (const auto &[folder, error] : listing.unreadableFolders)
      units[folder] = {.file = folder, .problem = "cannot list the folder: " + error.message()};
    return addFound(path, listing.files);
  }

  /// Adds the database's entries at or below `path`, and says whether there are any.
  llvm::Expected<bool> addEntries(llvm::StringRef path) {
    bool any = false;
    for (const Entry &entry : entries) {
      if (!isUnder(entry.file, path))
        continue;
      Flags flags = readCommand(entry.command, entry.directory);
      // Databases also hold assembly, Fortran and link steps.
      if (kindOf(entry.file) == FileKind::Other && flags.language != Language::Cuda)
        continue;
      any = true;
      move.apply(flags);
      addFlags(flags, request.extraFlags, current);
      auto toolkit = toolkitFor(flags, toolkits);
      if (!toolkit)
        return toolkit.takeError();
      // Of a file's several entries the first counts, unless a later one compiles it as CUDA.
      Unit unit = makeUnit(entry.file, entry.directory, flags, *toolkit);
      if (!fs::exists(entry.file) && !request.unsaved.contains(entry.file))
        unit.problem = "it is in the database, but not on disk; configure or build again";
      const auto [slot, isNew] = units.try_emplace(entry.file, unit);
      if (!isNew && slot->second.language != Language::Cuda && unit.language == Language::Cuda)
        slot->second = std::move(unit);
    }
    return any;
  }

  /// Adds those of `files`, which are at or below `path`, that use CUDA or may call what does.
  llvm::Error addFound(const std::string &path, const std::vector<std::string> &files) {
    auto toolkit = toolkitFor(extra, toolkits);
    if (!toolkit)
      return toolkit.takeError();
    std::vector<std::string> libraryDirs = toolkit->includeDirs;
    libraryDirs.insert(libraryDirs.end(),
                       {join(resourceDir(), "include"), join(resourceDir(), "dialect"),
                        "/usr/local/include", "/usr/include"});
    const std::string root = rootOf(path);
    Tree &tree = trees.try_emplace(root, root, libraryDirs).first->second;
    for (const auto &[file, text] : request.unsaved)
      tree.setText(file, text);
    const bool anyCuFile = llvm::is_contained(llvm::map_range(files, kindOf), FileKind::Cuda);

    for (const std::string &file : files) {
      const FileKind kind = kindOf(file);
      Survey survey = tree.survey(file, extra.includeDirs);
      const bool named = file == path;
      survey.usesCuda |= named || kind == FileKind::Cuda || kind == FileKind::CudaHeader;
      if (!survey.usesCuda && isHeader(kind))
        continue;
      Flags flags = extra;
      llvm::append_range(flags.includeDirs, survey.includeDirs);
      // With no .cu file, it can only be these that nvcc is expected to compile.
      const bool expectsNvcc =
          std::erase(survey.switches, kNvccSwitch) != 0 && !anyCuFile && kind == FileKind::Cxx;
      // The user's own -D or -U comes later, and so prevails.
      for (const std::string &macro : survey.switches)
        flags.options.insert(flags.options.begin(), "-D" + macro);
      if (!flags.language && (survey.hasDeviceCode || expectsNvcc || isHeader(kind)))
        flags.language = Language::Cuda;
      Found &slot = found[file];
      slot = {makeUnit(file, llvm::sys::path::parent_path(file).str(), flags, *toolkit),
              std::move(survey), named || slot.named};
    }
    return llvm::Error::success();
  }

  /// Tells programs from pieces of programs. A source that another includes is a piece, like a
  /// header, unless it has a `main` of its own.
  void sortFound() {
    llvm::StringSet<> included;
    for (const auto &[file, entry] : found)
      included.insert_range(entry.survey.included);

    const bool anyCuda =
        llvm::any_of(found, [](const auto &one) { return one.second.survey.usesCuda; });
    llvm::StringMap<size_t> headerIndex;
    for (auto &[file, entry] : found) {
      const bool isPiece =
          isHeader(kindOf(file)) || (included.contains(file) && !entry.survey.hasMain);
      if (!entry.survey.usesCuda && (isPiece || !anyCuda)) {
        ++project.withoutCuda;
      } else if (isPiece && (!entry.named || included.contains(file))) {
        headerIndex[file] = project.headers.size();
        project.headers.push_back({std::move(entry.unit)});
      } else {
        units.try_emplace(file, std::move(entry.unit));
      }
    }
    for (const auto &[index, header] : llvm::enumerate(project.headers))
      for (const std::string &file : found[header.unit.file].survey.included)
        if (const auto it = headerIndex.find(file); it != headerIndex.end())
          project.headers[it->second].includers.push_back(index);
  }

  const Request &request;
  const std::string current = absolute(".");
  Flags extra;
  ToolkitFinder toolkits{usualToolkitFolders()};
  std::vector<Entry> entries;
  Move move;
  std::map<std::string, Tree> trees;
  std::map<std::string, Found> found;
  std::map<std::string, Unit> units;
  Project project;
};

} // namespace

llvm::Expected<Project> load(const Request &request) { return Loader(request).load(); }

} // namespace cuvet::project
