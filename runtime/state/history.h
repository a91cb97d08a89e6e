// The queued work that the host has not seen finish, for the checks of ordering.
//
// Each allocation keeps only its latest uses, so a race with older work is missed.
#pragma once

#include "checks/happens_before.h"
#include "runtime/state/launch_log.h"

#include <unordered_map>

namespace cuvet::runtime {

/// Bytes that work is certain to touch.
struct Range {
  Address begin = 0;
  Address end = 0;
  bool written = false;
  bool vague = false; ///< It touches some of these bytes, and not known which.
  ptx::SourceLine source;
};

/// Whether the two are certain to have a byte in common.
constexpr bool overlap(const Range &left, const Range &right) {
  const auto covers = [](const Range &outer, const Range &inner) {
    return !outer.vague && outer.begin <= inner.begin && inner.end <= outer.end;
  };
  if (left.vague || right.vague)
    return covers(left, right) || covers(right, left);
  return left.begin < right.end && right.begin < left.end;
}

/// A launch, a copy, a fill or a stream-ordered release. It never changes once it is in the
/// history.
struct Work {
  HappensBefore::Stamp stamp;
  Handle stream = 0; ///< As the program names it.
  std::string_view call;
  LaunchRecord launch;        ///< Of other work, only the site is set.
  std::vector<Range> touches; ///< A kernel's are traced only when they are needed.
  bool releases = false;
  /// It stays in flight after its call, and no thread of the driver's does it with the CPU.
  bool watchable = true;
};

/// Pages that the host cannot touch unnoticed until some work has finished.
struct Watch {
  Address begin = 0;
  Address end = 0;
  bool managed = false;
  Range touch;
  std::shared_ptr<const Work> work;
};

struct History {
  static constexpr size_t kUsesKept = 16;

  HappensBefore order;

  /// The latest uses of each allocation, by its serial number.
  std::unordered_map<uint64_t, std::vector<std::shared_ptr<const Work>>> uses;
  /// How often the work of a site, or of a pair of sites, has been looked into.
  std::unordered_map<uint64_t, uint32_t> looks;

  struct Awaited {
    std::string_view call;
    SiteId site = kNoSite;
    Pointer event;
  };
  std::unordered_map<Handle, Awaited>
      unrecorded; ///< The events that were waited on, so far in vain.

  std::vector<Watch> watches;
  bool hasCallbacks = false;
};

} // namespace cuvet::runtime
