#include "tool/cache/store.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cuvet::cache {
namespace {
namespace fs = llvm::sys::fs;

/// LLVM's pruning touches no other files, which makes a mistyped folder harmless.
constexpr llvm::StringLiteral kPrefix = "/llvmcache-";

constexpr size_t kSealBytes = sizeof(std::uint64_t);

/// Ends an entry, and ties its bytes to its key.
std::string seal(llvm::StringRef key, llvm::StringRef bytes) {
  const std::uint64_t sum = llvm::xxh3_64bits(bytes) ^ (llvm::xxh3_64bits(key) << 1U);
  return {reinterpret_cast<const char *>(&sum), kSealBytes};
}

} // namespace

llvm::Expected<Store> Store::open(const std::string &folder, std::uint64_t maxBytes) {
  std::error_code error = fs::create_directories(folder, /*IgnoreExisting=*/true, fs::owner_all);
  if (!error)
    error = fs::access(folder + "/.", fs::AccessMode::Write);
  if (error)
    return llvm::createFileError(folder, error);
  Store store;
  store.folder = folder;
  store.maxBytes = maxBytes;
  return store;
}

std::string Store::defaultFolder() {
  llvm::SmallString<256> folder;
  llvm::sys::path::cache_directory(folder);
  // The XDG specification has an empty or relative value ignored.
  if (!llvm::sys::path::is_absolute(folder) && llvm::sys::path::home_directory(folder))
    llvm::sys::path::append(folder, ".cache");
  return (folder + "/cuvet").str();
}

std::string Store::pathOf(llvm::StringRef key) const {
  return (folder + kPrefix + llvm::toHex(digest(key), /*LowerCase=*/true)).str();
}

bool Store::has(llvm::StringRef key) const { return *this && fs::exists(pathOf(key)); }

std::optional<Blob> Store::get(llvm::StringRef key) const {
  const int file = *this ? ::open(pathOf(key).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
  if (file < 0)
    return std::nullopt;
  const llvm::scope_exit closer([&] { close(file); });
  fs::file_status status;
  if (fs::status(file, status) || !fs::is_regular_file(status) || status.getUser() != geteuid() ||
      status.getSize() < kSealBytes)
    return std::nullopt;
  auto buffer =
      llvm::MemoryBuffer::getOpenFile(file, "", status.getSize(), /*RequiresNullTerminator=*/false);
  if (!buffer)
    return std::nullopt;
  const llvm::StringRef bytes = (*buffer)->getBuffer().drop_back(kSealBytes);
  if (!(*buffer)->getBuffer().ends_with(seal(key, bytes)))
    return std::nullopt;
  // Pruning goes by the time of last use, which many mounts do not keep by themselves.
  futimens(file, nullptr);
  return Blob{std::shared_ptr(std::move(*buffer)), bytes};
}

bool Store::put(llvm::StringRef key, llvm::StringRef bytes) const {
  int file = -1;
  llvm::SmallString<256> draft;
  if (!*this || fs::createUniqueFile(folder + kPrefix + "draft-%%%%%%%%%%%%", file, draft,
                                     fs::OF_None, fs::owner_read | fs::owner_write))
    return false;
  llvm::raw_fd_ostream out(file, /*shouldClose=*/true);
  out << bytes << seal(key, bytes);
  out.close();
  const bool written = !out.has_error() && !fs::rename(draft, pathOf(key));
  out.clear_error();
  if (!written)
    std::ignore = fs::remove(draft);
  return written;
}

void Store::prune() const {
  if (*this)
    llvm::pruneCache(folder, {.Interval = std::chrono::seconds(0),
                              .Expiration = std::chrono::days(30),
                              .MaxSizeBytes = maxBytes});
}

} // namespace cuvet::cache
