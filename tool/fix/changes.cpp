#include "tool/fix/changes.h"

#include "checks/patterns.h"
#include "checks/sources.h"
#include "checks/wording.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <unistd.h>

namespace cuvet::fix {
namespace {
namespace fs = llvm::sys::fs;

constexpr size_t kContextLines = 3;

/// Each with its end.
std::vector<llvm::StringRef> linesOf(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size()) + 1));
  return lines;
}

/// A path as git writes it in a patch.
std::string patchName(const std::string &path) {
  std::string quoted;
  for (const unsigned char byte : path)
    if (byte < ' ' || byte == '"' || byte == '\\')
      quoted += cat("\\", byte >> 6, (byte >> 3) & 7, byte & 7);
    else
      quoted += static_cast<char>(byte);
  if (quoted != path)
    return '"' + quoted + '"';
  return path.find(' ') == std::string::npos ? path : path + '\t';
}

void addHunks(std::string &patch, const Change &change) {
  const std::vector<llvm::StringRef> before = linesOf(change.before);
  const std::vector<llvm::StringRef> after = linesOf(change.after);
  const auto add = [&](char mark, llvm::StringRef line) {
    patch += mark + line.str() + (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  };
  for (size_t first = 0; first < before.size(); ++first) {
    if (before[first] == after[first])
      continue;
    size_t last = first;
    for (size_t at = first; at < before.size() && at <= last + 2 * kContextLines + 1; ++at)
      if (before[at] != after[at])
        last = at;
    const size_t begin = first - std::min(first, kContextLines);
    const size_t end = std::min(last + kContextLines + 1, before.size());
    patch += cat("@@ -", begin + 1, ",", end - begin, " +", begin + 1, ",", end - begin, " @@\n");
    for (size_t at = begin; at < end; ++at) {
      add(before[at] == after[at] ? ' ' : '-', before[at]);
      if (before[at] != after[at])
        add('+', after[at]);
    }
    first = last;
  }
}

/// Writes `text` to a new file beside `file`, whose name it leaves in `copy`.
std::error_code writeCopy(const std::string &file, const std::string &text,
                          llvm::SmallString<256> &copy) {
  fs::file_status status;
  int descriptor = -1;
  if (const std::error_code error = fs::status(file, status))
    return error;
  if (const std::error_code error = fs::access(file, fs::AccessMode::Write))
    return error;
  copy = llvm::sys::path::parent_path(file);
  copy += "/.cuvet-XXXXXX";
  copy.c_str();
  if ((descriptor = mkstemp(copy.data())) < 0) {
    copy.clear();
    return llvm::errnoAsErrorCode();
  }
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << text;
  out.flush();
  // Only root may give a file away, and a user who may edit another's file is then its owner.
  if (fs::changeFileOwnership(descriptor, status.getUser(), status.getGroup()))
    std::ignore = fs::changeFileOwnership(descriptor, getuid(), status.getGroup());
  std::error_code error = fs::setPermissions(descriptor, status.permissions());
  if (!error && fsync(descriptor) != 0)
    error = llvm::errnoAsErrorCode();
  out.close();
  if (out.has_error())
    error = out.error();
  out.clear_error();
  return error;
}

} // namespace

std::string writePatch(const Changes &changes) {
  std::string patch;
  for (const auto &[file, change] : changes) {
    const std::string name = relativePath(file, ".");
    patch += cat("--- ", patchName("a/" + name), "\n+++ ", patchName("b/" + name), "\n");
    addHunks(patch, change);
  }
  return patch;
}

llvm::Error writeFiles(const Changes &changes) {
  // Ctrl-C waits, so that it leaves neither copies nor half of a fix that spans files.
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &usual);
  std::map<std::string, llvm::SmallString<256>> copies;
  const llvm::scope_exit tidy([&] {
    for (const auto &[file, copy] : copies)
      if (!copy.empty())
        std::ignore = fs::remove(copy);
    sigprocmask(SIG_SETMASK, &usual, nullptr);
  });

  const auto failure = [](const std::string &file, std::string_view cause) {
    return llvm::createStringError(cat("cannot fix '", printable(file), "': ", cause));
  };
  for (const auto &[file, change] : changes) {
    if (readContents(file, change.before.size()).bytes != change.before)
      return failure(file, "it changed while it was being checked; no file was fixed");
    if (const std::error_code error = writeCopy(file, change.after, copies[file]))
      return failure(file, error.message() + "; no file was fixed");
  }
  for (auto &[file, copy] : copies) {
    if (const std::error_code error = fs::rename(copy, file))
      return failure(file, error.message());
    copy.clear();
  }
  return llvm::Error::success();
}

} // namespace cuvet::fix
