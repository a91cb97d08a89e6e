#include "tool/project/tree.h"

#include "tool/project/files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>

namespace cuvet::project {
namespace {
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

constexpr size_t kLargestScanned = size_t{64} << 20U;

size_t sharedDepth(StringRef a, StringRef b) {
  const auto [end, unused] =
      std::mismatch(path::begin(a), path::end(a), path::begin(b), path::end(b));
  return std::distance(path::begin(a), end);
}

/// Its .git is a file that names a folder, as is that of a linked work tree.
bool isSubmodule(StringRef checkout) {
  const std::optional<std::string> link =
      llvm::expectedToOptional(readFile(join(checkout, ".git")));
  return link && path::filename(path::parent_path(StringRef(*link).trim())) != "worktrees";
}

} // namespace

const Scan &Tree::scan(const std::string &file) {
  auto [entry, isNew] = scans.try_emplace(file);
  if (!isNew)
    return entry->second;
  const auto content = llvm::expectedToOptional(readFile(file, kLargestScanned));
  // One that cannot be read is kept, so that the parse reports why.
  return entry->second = content ? scanText(*content) : Scan{.usesCuda = true};
}

std::optional<std::string> Tree::nearestFolderWith(StringRef name, StringRef file) {
  if (!filesByName) {
    filesByName.emplace();
    for (const std::string &source : listSources(root).files)
      (*filesByName)[path::filename(source)].push_back(source);
  }
  while (name.consume_front("./")) {
  }
  std::optional<std::string> best;
  const auto rank = [&](StringRef folder) {
    return std::pair(sharedDepth(folder, file), -static_cast<long>(folder.count('/')));
  };
  for (StringRef folder : (*filesByName)[path::filename(name)])
    if (folder.consume_back(name) && folder.consume_back("/") &&
        (!best || rank(folder) > rank(*best)))
      best = folder.str();
  return best;
}

std::optional<std::string> Tree::resolve(const Include &include, StringRef from, StringRef file,
                                         std::vector<IncludeDir> &dirs) {
  const auto has = [&](StringRef dir) { return fs::is_regular_file(join(dir, include.name)); };
  if (!include.angled && has(path::parent_path(from)))
    return absolute(include.name, path::parent_path(from));
  for (const IncludeDir &dir : dirs)
    if ((!include.angled || dir.option != "-iquote") && has(dir.path))
      return absolute(include.name, dir.path);

  const bool inLibrary = llvm::any_of(libraryDirs, has);
  if (root.empty() || (include.angled && inLibrary))
    return std::nullopt;
  const auto folder = nearestFolderWith(include.name, file);
  // "error.h" is the project's rather than the C library's, but a copy of "cuda.h" is not.
  if (!folder || (inLibrary && has(libraryDirs.front())))
    return std::nullopt;
  // -iquote cannot hide a library's header from the library itself.
  dirs.push_back({include.angled ? "-I" : "-iquote", *folder});
  return absolute(include.name, *folder);
}

Survey Tree::survey(const std::string &file, llvm::ArrayRef<IncludeDir> known) {
  return follow({file}, known);
}

Survey Tree::survey(const Unit &unit) {
  Flags flags;
  addFlags(flags, unit.arguments, unit.directory);
  std::erase_if(flags.includeDirs, [](const IncludeDir &dir) { return dir.option == "-isystem"; });
  flags.forcedIncludes.insert(flags.forcedIncludes.begin(), unit.file);
  return follow(flags.forcedIncludes, flags.includeDirs);
}

Survey Tree::follow(std::vector<std::string> reached, llvm::ArrayRef<IncludeDir> known) {
  const std::string file = reached.front();
  Survey survey{.hasDeviceCode = scan(file).hasDeviceCode, .hasMain = scan(file).hasMain};
  std::vector<IncludeDir> dirs = known;
  llvm::StringSet<> seen{file};
  for (size_t i = 0; i < reached.size(); ++i) {
    const std::string from = reached[i];
    const Scan &text = scan(from);
    survey.usesCuda |= text.usesCuda;
    llvm::append_range(survey.switches, text.switches);
    survey.hasUnknownInclude |= text.hasUnknownInclude;
    for (const Include &include : text.includes)
      if (auto found = resolve(include, from, file, dirs); found && seen.insert(*found).second)
        reached.push_back(std::move(*found));
  }
  std::erase_if(survey.switches, [&](StringRef macro) {
    return llvm::any_of(reached, [&](const std::string &from) {
      return llvm::is_contained(scan(from).macros, firstWordOf(macro));
    });
  });
  survey.included = llvm::ArrayRef(reached).drop_front();
  survey.includeDirs = llvm::ArrayRef(dirs).drop_front(known.size());
  return survey;
}

std::string rootOf(const std::string &start) {
  const StringRef folder = fs::is_directory(start) ? StringRef(start) : path::parent_path(start);
  StringRef repository;
  for (StringRef dir = folder; !dir.empty(); dir = path::parent_path(dir))
    if (fs::exists(join(dir, repository.empty() ? ".git" : ".gitmodules"))) {
      repository = dir;
      if (!isSubmodule(dir))
        break;
    }
  if (!repository.empty())
    return repository.str();
  const std::string current = absolute(".");
  return current != "/" && isUnder(folder, current) ? current : folder.str();
}

} // namespace cuvet::project
