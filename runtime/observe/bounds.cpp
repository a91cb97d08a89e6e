#include "runtime/observe/bounds.h"

#include "runtime/observe/session.h"

#include <cstring>

namespace cuvet::runtime {
namespace {

/// Whether a launch is told this many bytes, as such or as elements of a usual size. One number
/// that equals `rows` is taken for the height.
bool isTold(const LaunchRecord &launch, uint64_t bytes, uint64_t rows = 0) {
  const auto matches = [&](uint64_t count) {
    constexpr uint64_t kLargestElement = 32;
    return count != 0 && bytes % count == 0 && bytes / count <= kLargestElement;
  };
  for (size_t offset = 0; offset + sizeof(uint32_t) <= launch.arguments.size();
       offset += sizeof(uint32_t)) {
    uint32_t number = 0;
    std::memcpy(&number, &launch.arguments[offset], sizeof number);
    if (number == rows)
      rows = 0;
    else if (matches(number))
      return true;
  }
  return matches(uint64_t{launch.shape.grid[0]} * launch.shape.block[0]);
}

/// A kernel that knows of the padding, and not where it starts, is meant to take whole rows.
bool hasPadding(const Allocation &allocation, const LaunchRecord &launch) {
  return allocation.rowBytes != 0 && allocation.rowBytes < allocation.pitch &&
         allocation.bytes <= UINT32_MAX &&
         (isTold(launch, allocation.rowBytes, allocation.bytes / allocation.pitch) ||
          !(isTold(launch, allocation.pitch) || isTold(launch, allocation.bytes)));
}

Bounds boundsOf(State &state, Address pointer, const LaunchRecord &launch) {
  const Allocation *allocation = state.memory.find(pointer);
  if (!allocation || !allocation->factsAt(pointer).extent ||
      (allocation->life == Life::Freed && !allocation->quarantined))
    return {};
  // Where buffers touch, the start of one is also the end of another, or a third less its length.
  const bool touches = state.memory.find(allocation->base - 1) ||
                       state.memory.find(allocation->base + allocation->bytes);
  return {.start = allocation->base,
          .bytes = allocation->quarantined ? 0 : allocation->bytes,
          .doubtful = pointer != allocation->base || touches,
          .onHost = allocation->space != Space::Device,
          .pitch = hasPadding(*allocation, launch) ? allocation->pitch : 0,
          .rowBytes = allocation->rowBytes};
}

} // namespace

ArgumentBounds findBounds(const LaunchRecord &launch, const ptx::Footprint &footprint) {
  ArgumentBounds found;
  const LockedState state;
  for (const auto &[offset, use] : footprint.arguments) {
    Address pointer = 0;
    if (offset + sizeof pointer <= launch.arguments.size())
      std::memcpy(&pointer, &launch.arguments[offset], sizeof pointer);
    Bounds &bounds = found[offset] = boundsOf(*state, pointer, launch);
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
  for (const ptx::Window &window : clone.code.windows) {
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
