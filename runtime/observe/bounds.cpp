#include "runtime/observe/bounds.h"

#include "runtime/observe/session.h"

#include <cstring>

namespace cuvet::runtime {
namespace {

/// The numbers from which a kernel may work out where its data is.
struct Numbers {
  std::vector<uint32_t> arguments; ///< In 32 bits each, which a small one of 64 bits is too.
  uint64_t threads = 0;            ///< Along x, in the whole grid.
};

Numbers numbersOf(const LaunchRecord &launch) {
  std::vector<uint32_t> arguments(launch.arguments.size() / sizeof(uint32_t));
  std::memcpy(arguments.data(), launch.arguments.data(), std::span(arguments).size_bytes());
  return {std::move(arguments), uint64_t{launch.shape.grid[0]} * launch.shape.block[0]};
}

/// Whether an argument, as an index or an offset, leads from the start of this buffer to the start
/// of another. The pointer may then be that one's, moved back for a kernel that counts from there.
bool leadsToAnother(State &state, const Allocation &allocation, const Numbers &numbers,
                    uint32_t element) {
  for (const uint64_t number : numbers.arguments)
    for (const uint64_t distance : {number, number * element})
      if (const Allocation *other = distance >= allocation.bytes
                                        ? state.memory.find(allocation.base + distance)
                                        : nullptr;
          other && other->life == Life::Live && other->base == allocation.base + distance)
        return true;
  return false;
}

/// Whether a launch is told this many bytes, as such or as elements of a usual size. One number
/// that equals `rows` is taken for the height.
bool isTold(const Numbers &numbers, uint64_t bytes, uint64_t rows = 0) {
  const auto matches = [&](uint64_t count) {
    constexpr uint64_t kLargestElement = 32;
    return count != 0 && bytes % count == 0 && bytes / count <= kLargestElement;
  };
  for (const uint32_t number : numbers.arguments) {
    if (number == rows)
      rows = 0;
    else if (matches(number))
      return true;
  }
  return matches(numbers.threads);
}

/// A kernel that knows of the padding, and not where it starts, is meant to take whole rows.
bool hasPadding(const Allocation &allocation, const Numbers &numbers) {
  return allocation.rowBytes != 0 && allocation.rowBytes < allocation.pitch &&
         allocation.bytes <= UINT32_MAX &&
         (isTold(numbers, allocation.rowBytes, allocation.bytes / allocation.pitch) ||
          !(isTold(numbers, allocation.pitch) || isTold(numbers, allocation.bytes)));
}

Bounds boundsOf(State &state, Address pointer, const Numbers &numbers, uint32_t element) {
  const Allocation *allocation = state.memory.find(pointer);
  if (!allocation || !allocation->factsAt(pointer).extent ||
      (allocation->life == Life::Freed && !allocation->quarantined))
    return {};
  // Where buffers touch, the start of one is also the end of another, or a third less its length.
  const bool touches = state.memory.find(allocation->base - 1) ||
                       state.memory.find(allocation->base + allocation->bytes);
  return {.start = allocation->base,
          .bytes = allocation->quarantined ? 0 : allocation->bytes,
          .doubtful = pointer != allocation->base || touches ||
                      leadsToAnother(state, *allocation, numbers, element),
          .onHost = allocation->space != Space::Device,
          .pitch = hasPadding(*allocation, numbers) ? allocation->pitch : 0,
          .rowBytes = allocation->rowBytes};
}

} // namespace

ArgumentBounds findBounds(const LaunchRecord &launch, const ptx::Footprint &footprint) {
  ArgumentBounds found;
  const Numbers numbers = numbersOf(launch);
  const LockedState state;
  for (const auto &[offset, use] : footprint.arguments) {
    Address pointer = 0;
    if (offset + sizeof pointer <= launch.arguments.size())
      std::memcpy(&pointer, &launch.arguments[offset], sizeof pointer);
    Bounds &bounds = found[offset] = boundsOf(*state, pointer, numbers, use.widest);
    bounds.widest = use.widest;
    bounds.misaligned = pointer % use.widest != 0;
  }
  return found;
}

ptx::Variant variantFor(const ArgumentBounds &bounds) {
  ptx::Variant variant;
  for (const auto &[offset, buffer] : bounds) {
    variant.lenient |= buffer.doubtful;
    variant.misaligned |= buffer.misaligned;
    if (buffer.pitch != 0)
      variant.pitched.push_back(offset);
  }
  return variant;
}

std::vector<uint64_t> wordsFor(const Clone &clone, const ArgumentBounds &bounds) {
  std::vector<uint64_t> words{0, clone.spare};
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
