// What --deep keeps for a context: the instrumented copies of its kernels, and their launches.
#pragma once

#include "runtime/ptx/instrument.h"
#include "runtime/ptx/protocol.h"
#include "runtime/state/kernel.h"

#include <deque>

namespace cuvet::runtime {

/// Never changes once it is made.
struct Clone {
  struct Constant {
    Address copy = 0;
    Address original = 0;
    size_t bytes = 0;
  };

  std::shared_ptr<Kernel> kernel; ///< Whose image the checks view.
  ptx::Checks checks;
  uint32_t id = 0;
  Handle function = 0;
  Handle original = 0;    ///< As a CUfunction.
  size_t failedCheck = 0; ///< In the mailbox, for its functions that are not inlined.
  std::map<std::string, Address, std::less<>> variables; ///< The original's.
  std::vector<Constant> constants;
};

struct CloneKey {
  std::shared_ptr<Kernel> kernel;
  ptx::Variant variant;
  Handle stream =
      0; ///< Each has its own copy of a kernel's constants, so that refreshes do not race.
  bool capped = false; ///< To the original's registers.

  auto operator<=>(const CloneKey &) const = default;
};

struct CheckedLaunch {
  uint64_t serial = 0;
  std::shared_ptr<const Clone> clone; ///< Null where only red zones are read after it.
  LaunchRecord launch;
  size_t failedCheck = 0; ///< Its index in the mailbox.
};

struct DeepContext {
  static constexpr size_t kRememberedLaunches = 2048;

  ptx::Mailbox *mailbox = nullptr; ///< Stays mapped for good.
  Address mailboxOnDevice = 0;
  uint32_t lettersRead = 0;

  Address shadow = 0;
  std::map<Address, Address> shadowed; ///< The ranges that it forbids now.
  std::optional<uint64_t> shadowVersion;

  /// In both, null stands for a kernel that cannot be instrumented.
  std::map<std::shared_ptr<Kernel>, std::shared_ptr<const ptx::Footprint>> footprints;
  std::map<CloneKey, std::shared_ptr<const Clone>> clones;
  std::deque<CheckedLaunch> launches;
  uint64_t serials = 0;
  size_t lastingChecks = 0; ///< How many clones and graph nodes have had a `FailedCheck`.

  std::optional<Handle> zoneReader; ///< Zero if it cannot be had.

  Address arena = 0; ///< Where recordings have their maps.
  uint64_t arenaUsed = 0;
  size_t openRecordings = 0;

  void remember(CheckedLaunch launch) {
    if (launches.size() == kRememberedLaunches)
      launches.pop_front();
    launches.push_back(std::move(launch));
  }
};

} // namespace cuvet::runtime
