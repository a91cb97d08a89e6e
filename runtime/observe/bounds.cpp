#include "runtime/observe/bounds.h"

#include "runtime/observe/driver.h"
#include "runtime/observe/session.h"
#include "runtime/observe/tracing.h"

#include <algorithm>
#include <cstring>

namespace cuvet::runtime {
namespace {

constexpr uint64_t kLargestElement = 32;

template <class Number> Number argumentAt(const LaunchRecord &launch, size_t offset) {
  Number number = 0;
  if (offset + sizeof number <= launch.arguments.size())
    std::memcpy(&number, &launch.arguments[offset], sizeof number);
  return number;
}

/// The offsets of the 32-bit words of the arguments, which a small number of 64 bits is too.
std::vector<size_t> wordsOf(const LaunchRecord &launch, const ptx::Inputs *only = nullptr) {
  std::vector<size_t> offsets;
  for (size_t index = 0; index < launch.arguments.size() / ptx::Inputs::kWordBytes; ++index)
    if (!only || (index < only->words.size() && only->words[index]))
      offsets.push_back(index * ptx::Inputs::kWordBytes);
  return offsets;
}

/// Whether a number gives this many bytes, as such or as elements of up to this size.
bool measures(uint64_t count, uint64_t bytes, uint64_t largest = kLargestElement) {
  return count != 0 && bytes % count == 0 && bytes / count <= largest;
}

/// Whether the kernel takes padded rows for packed ones: it steps by the width, or is told the size
/// of the packed rows. One that steps by the pitch may use the padding of its own rows.
bool ignoresPitch(const Allocation &allocation, const LaunchRecord &launch,
                  const ptx::Footprint::Use &use) {
  if (allocation.rowBytes == 0 || allocation.rowBytes >= allocation.pitch ||
      allocation.bytes > UINT32_MAX || use.inputs.unknown)
    return false;
  bool usesWidth = false;
  for (const size_t offset : wordsOf(launch, &use.inputs)) {
    const auto number = argumentAt<uint32_t>(launch, offset);
    const bool width = measures(number, allocation.rowBytes);
    // It may also step by several rows, or upwards.
    const uint64_t step = std::abs(int64_t{static_cast<int32_t>(number)});
    if (measures(step, allocation.pitch, width ? use.widest : kLargestElement) ||
        (step != 0 && step * use.widest % allocation.pitch == 0))
      return false;
    usesWidth |= width && number != allocation.bytes / allocation.pitch;
  }
  const uint64_t packed = allocation.bytes / allocation.pitch * allocation.rowBytes;
  const auto isTold = [&](uint64_t bytes) {
    return std::ranges::any_of(wordsOf(launch), [&](size_t offset) {
      return uint64_t{argumentAt<uint32_t>(launch, offset)} * use.widest == bytes;
    });
  };
  const uint64_t threads = volumeOf(launch.shape.grid) * volumeOf(launch.shape.block);
  return usesWidth ||
         (!isTold(allocation.bytes) && (isTold(packed) || threads * use.widest == packed));
}

Bounds boundsOf(State &state, Address pointer, const LaunchRecord &launch,
                const ptx::Footprint::Use &use) {
  const Allocation *allocation = state.memory.find(pointer);
  if (!allocation || !allocation->factsAt(pointer).extent ||
      (allocation->life == Life::Freed && !allocation->quarantined))
    return {};
  return {.start = allocation->base,
          .bytes = allocation->quarantined ? 0 : allocation->bytes,
          .pitch = ignoresPitch(*allocation, launch, use) ? allocation->pitch : 0,
          .rowBytes = allocation->rowBytes};
}

/// Whether one of the arguments in an address, as an index or an offset, leads to another buffer.
bool hasDistance(const LaunchRecord &launch, Address pointer, const ptx::Inputs &inputs,
                 const Allocation &target, uint32_t width) {
  const LockedState state;
  const auto distance = static_cast<int64_t>(target.base - pointer);
  const auto leadsAway = [&](int64_t number) {
    // A stride may count rows or pages.
    if (number != 0 && number != -1 && number != 1 && distance % number == 0)
      return true;
    return std::ranges::any_of(std::array{1U, 2U, 4U, 8U, 16U, width}, [&](uint64_t element) {
      const Allocation *other =
          state->memory.find(pointer + static_cast<uint64_t>(number) * element);
      return other && other->base != pointer && other->life == Life::Live;
    });
  };
  return std::ranges::any_of(wordsOf(launch, &inputs), [&](size_t offset) {
    const auto whole = argumentAt<Address>(launch, offset);
    return whole != pointer && (target.contains(whole) || leadsAway(static_cast<int64_t>(whole)) ||
                                leadsAway(argumentAt<uint32_t>(launch, offset)) ||
                                leadsAway(argumentAt<int32_t>(launch, offset)));
  });
}

/// Whether the first thread is seen to work in the pointer's own buffer, or just before it. Then
/// the others have run off that buffer.
bool startsInOwn(const LaunchRecord &launch, Address pointer) {
  const ptx::Entry *entry = entryOf(launch, currentContext(), false);
  if (!entry)
    return false;
  bool any = false;
  const ptx::Trace trace = traceThreads(launch, *entry).front().trace;
  for (const ptx::Access &access : trace.accesses) {
    if (!access.origin || access.origin->value != pointer || !access.address)
      continue;
    if (const std::optional<Allocation> other = allocationAt(*access.address);
        other && other->base != pointer && *access.address - other->base < other->bytes / 2)
      return false;
    any = true;
  }
  return any;
}

} // namespace

ArgumentBounds findBounds(const LaunchRecord &launch, const ptx::Footprint &footprint) {
  ArgumentBounds found;
  const LockedState state;
  for (const auto &[offset, use] : footprint.arguments) {
    const auto pointer = argumentAt<Address>(launch, offset);
    Bounds &bounds = found[offset] = boundsOf(*state, pointer, launch, use);
    bounds.widest = use.widest;
    bounds.misaligned = pointer % use.widest != 0;
  }
  return found;
}

bool mayBeMoved(const LaunchRecord &launch, Address pointer, const ptx::Inputs &inputs,
                const Allocation &target, uint32_t width) {
  // A pointer into the middle of a buffer may be another's, less the index that a kernel starts at.
  const std::optional<Allocation> own = allocationAt(pointer);
  const bool moved =
      inputs.unknown || !own || own->base != pointer || pointer == target.base + target.bytes ||
      hasDistance(launch, pointer, inputs, target, width) || !startsInOwn(launch, pointer);
  LockedState()->unseenWork += moved;
  return moved;
}

ptx::Variant variantFor(const ArgumentBounds &bounds) {
  ptx::Variant variant;
  for (const auto &[offset, buffer] : bounds) {
    variant.misaligned |= buffer.misaligned;
    if (buffer.pitch != 0)
      variant.pitched.push_back(offset);
  }
  return variant;
}

std::vector<uint64_t> wordsFor(const Clone &clone, const ArgumentBounds &bounds) {
  std::vector<uint64_t> words(ptx::kWordsBeforeWindows);
  for (const ptx::Window &window : clone.checks.windows) {
    const auto found = bounds.find(window.argumentOffset);
    const Bounds buffer = found == bounds.end() ? Bounds() : found->second;
    std::array<uint64_t, 2> pair{};
    if (window.kind == ptx::Window::Kind::Bounds)
      pair = {buffer.start, buffer.bytes < window.bytes ? 0 : buffer.bytes - window.bytes + 1};
    else if (window.kind == ptx::Window::Kind::Rows)
      pair = {UINT64_MAX / buffer.pitch + 1, buffer.pitch | buffer.rowBytes << 32};
    words.insert(words.end(), pair.begin(), pair.end());
  }
  return words;
}

} // namespace cuvet::runtime
