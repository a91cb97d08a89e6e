#include "tool/lsp/units.h"

#include "tool/project/database.h"
#include "tool/project/files.h"
#include "tool/project/scan.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

namespace cuvet::lsp {
namespace {
using project::FileKind;

bool isHeader(const std::string &file) {
  const FileKind kind = project::kindOf(file);
  return kind == FileKind::Header || kind == FileKind::CudaHeader;
}

bool mayUseCuda(const std::string &file, llvm::StringRef text) {
  static const llvm::Regex kMention("cuda|cu[A-Z]|cublas|thrust|__global__|__device__");
  const FileKind kind = project::kindOf(file);
  return kind == FileKind::Cuda || kind == FileKind::CudaHeader ||
         (kind != FileKind::Other && kMention.match(text));
}

bool needSameFlags(llvm::StringRef first, llvm::StringRef second) {
  const project::Scan a = project::scanText(first);
  const project::Scan b = project::scanText(second);
  return a.hasDeviceCode == b.hasDeviceCode && a.switches == b.switches &&
         std::ranges::equal(a.includes, b.includes, {}, &project::Include::name,
                            &project::Include::name);
}

} // namespace

bool Units::refresh(Snapshot &snapshot) {
  const std::string file = project::findDatabase(request);
  if (const std::pair now(file, snapshot.stampOf(file)); std::exchange(database, now) == now)
    return false;
  units.clear();
  byRealPath.clear();
  programs.clear();
  unsaved.clear();
  if (request.paths.empty() && request.buildDir.empty())
    return true;
  // Whatever stops this is met again, and shown, when an open file is loaded alone.
  if (std::optional<project::Project> all = llvm::expectedToOptional(project::load(request)))
    for (project::Unit &unit : all->units)
      add(std::move(unit), true);
  return true;
}

void Units::add(project::Unit unit, bool isSource) {
  const std::string file = unit.file;
  byRealPath[realPath(file)] = file;
  if (isSource)
    programs.insert(file);
  units[file] = std::move(unit);
}

llvm::Error Units::addAlone(const std::string &file) {
  project::Request alone = request;
  alone.paths = {file};
  alone.buildDir = database->first;
  alone.unsaved = unsaved;
  llvm::Expected<project::Project> loaded = project::load(alone);
  if (!loaded)
    return loaded.takeError();
  add(loaded->units.empty() ? loaded->headers.front().unit : loaded->units.front(),
      !isHeader(file));
  return llvm::Error::success();
}

void Units::remove(const std::string &file) {
  byRealPath.erase(file);
  programs.erase(file);
  units.erase(file);
}

/// With no save to wait for, such a file gets new flags whenever its includes change.
void Units::followUnsaved(const std::string &file, llvm::StringRef text) {
  if (llvm::sys::fs::exists(file)) {
    unsaved.erase(file);
    return;
  }
  const auto [entry, added] = unsaved.try_emplace(file);
  if (added || !needSameFlags(entry->second, text))
    remove(file);
  entry->second = text;
}

void Units::close(const std::string &file) {
  if (unsaved.erase(file) != 0 && !llvm::sys::fs::exists(file))
    remove(file);
}

void Units::reconsider(const std::string &file) {
  unsaved.erase(file);
  if (database && database->first.empty() && byRealPath.contains(file))
    llvm::consumeError(addAlone(file));
}

llvm::Expected<std::string> Units::unitFor(const std::string &file, llvm::StringRef text,
                                           const Index &index) {
  followUnsaved(file, text);
  if (const auto own = byRealPath.find(file); own != byRealPath.end() && !isHeader(file))
    return own->second;
  for (const std::string &unit : programs)
    if (index.reads(unit, file))
      return unit;
  if (!byRealPath.contains(file)) {
    if (!mayUseCuda(file, text))
      return "";
    if (llvm::Error error = addAlone(file))
      return error;
  }
  return byRealPath[file];
}

project::Project Units::projectOf(llvm::ArrayRef<std::string> files) const {
  project::Project part{.database = database->first};
  for (const std::string &file : files)
    part.units.push_back(units.at(file));
  return part;
}

} // namespace cuvet::lsp
