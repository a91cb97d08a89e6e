// Where the code of the driver, CUPTI and libunwind is, to tell their calls of the C library from
// the program's.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

namespace cuvet::runtime {

struct CodeRange {
  std::atomic<uint64_t> begin;
  std::atomic<uint64_t> end;
};
inline constinit std::array<CodeRange, 3> driverCode{};

/// Notes the library that has code at this address.
void noteDriverCode(uint64_t address);

/// Lock-free, and quick enough for every `malloc`.
inline bool isDriverCode(uint64_t address) {
  return std::ranges::any_of(driverCode, [&](const CodeRange &code) {
    return address < code.end.load(std::memory_order_relaxed) &&
           address >= code.begin.load(std::memory_order_relaxed);
  });
}

} // namespace cuvet::runtime
