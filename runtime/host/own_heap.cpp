#include "runtime/host/own_heap.h"

#include "runtime/host/loader.h"
#include "runtime/host/process.h"

#include <cstring>

namespace cuvet::runtime {
namespace {

OwnTrailer *trailerOf(void *block) {
  const size_t bytes = block ? usableSize(block) : 0;
  return bytes >= sizeof(OwnTrailer) && bytes % alignof(OwnTrailer) == 0
             ? at<OwnTrailer>(addressOf(block) + bytes - sizeof(OwnTrailer))
             : nullptr;
}

} // namespace

size_t usableSize(void *block) {
  static constinit Next<size_t(void *)> next{"malloc_usable_size"};
  auto *function = next.get();
  return function && block ? function(block) : 0;
}

void markOwnBlock(void *block) {
  if (!anyOwnBlocks.load(std::memory_order_relaxed))
    anyOwnBlocks = true;
  if (OwnTrailer *trailer = trailerOf(block))
    *trailer = {OwnTrailer::sealAt(addressOf(trailer)), addressOf(trailer) - addressOf(block)};
}

void unmarkOwnBlock(void *block, bool clears) {
  // A larger block goes back to the system.
  constexpr uint64_t kLargestCleared = uint64_t{128} << 10;
  OwnTrailer *trailer = trailerOf(block);
  if (!trailer || trailer->seal != OwnTrailer::sealAt(addressOf(trailer)))
    return;
  *trailer = {};
  if (const uint64_t bytes = addressOf(trailer) - addressOf(block);
      clears && bytes <= kLargestCleared)
    std::memset(block, 0, bytes);
}

} // namespace cuvet::runtime
