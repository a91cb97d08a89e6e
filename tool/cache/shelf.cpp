#include "tool/cache/shelf.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::cache {
namespace {
/// Enough to undo a few edits, and to check a file both alone and with its program.
constexpr std::uint64_t kMostIdleRuns = 4;

/// The map keeps the two largest numbers for itself.
std::uint64_t shortened(std::uint64_t name) { return name >> 1U; }
} // namespace

Shelf::Shelf(const Store &store, std::string key) : store(store), key(std::move(key)) {
  const Blob saved = store.get(this->key).value_or(Blob());
  Reader reader(saved.bytes);
  for (size_t left = reader.count(); left > 0; --left) {
    const std::uint64_t name = shortened(reader.number());
    entries[name] = {{saved.owner, reader.text()}, reader.number() + 1};
  }
  if (!reader.finished())
    entries.clear();
}

std::optional<Blob> Shelf::find(std::uint64_t name) {
  const auto *const entry = entries.find(shortened(name));
  if (entry == entries.end())
    return std::nullopt;
  entries[entry->first].idleRuns = 0;
  return entry->second.blob;
}

Blob Shelf::add(std::uint64_t name, std::string bytes) {
  Entry &entry = entries[shortened(name)];
  changed |= entry.blob.bytes != bytes;
  entry = {Blob::of(std::move(bytes))};
  return entry.blob;
}

void Shelf::save() const {
  if (!changed || !store)
    return;
  const auto kept = llvm::make_filter_range(
      entries, [](const auto &entry) { return entry.second.idleRuns <= kMostIdleRuns; });
  Writer writer;
  writer.number(std::distance(kept.begin(), kept.end()));
  for (const auto &[name, entry] : kept)
    writer.number(name << 1U).text(entry.blob.bytes).number(entry.idleRuns);
  store.put(key, writer.bytes);
}

} // namespace cuvet::cache
