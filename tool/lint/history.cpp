#include "tool/lint/history.h"

#include "checks/sources.h"
#include "checks/wording.h"
#include "tool/project/files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <cstdlib>

namespace cuvet::lint {
namespace {
namespace fs = llvm::sys::fs;

constexpr size_t kMaxOutputBytes = size_t{4} << 30;

llvm::Expected<std::string> git(const std::string &folder, llvm::ArrayRef<llvm::StringRef> command,
                                llvm::StringRef input = "") {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("git");
  if (!program)
    return llvm::createStringError("--diff needs git, which is not on PATH");
  // A partial clone would otherwise fetch what it lacks, by a transport that it names itself.
  setenv("GIT_ALLOW_PROTOCOL", "", 1);
  std::vector<llvm::StringRef> arguments{*program, "-C", folder, "-c", "core.fsmonitor=false"};
  llvm::append_range(arguments, command);

  std::array<llvm::SmallString<128>, 3> streams;
  std::array<llvm::FileRemover, 3> removers;
  for (auto [stream, remover] : llvm::zip(streams, removers)) {
    if (const std::error_code error = fs::createTemporaryFile("cuvet", "", stream))
      return llvm::createStringError("cannot make a temporary file: " + error.message());
    remover.setFile(stream);
    std::ignore = fs::setPermissions(stream, fs::owner_read | fs::owner_write);
  }
  if (const std::error_code error = llvm::sys::writeFileWithEncoding(streams[0], input))
    return llvm::createFileError(streams[0], error);
  const int status = llvm::sys::ExecuteAndWait(*program, arguments, std::nullopt,
                                               {streams[0], streams[1], streams[2]});
  Contents output = readContents(streams[status == 0 ? 1 : 2].c_str(), kMaxOutputBytes);
  if (status == 0 && output.error.empty())
    return std::move(output.bytes);
  return llvm::createStringError(
      "git " + command.front() + ": " +
      printable(llvm::StringRef(output.bytes + output.error).split('\n').first));
}

llvm::SmallVector<llvm::StringRef> fields(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> all;
  text.split(all, '\0', -1, /*KeepEmpty=*/false);
  return all;
}

bool isSource(llvm::StringRef file) {
  return project::kindOf(file) != project::FileKind::Other ||
         llvm::is_contained({".inc", ".inl", ".ipp", ".tpp", ".tcc", ".def"},
                            llvm::sys::path::extension(file));
}

llvm::Expected<std::string> findBase(const std::string &root, const std::string &revision) {
  auto commit = git(root, {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
  if (!commit) {
    llvm::consumeError(commit.takeError());
    return llvm::createStringError("git knows no commit '" + printable(revision) +
                                   "'; in a shallow clone, fetch it first");
  }
  const llvm::StringRef hash = llvm::StringRef(*commit).trim();
  // A shallow clone has both ends, but not where they meet.
  const std::string base =
      llvm::expectedToOptional(git(root, {"merge-base", hash, "HEAD"})).value_or(hash.str());
  return llvm::StringRef(base).trim().str();
}

} // namespace

llvm::Expected<std::map<std::string, std::string>> readEarlierSources(const std::string &folder,
                                                                      const std::string &revision) {
  std::string root, base, tree, present, renames;
  if (auto error = git(folder, {"rev-parse", "--show-toplevel"}).moveInto(root))
    return error;
  root = project::absolute(llvm::StringRef(root).drop_back());
  if (auto error = findBase(root, revision).moveInto(base))
    return error;
  if (auto error = git(root, {"ls-tree", "-rz", base}).moveInto(tree))
    return error;
  if (auto error = git(root, {"ls-files", "-zco", "--exclude-standard"}).moveInto(present))
    return error;
  if (auto error = git(root, {"diff-index", "--cached", "-zM", "--diff-filter=R", "--name-status",
                              "--ignore-submodules", base})
                       .moveInto(renames))
    return error;

  // Entries read "MODE TYPE HASH\tPATH". A link's text is not its blob, so it is left as it is.
  std::map<std::string, std::string> hashes;
  for (const llvm::StringRef file : fields(present))
    if (isSource(file) && !fs::is_symlink_file(project::join(root, file)))
      hashes[file.str()];
  for (const llvm::StringRef entry : fields(tree))
    if (const auto [head, file] = entry.split('\t'); head.starts_with("100") && isSource(file))
      hashes[file.str()] = head.rsplit(' ').second;
  const auto moves = fields(renames);
  for (size_t at = 0; at + 2 < moves.size(); at += 3)
    if (const auto old = hashes.find(moves[at + 1].str()); old != hashes.end())
      hashes[moves[at + 2].str()] = old->second;

  std::string wanted;
  for (const auto &[file, hash] : hashes)
    wanted += hash.empty() ? "" : hash + '\n';
  std::string blobs;
  if (auto error = git(root, {"cat-file", "--batch=%(objectsize)"}, wanted).moveInto(blobs))
    return error;
  std::map<std::string, std::string> texts;
  llvm::StringRef rest = blobs;
  for (const auto &[file, hash] : hashes) {
    size_t size = 0;
    if (!hash.empty() && (rest.consumeInteger(10, size) || !rest.consume_front("\n")))
      return llvm::createStringError("this clone lacks the earlier text of '" + printable(file) +
                                     "'; fetch it first");
    const std::string path = project::join(root, file);
    if (const Contents now = readContents(path, size);
        !now.error.empty() || now.bytes != rest.take_front(size))
      texts[path] = rest.take_front(size);
    rest = rest.substr(hash.empty() ? 0 : size + 1);
  }
  return texts;
}

} // namespace cuvet::lint
