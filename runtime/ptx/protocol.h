// What an instrumented kernel and the host tell each other.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace cuvet::ptx {

/// The kernel gets one more parameter, of 64-bit words: the launch's serial number, the address of
/// its `FailedCheck`, and then two for each `Window`.
constexpr size_t kWordsBeforeWindows = 2;

/// The module's own array of 64-bit constants. The addresses of the original's variables follow.
constexpr const char *kTableName = "cuvet_table";
enum TableSlot : uint8_t {
  MailboxSlot,
  ShadowSlot,
  ModuleSlot,
  FailedCheckSlot, ///< For the functions that are not inlined, which cannot read the parameter.
  FirstVariableSlot
};

/// A failed check's number shares a register with the upper part of its address.
constexpr unsigned kCheckBits = 14;
constexpr size_t kMostChecks = (size_t{1} << kCheckBits) - 1;

/// What red zones are filled with.
constexpr uint8_t kZonePattern = 0xcb;

/// The parameter of the kernel that reads red zones. It takes a block for each, and sends a letter
/// from module 0 with the first byte that has changed.
struct ZoneList {
  static constexpr size_t kCapacity = 32;
  static constexpr unsigned kThreads = 768; ///< One for each byte of the longest zone.

  uint64_t launch = 0;
  uint64_t mailbox = 0;
  std::array<std::array<uint64_t, 2>, kCapacity> zones{}; ///< Where each begins and ends.
};
constexpr const char *kZoneReaderName = "cuvet_read_zones";

/// A thread's last failed check. Each check sends at most one of these for each launch.
struct Letter {
  uint64_t address = 0; ///< Of the group's anchor; in a variable, its offset.
  uint64_t launch = 0;  ///< Zero from a function that is not inlined, which does not know it.
  std::array<uint32_t, 3> thread{};
  uint32_t check = 0;
  std::array<uint32_t, 3> block{};
  uint32_t module = 0;
  uint32_t number = 0; ///< From 1, and written last.
  std::array<uint32_t, 3> padding{};
};

/// Written before each access that fails its check, as a thread that faults sends no letter.
struct alignas(8) FailedCheck {
  uint32_t low = 0;
  uint32_t highAndCheck = 0; ///< The number of the check is from 1.

  Letter asLetter() const {
    const auto high = static_cast<int32_t>(highAndCheck) >> kCheckBits;
    return {.address = static_cast<uint64_t>(high) << 32 | low,
            .check = static_cast<uint32_t>(highAndCheck & kMostChecks) - 1};
  }
};

/// In host memory, where it can be read with no call, even after a fault.
struct Mailbox {
  static constexpr uint32_t kCapacity = 4096;

  std::array<Letter, kCapacity> letters;
  uint32_t sent = 0;
  std::array<FailedCheck, 16384> failedChecks;
};

/// The shadow shows the memory that no access may touch. It has a 32-bit entry for each granule,
/// modulo its length: the key of the first such byte there, or zero.
constexpr unsigned kGranuleBits = 9;
constexpr unsigned kShadowBits = 18;
constexpr uint64_t kGranuleBytes = uint64_t{1} << kGranuleBits;
constexpr uint64_t kShadowEntries = uint64_t{1} << kShadowBits;

/// An address is forbidden if its key is less than a granule above its entry.
constexpr uint32_t shadowKey(uint64_t address) {
  return static_cast<uint32_t>(address >> (kGranuleBits + kShadowBits) << (kGranuleBits + 1) |
                               address % kGranuleBytes);
}

} // namespace cuvet::ptx
