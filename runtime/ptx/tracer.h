// Follows one thread of one launch through a kernel's PTX, on the host, to learn which accesses it
// is certain to make.
//
// The arguments and the launch's shape are known. Floats, and most of what is loaded, are not. The
// trace ends at the first branch that depends on something unknown, so it never guesses: a pointer
// that the kernel tests before following is followed only where the test passes.
#pragma once

#include "runtime/ptx/module.h"

#include <array>
#include <cstddef>
#include <functional>
#include <span>

namespace cuvet::ptx {

using Extent = std::array<uint32_t, 3>;

struct Thread {
  Extent grid{1, 1, 1};
  Extent block{1, 1, 1};
  Extent blockIndex{};
  Extent threadIndex{};
  std::span<const Parameter> parameters;
  std::span<const std::byte> arguments;
  /// What global memory holds when the kernel starts, where that is known.
  std::function<std::optional<uint64_t>(uint64_t address, size_t bytes)> memory;
};

/// A value that an address was computed from, and where the kernel got it.
struct Origin {
  uint64_t value = 0;
  std::optional<size_t> argumentOffset;
  std::optional<uint64_t> loadedFrom;
};

/// What a thread is certain to do with a value that it has loaded.
enum class Usage : uint8_t {
  None,   ///< It may discard it, or mask it out.
  Stores, ///< It stores it, or what it computes from it, where it may still be ignored.
  Relies, ///< It goes into an address or an atomic.
};

/// An access to global memory. At least one of its origin and its address is known.
struct Access {
  std::optional<Origin> origin;
  std::optional<uint64_t> address;
  uint32_t bytes = 0;
  bool written = false;
  bool atomic = false;
  bool partial = false; ///< It loads more than it uses.
  SourceLine source;
  NameId base = 0; ///< The register that holds the address.
  Usage usage = Usage::None;
  bool afterSynchronizing = false; ///< It may see what other threads of the launch have written.
};

struct Trace {
  size_t steps = 0;
  std::vector<Access> accesses;
  std::vector<size_t> storedArguments; ///< The offsets of those that it stores in global memory.
  uint64_t dynamicSharedBytes = 0;     ///< Up to the last one that is touched.
  SourceLine sharedSource;
};

/// How far a thread is followed, and so how much of a kernel is worth reading.
constexpr size_t kTraceSteps = 1500;

Trace trace(const Entry &entry, const Thread &thread);

} // namespace cuvet::ptx
