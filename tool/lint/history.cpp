#include "tool/lint/history.h"

#include "checks/sources.h"
#include "checks/wording.h"
#include "tool/project/files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/SHA256.h"

#include <filesystem>

namespace cuvet::lint {
namespace {
namespace fs = llvm::sys::fs;
using llvm::StringRef;

/// Larger files are likely data, and are compared only if they are named like sources or included.
constexpr uint64_t kLargestCompared = uint64_t{1} << 20;
constexpr uint64_t kLargestRestored = uint64_t{64} << 20;

llvm::SmallVector<StringRef> fields(StringRef text, char separator = '\0') {
  llvm::SmallVector<StringRef> all;
  text.split(all, separator, -1, /*KeepEmpty=*/false);
  return all;
}

/// Whether git would give these bytes that hash.
bool hasHash(const std::string &bytes, StringRef hash) {
  const auto hashWith = [&](auto hasher) {
    hasher.update(cat("blob ", bytes.size()) + '\0');
    hasher.update(bytes);
    return llvm::toHex(hasher.final(), /*LowerCase=*/true);
  };
  constexpr size_t kSha1Digits = 40;
  return hash == (hash.size() == kSha1Digits ? hashWith(llvm::SHA1()) : hashWith(llvm::SHA256()));
}

bool isUnchanged(const std::string &file, StringRef hash) {
  const Contents now = readContents(file, project::kLargestFile);
  return now.error.empty() && hasHash(now.bytes, hash);
}

llvm::Expected<std::string> findBase(const Git &git, const std::string &revision) {
  auto commit = git.run({"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
  if (!commit) {
    llvm::consumeError(commit.takeError());
    return llvm::createStringError("git knows no commit '" + revision +
                                   "'; in a shallow clone, fetch it first");
  }
  const StringRef hash = StringRef(*commit).trim();
  // A shallow clone has both ends, but not where they meet.
  const std::string base =
      llvm::expectedToOptional(git.run({"merge-base", hash, "HEAD"})).value_or(hash.str());
  return StringRef(base).trim().str();
}

} // namespace

bool isSource(StringRef file) { return project::kindOf(file) != project::FileKind::Other; }

llvm::Expected<History> History::read(const std::string &root, const std::string &revision) {
  const Git git{root};
  std::string base;
  if (auto error = findBase(git, revision).moveInto(base))
    return error;
  History history;
  history.root = root;
  if (auto error = history.compare(git, base))
    return error;
  return history;
}

llvm::Error History::compare(const Git &git, const std::string &commit) {
  std::string tree, present;
  if (auto error = git.run({"ls-tree", "-rz", commit}).moveInto(tree))
    return error;
  if (auto error = git.run({"ls-files", "-ztco", "--exclude-standard"}).moveInto(present))
    return error;

  // Entries read "TAG PATH": S where a sparse checkout leaves it out, and ? where it is untracked.
  llvm::StringMap<char> tags;
  for (const StringRef entry : fields(present))
    tags[project::join(git.folder, entry.drop_front(2))] = entry.front();

  // Entries read "MODE TYPE HASH\tPATH".
  std::vector<std::string> changed;
  for (const StringRef entry : fields(tree)) {
    const auto [head, name] = entry.split('\t');
    const std::string file = project::join(git.folder, name);
    const StringRef hash = head.rsplit(' ').second;
    const bool leftOut = tags.lookup(file) == 'S' && !fs::exists(file);
    tags.erase(file);
    if (leftOut)
      continue;
    if (head.starts_with("160")) {
      submodules[file] = hash;
    } else if (head.starts_with("120")) {
      // What a link leads to now is not what was read through it.
      if (std::error_code error; !hasHash(std::filesystem::read_symlink(file, error), hash))
        lost.insert(std::filesystem::canonical(file, error));
    } else {
      uint64_t size = 0;
      const bool compared = isSource(file) || fs::file_size(file, size) || size <= kLargestCompared;
      blobs[file] = {hash.str(), compared};
      if (compared && !isUnchanged(file, hash))
        changed.push_back(file);
    }
  }
  lost.erase("");
  readTexts(git, commit, std::move(changed));

  for (const auto &[file, tag] : tags)
    if (fs::is_regular_file(file) && !fs::is_symlink_file(file) && (tag != '?' || isSource(file)))
      texts[file.str()];
  return llvm::Error::success();
}

void History::readTexts(const Git &git, const std::string &commit,
                        std::vector<std::string> changed) {
  if (changed.empty())
    return;
  // Asking for one object that a partial clone lacks would cost all the others.
  const std::string listing =
      llvm::expectedToOptional(
          git.run({"rev-list", "--objects", "--no-object-names", "--missing=allow-any",
                   cat("--filter=blob:limit=", kLargestRestored), commit + "^{tree}"}))
          .value_or("");
  const llvm::StringSet<> available(llvm::from_range, fields(listing, '\n'));
  std::string wanted;
  for (const std::string &file : changed)
    if (const std::string &hash = blobs[file].hash; available.contains(hash))
      wanted += hash + '\n';
  const std::string contents =
      llvm::expectedToOptional(git.run({"cat-file", "--batch=%(objectsize)"}, wanted)).value_or("");

  StringRef rest = contents;
  for (std::string &file : changed) {
    size_t size = 0;
    if (!available.contains(blobs[file].hash) || rest.consumeInteger(10, size) ||
        !rest.consume_front("\n")) {
      lost.insert(std::move(file));
      continue;
    }
    if (const StringRef text = rest.take_front(size); text.contains('\0'))
      blobs[file].compared = false;
    else
      texts[file] = text;
    rest = rest.substr(size + 1);
  }
}

bool History::include(StringRef path) {
  const size_t before = texts.size();
  // Those within a submodule are added as it is compared, and sort after it.
  for (auto next = submodules.begin(); next != submodules.end();) {
    const auto &[folder, commit] = *next;
    if (!project::isUnder(path, folder)) {
      ++next;
      continue;
    }
    if (!fs::exists(project::join(folder, ".git")) ||
        llvm::errorToBool(compare({folder, /*isSubmodule=*/true}, commit)))
      lost.insert(folder);
    next = submodules.erase(next);
  }
  return texts.size() != before;
}

History::State History::stateOf(const std::string &file) const {
  for (StringRef at = file; !at.empty(); at = llvm::sys::path::parent_path(at))
    if (lost.contains(at.str()))
      return State::Lost;
  if (texts.contains(file))
    return State::Known;
  const auto blob = blobs.find(file);
  if (blob == blobs.end())
    return State::Untracked;
  return blob->second.compared || isUnchanged(file, blob->second.hash) ? State::Known : State::Lost;
}

std::vector<std::string> History::files() const {
  std::vector<std::string> names;
  for (const auto &[file, blob] : blobs)
    if (blob.compared)
      names.push_back(file.str());
  return names;
}

} // namespace cuvet::lint
