// The sizes of the host's heap blocks, by the address that each starts at, for --deep.
//
// A block may push another out of the table, which then has no size; none ever has a wrong one.
// Lock-free, and safe before any constructor has run.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

namespace cuvet::runtime {

/// Once, at start-up. Until then, nothing need be told to the table.
void startTrackingHeap();
inline constinit std::atomic<bool> tracksHeap = false;

void addHeapBlock(uint64_t address, uint64_t bytes);
void dropHeapBlock(uint64_t address);
std::optional<uint64_t> heapBlockAt(uint64_t address);

} // namespace cuvet::runtime
