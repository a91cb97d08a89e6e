#include "runtime/host/references.h"

#include "runtime/host/frames.h"
#include "runtime/host/own_heap.h"
#include "runtime/host/process.h"

#include <algorithm>
#include <array>
#include <fcntl.h>
#include <map>
#include <unistd.h>

namespace cuvet::runtime {
namespace {

/// A mapping that is larger still is a reservation, such as a sanitizer's shadow.
constexpr uint64_t kLargestMapping = uint64_t{1} << 36;
constexpr uint64_t kMostBytes = uint64_t{8} << 30;
constexpr size_t kWordsAtOnce = 2048;

Referent *referentOf(uint64_t word, std::span<Referent> referents) {
  // A program may keep a tag above the 48 bits of an address.
  word &= (uint64_t{1} << 48) - 1;
  if (referents.empty() || word < referents.front().base ||
      word > referents.back().base + referents.back().bytes)
    return nullptr;
  Referent &before = *std::prev(std::ranges::upper_bound(referents, word, {}, &Referent::base));
  // An arena that grows downwards keeps its end.
  return word - before.base <= before.bytes ? &before : nullptr;
}

/// The words that point into a referent, by their addresses.
using Hits = std::vector<std::pair<uint64_t, Referent *>>;

void search(int memory, const Mapping &mapping, std::span<Referent> referents, Hits &hits) {
  // On the stack, which is not searched. One more, for what straddles the end.
  std::array<uint64_t, kWordsAtOnce + 1> words{};
  for (uint64_t start = mapping.begin; start < mapping.end;
       start += kWordsAtOnce * sizeof(uint64_t)) {
    const ssize_t bytes =
        pread(memory, words.data(), std::min(std::span(words).size_bytes(), mapping.end - start),
              static_cast<off_t>(start));
    const size_t count = std::max<ssize_t>(bytes, 0) / sizeof(uint64_t);
    for (size_t index = 0; index < std::min(count, kWordsAtOnce); ++index) {
      const uint64_t address = start + index * sizeof(uint64_t);
      // A packed struct holds its pointers at any offset.
      const uint64_t next = index + 1 < count ? words[index + 1] : 0;
      for (unsigned shift = 0; shift < 64; shift += 8)
        if (Referent *referent =
                referentOf(words[index] >> shift | next << (63 - shift) << 1, referents))
          hits.emplace_back(address, referent);
      if (words[index] == OwnTrailer::sealAt(address) && index + 1 < count)
        while (!hits.empty() && hits.back().first >= address - next)
          hits.pop_back();
    }
  }
}

} // namespace

void findReferences(std::span<const uint64_t> words, std::span<Referent> referents) {
  for (const uint64_t word : words)
    if (Referent *referent = referentOf(word, referents))
      referent->found = true;
}

bool findReferencesInProcess(std::span<Referent> referents, uint64_t frame) {
  std::vector<Mapping> mappings = MemoryMap().all();
  uint64_t total = 0;
  std::erase_if(mappings, [&](const Mapping &mapping) {
    const uint64_t bytes = mapping.end - mapping.begin;
    const bool isFile = mapping.name.starts_with('/');
    const bool skipped = !(mapping.writable || (mapping.readable && !isFile)) ||
                         mapping.name.starts_with("[v") || bytes > kLargestMapping ||
                         mapping.name == "/dev/zero" || mapping.name.starts_with("/dev/nvidia");
    total += skipped ? 0 : bytes;
    return skipped;
  });
  const int memory =
      marksOwnBlocks && total <= kMostBytes ? open("/proc/self/mem", O_RDONLY | O_CLOEXEC) : -1;
  if (memory < 0)
    return false;
  Hits hits;
  for (const Mapping &mapping : mappings)
    search(memory, mapping, referents, hits);
  close(memory);
  const uint64_t stack = threadStack().first;
  std::erase_if(
      hits, [&](const auto &hit) { return stack != 0 && hit.first >= stack && hit.first < frame; });

  std::map<uint64_t, bool> pagesOfCuda;
  for (const auto &[address, referent] : hits) {
    const auto [page, added] = pagesOfCuda.try_emplace(address / kPageBytes);
    if (const std::optional<LoadedFile> file = added ? loadedFileAt(address) : std::nullopt)
      page->second = isCuda(file->path);
    referent->found |= !page->second;
  }
  return true;
}

} // namespace cuvet::runtime
