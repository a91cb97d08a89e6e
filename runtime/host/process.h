// What this process has at an address: which loaded file, and which mapping.
//
// Both answers are slow to get, and are for explaining a fault, not for finding one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cuvet::runtime {

/// Addresses reach the runtime as integers.
template <class Target> Target *at(uint64_t address) {
  return reinterpret_cast<Target *>(address); // NOLINT(performance-no-int-to-ptr)
}

constexpr uint64_t kPageBytes = 4096;

inline uint64_t addressOf(const void *pointer) { return reinterpret_cast<uint64_t>(pointer); }

struct LoadedFile {
  std::string path;
  uint64_t bias = 0;                     ///< What the loader added to the file's addresses.
  bool writable = false;                 ///< Of the segment that was asked about.
  std::pair<uint64_t, uint64_t> segment; ///< Where that begins and ends.
};

std::optional<LoadedFile> loadedFileAt(uint64_t address);

struct Mapping {
  uint64_t begin = 0;
  uint64_t end = 0;
  bool readable = false;
  bool writable = false;
  std::string name;
};

/// The mappings at the moment it is made.
class MemoryMap {
public:
  MemoryMap();

  const std::vector<Mapping> &all() const { return mappings; }
  const Mapping *find(uint64_t address) const;
  /// How many bytes the host can read from here on, across neighbouring mappings.
  uint64_t readableFrom(uint64_t address) const;

private:
  std::vector<Mapping> mappings;
};

/// The lowest address and the size of this thread's stack. Zeros if they are not known.
std::pair<uint64_t, uint64_t> threadStack();

/// The function on this thread whose frame holds an address: one of its return addresses, or zero
/// if the frame is not found. Nothing where the address is not on this thread's stack.
std::optional<uint64_t> frameHolding(uint64_t address);

} // namespace cuvet::runtime
