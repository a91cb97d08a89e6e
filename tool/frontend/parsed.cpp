#include "tool/frontend/parsed.h"

#include "tool/cache/bytes.h"
#include "tool/ir/pack.h"
#include "tool/project/files.h"
#include "tool/project/tree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"

namespace cuvet {
extern const char *const kFrontendHash;
} // namespace cuvet

namespace cuvet::frontend {
namespace {

bool relocate(Parsed &parsed, const cache::Relocation &relocation) {
  parsed.cause = relocation(parsed.cause);
  for (std::string &file : parsed.userFiles)
    file = relocation(file);
  for (Template &pattern : parsed.templates)
    pattern.file = relocation(pattern.file);
  for (cache::Blob &packed : parsed.modules) {
    std::optional<ir::Module> module = ir::unpack(packed);
    if (!module || !ir::loadBodies(*module))
      return false;
    bool moved = false;
    for (std::string &text : module->strings)
      if (std::string fresh = relocation(text); fresh != text) {
        text = std::move(fresh);
        moved = true;
      }
    if (moved)
      packed = cache::Blob::of(ir::pack(std::move(*module)));
  }
  return true;
}

} // namespace

std::string Parsed::encode() const {
  cache::Writer writer;
  writer.text(cause).texts(userFiles).texts(names).number(modules.size());
  for (const cache::Blob &module : modules)
    writer.text(module.bytes);
  writer.number(templates.size());
  for (const auto &[name, file, line, column, lastLine] : templates)
    writer.text(name).text(file).number(line).number(column).number(lastLine);
  return std::move(writer.bytes);
}

std::optional<Parsed> Parsed::decode(const cache::Blob &blob) {
  cache::Reader reader(blob.bytes);
  Parsed parsed{reader.text().str(), reader.texts(), reader.texts()};
  for (size_t left = reader.count(); left > 0; --left)
    parsed.modules.push_back({blob.owner, reader.text()});
  const auto place = [&] { return static_cast<uint32_t>(reader.number()); };
  for (size_t left = reader.count(); left > 0; --left)
    parsed.templates.push_back(
        {reader.text().str(), reader.text().str(), place(), place(), place()});
  return reader.finished() ? std::optional(std::move(parsed)) : std::nullopt;
}

std::string frontendVersion() {
  cache::Writer version;
  version.text(kFrontendHash).text(LLVM_VERSION_STRING).text(LLVM_DEFAULT_TARGET_TRIPLE);
  for (const char *variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    version.text(llvm::sys::Process::GetEnv(variable).value_or(""));
  return version.bytes;
}

std::string describeFlags(const project::Unit &unit, const cache::Relocation &relocation) {
  cache::Writer flags;
  flags.text(relocation(unit.directory)).number(static_cast<unsigned>(unit.language));
  flags.texts(unit.deviceMacros);
  for (const llvm::StringRef argument : unit.arguments) {
    flags.text(relocation(argument));
    if (argument == "-march=native")
      flags.text(llvm::sys::getHostCPUName());
  }
  return flags.bytes;
}

ParsedCache::ParsedCache(const cache::Store &store, cache::InputChecker &checker,
                         std::string buildDir, const std::string &mode)
    : store(store), checker(checker), buildDir(std::move(buildDir)),
      resources(project::resourceDir()), version(frontendVersion() + mode) {}

std::vector<std::string> ParsedCache::foldersOf(const project::Unit &unit) const {
  return {project::rootOf(unit.file), buildDir, resources};
}

std::string ParsedCache::keyOf(const project::Unit &unit,
                               llvm::ArrayRef<std::string> folders) const {
  const auto hide = cache::Relocation::hiding(folders);
  cache::Writer key;
  key.text(version).text(checker.digestOf(unit.file)).text(hide(unit.file));
  return key.text(describeFlags(unit, hide)).bytes;
}

std::optional<Parsed> ParsedCache::find(const project::Unit &unit) const {
  if (!store)
    return std::nullopt;
  const std::vector<std::string> folders = foldersOf(unit);
  const std::optional<cache::Blob> entry = store.get(keyOf(unit, folders));
  if (!entry)
    return std::nullopt;
  cache::Reader reader(entry->bytes);
  const cache::Relocation relocation(reader.texts(), folders);
  if (!checker.unchanged(reader.text(), relocation))
    return std::nullopt;
  std::optional<Parsed> parsed = Parsed::decode({entry->owner, reader.text()});
  if (parsed && relocation.movesAnything() && !relocate(*parsed, relocation))
    return std::nullopt;
  return parsed;
}

bool ParsedCache::keep(const project::Unit &unit, const Parsed &parsed,
                       const cache::Inputs &inputs) const {
  if (!store)
    return false;
  const std::vector<std::string> folders = foldersOf(unit);
  return store.put(
      keyOf(unit, folders),
      cache::Writer().texts(folders).text(inputs.encode()).text(parsed.encode()).bytes);
}

} // namespace cuvet::frontend
