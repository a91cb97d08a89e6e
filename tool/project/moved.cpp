#include "tool/project/moved.h"

#include "tool/project/files.h"
#include "tool/project/tree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

namespace cuvet::project {
namespace {
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

constexpr size_t kMostSampled = 200;

/// The folders above a database, nearest first. A link to a build folder may still lead to the old
/// tree, so they are taken from its name.
std::vector<std::string> foldersAbove(StringRef database) {
  llvm::SmallString<256> name(database);
  std::ignore = fs::make_absolute(name);
  path::remove_dots(name, /*remove_dot_dot=*/true);
  std::vector<std::string> folders;
  for (StringRef dir = path::parent_path(name); !dir.empty(); dir = path::parent_path(dir))
    folders.push_back(absolute(dir));
  return folders;
}

} // namespace

std::optional<Move> Move::into(const std::string &home, llvm::ArrayRef<Entry> entries) {
  if (llvm::any_of(entries, [&](const Entry &entry) { return isUnder(entry.file, home); }))
    return std::nullopt;
  std::map<StringRef, size_t> votes;
  size_t sampled = 0;
  for (size_t at = 0; at < entries.size(); at += 1 + entries.size() / kMostSampled, ++sampled) {
    const StringRef file = entries[at].file;
    for (StringRef dir = path::parent_path(file); dir.size() > 1; dir = path::parent_path(dir))
      if (fs::is_regular_file(home + file.drop_front(dir.size())))
        ++votes[dir];
  }
  if (votes.empty())
    return std::nullopt;
  const auto [from, count] = *llvm::max_element(votes, llvm::less_second());
  Move move;
  move.from = from;
  move.to = home;
  move.found = count;
  move.missing = sampled - count;
  return move;
}

llvm::Expected<Move> Move::find(const Request &request, llvm::ArrayRef<Entry> entries) {
  const std::string database = locateDatabase(request);
  const std::vector<std::string> homes = foldersAbove(database);
  const std::string named = rootOf(absolute(request.paths.empty() ? "." : request.paths.front()));
  // One that is where its build ran says nothing of other trees by its place.
  const bool inPlace = llvm::any_of(
      entries, [&](const Entry &entry) { return isUnder(entry.directory, homes.front()); });
  const std::string repository = rootOf(homes.front());

  Move best;
  for (const std::string &home : homes) {
    if (inPlace && (home != named || home == homes.front()))
      continue;
    const std::optional<Move> move = into(home, entries);
    if (!move || move->found <= best.found)
      continue;
    // A file or two of the same name may be chance, and a build may copy its sources.
    const bool hasMost = move->found > move->missing;
    if (home == named || home == repository ? hasMost || !inPlace
                                            : hasMost && !isUnder(home, move->from))
      best = *move;
  }
  if (best.found != 0 || !request.paths.empty() || llvm::is_contained(homes, named))
    return best;
  if (const std::optional<Move> move = into(named, entries); move && move->found > move->missing)
    return llvm::createStringError("'" + database + "' is for the sources in '" + move->from +
                                   "', not for their copies in '" + named +
                                   "'; configure a build of these, or name the folder to check");
  return best;
}

void Move::redirect(std::string &file) const {
  // The database may have been in a part of what was copied: follow the folders that share a name.
  for (StringRef old = from, now = to; old.size() > 1 && now.size() > 1;
       old = path::parent_path(old), now = path::parent_path(now)) {
    if (isUnder(file, old)) {
      const std::string copy = now.str() + file.substr(old.size());
      // What the copy lacks is missing, unless it is a library.
      if (fs::exists(copy) || (old == from && !isInstalled(file) && !isToolkit(file)))
        file = absolute(copy);
      return;
    }
    if (path::filename(old) != path::filename(now))
      return;
  }
}

void Move::apply(Entry &entry) const {
  redirect(entry.file);
  // Where the copy has no build folder, the old one has the response files.
  std::string directory = entry.directory;
  redirect(directory);
  if (fs::exists(directory))
    entry.directory = std::move(directory);
}

void Move::apply(Flags &flags) const {
  const auto redirectOnce = [&](std::string &file) {
    // A relative path has moved with its entry's folder.
    if (!isUnder(file, to) || isUnder(from, to))
      redirect(file);
  };
  for (IncludeDir &dir : flags.includeDirs)
    redirectOnce(dir.path);
  for (std::string &header : flags.forcedIncludes)
    redirectOnce(header);
}

} // namespace cuvet::project
