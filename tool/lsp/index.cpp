#include "tool/lsp/index.h"

#include "checks/sources.h"
#include "tool/frontend/parsed.h"
#include "tool/ir/pack.h"
#include "tool/project/files.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

namespace cuvet::lsp {
namespace fs = llvm::sys::fs;

Snapshot::Snapshot(const std::map<std::string, std::string> &texts) {
  for (const auto &[file, text] : texts)
    if (const Contents saved = readContents(file, text.size());
        !saved.error.empty() || saved.bytes != text) {
      unsaved[file] = text;
      stamps[file] = llvm::xxh3_64bits(text);
    } else {
      stampOf(file);
    }
}

uint64_t Snapshot::stampOf(const std::string &file) {
  const auto [entry, added] = stamps.try_emplace(file);
  if (fs::file_status status; added && !fs::status(file, status))
    entry->second = llvm::hash_combine(status.getLastModificationTime().time_since_epoch().count(),
                                       status.getSize(), status.getUniqueID().getFile());
  return entry->second;
}

std::string realPath(const std::string &file) {
  llvm::SmallString<256> real;
  return fs::real_path(file, real) ? project::absolute(file) : real.str().str();
}

std::string encode(const frontend::Result &result) {
  frontend::Parsed parsed{.cause = result.cause, .userFiles = result.userFiles};
  parsed.userFiles.push_back(result.file);
  for (const ir::Module &module : result.modules)
    parsed.modules.push_back(module.packed);
  return parsed.encode();
}

std::optional<frontend::Result> decode(llvm::StringRef bytes) {
  std::optional<frontend::Parsed> parsed = frontend::Parsed::decode(cache::Blob::of(bytes.str()));
  if (!parsed)
    return std::nullopt;
  frontend::Result result{.file = parsed->userFiles.back(), .cause = parsed->cause};
  result.userFiles = std::move(parsed->userFiles);
  for (const cache::Blob &packed : parsed->modules)
    if (std::optional<ir::Module> module = ir::unpack(packed))
      result.modules.push_back(std::move(*module));
  if (!result.modules.empty())
    result.coverage =
        result.cause.empty() ? frontend::Coverage::Whole : frontend::Coverage::Partial;
  return result;
}

void Index::add(frontend::Result result, Snapshot &snapshot) {
  Entry entry;
  result.userFiles.push_back(result.file);
  for (const std::string &file : result.userFiles) {
    const std::string real = realPath(file);
    entry.stamps[real] = snapshot.stampOf(real);
  }
  for (const ir::Module &module : result.modules) {
    const auto note = [&](ir::Text key, bool defined) {
      if (key != 0)
        (defined ? entry.defines : entry.needs).insert(llvm::xxh3_64bits(module.strings[key]));
    };
    for (const ir::Function &function : module.functions) {
      note(function.key, function.blocks.size != 0);
      entry.instructions += function.instructions.size;
    }
    for (const ir::Variable &variable : module.variables)
      note(variable.external ? variable.key : 0, variable.defined);
  }
  std::erase_if(entry.needs, [&](uint64_t key) { return entry.defines.contains(key); });
  const std::string unit = result.file;
  entry.result = std::move(result);
  entries[unit] = std::move(entry);
}

const frontend::Result *Index::find(const std::string &unit, Snapshot &snapshot) const {
  const auto entry = entries.find(unit);
  const bool fresh =
      entry != entries.end() && llvm::all_of(entry->second.stamps, [&](const auto &stamp) {
        return snapshot.stampOf(stamp.first) == stamp.second;
      });
  return fresh ? &entry->second.result : nullptr;
}

bool Index::reads(const std::string &unit, const std::string &file) const {
  const auto entry = entries.find(unit);
  return entry != entries.end() && entry->second.stamps.contains(file);
}

std::vector<std::string> Index::linkedTo(const std::set<std::string> &seeds,
                                         const std::set<std::string> &candidates, size_t budget,
                                         Snapshot &snapshot) const {
  std::vector<std::string> found;
  std::vector<const Entry *> others;
  for (const auto &[unit, entry] : entries)
    if (seeds.contains(unit) && find(unit, snapshot))
      found.push_back(unit);
    else if (candidates.contains(unit))
      others.push_back(&entry);

  size_t instructions = 0;
  for (size_t next = 0; next < found.size(); ++next) {
    const Entry &from = entries.at(found[next]);
    // Callees come before callers, as they say more about what is wrong in the file itself.
    for (const bool callees : {true, false})
      for (const Entry *&other : others) {
        if (!other || llvm::none_of((callees ? from : *other).needs, [&](uint64_t key) {
              return (callees ? *other : from).defines.contains(key);
            }))
          continue;
        if ((instructions += other->instructions) > budget)
          return found;
        if (find(other->result.file, snapshot))
          found.push_back(other->result.file);
        other = nullptr;
      }
  }
  return found;
}

} // namespace cuvet::lsp
