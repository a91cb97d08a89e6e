// The queued work that the host has not seen finish, for the checks of ordering.
//
// Each allocation keeps only its latest uses, so a race with older work is missed.
#pragma once

#include "checks/happens_before.h"
#include "runtime/state/launch_log.h"
#include "runtime/state/ranges.h"
#include "runtime/state/rounds.h"

#include <unordered_map>

namespace cuvet::runtime {

struct Clone;

/// What a launch really touches, which its kernel marks in maps on the device.
struct Recording {
  struct Map {
    Address marks = 0; ///< One byte for each `unit` bytes of the buffer.
    Range buffer;
    uint32_t unit = 1;

    uint64_t size() const { return (buffer.end - buffer.begin + unit - 1) / unit; }
  };

  std::shared_ptr<const Clone> clone;
  Handle context = 0;
  std::vector<Map> maps;
  Handle event = 0; ///< Recorded after the launch.

  // These need the state's lock, until `touches` is set.
  HappensBefore::Stamp stamp;
  bool wanted = false; ///< A suspicion waits for it.
  std::optional<std::vector<Range>> touches;
};

/// A launch, a copy, a fill or a stream-ordered release. It never changes once it is in the
/// history.
struct Work {
  HappensBefore::Stamp stamp;
  Handle stream = 0; ///< As the program names it.
  size_t node = 0;   ///< Of a graph, from 1. Each is a stream of its own.
  std::string_view call;
  LaunchRecord launch;        ///< Of other work, only the site is set.
  std::vector<Range> touches; ///< A kernel's are traced only when they are needed.
  std::shared_ptr<Recording> recording;
  bool releases = false;
  /// It stays in flight after its call, and no thread of the driver's does it with the CPU.
  bool watchable = true;
};

/// Two pieces of work that nothing orders, and that conflict if their recordings overlap.
struct Suspicion {
  std::shared_ptr<const Work> earlier;
  std::shared_ptr<const Work> later;
};

/// Host memory that the host's own code must leave alone until some work has finished.
struct Watch {
  enum class Means : uint8_t {
    Protection,    ///< Of pinned pages.
    ProtectionKey, ///< Of managed pages.
    Lifted,        ///< Its pages were opened for a system call, or a thread that blocks signals.
    Comparison,    ///< With `contents`, when the work ends.
  };

  Address begin = 0;
  Address end = 0;
  Means means = Means::Protection;
  Range touch; ///< What the work is certain to do there.
  std::shared_ptr<const Work> work;
  std::vector<std::byte> contents;
};

/// A load or a store of the host's own, to bytes that queued work uses.
struct HostAccessInFlight {
  std::shared_ptr<const Work> work;
  Range touch;
  Range access;
  SiteId site = kNoSite; ///< None where only a change of the contents was seen.
  bool mayBePoll = false;
};

struct History {
  static constexpr size_t kUsesKept = 16;

  HappensBefore order;

  /// The latest uses of each allocation, by its serial number.
  std::unordered_map<uint64_t, std::vector<std::shared_ptr<const Work>>> uses;
  Rounds comparisons; ///< By pair of sites.

  struct Awaited {
    std::string_view call;
    SiteId site = kNoSite;
    Pointer event;
  };
  std::unordered_map<Handle, Awaited>
      unrecorded; ///< The events that were waited on, so far in vain.

  std::map<SiteId, Awaited> neverRecorded; ///< Those that were then destroyed.

  std::vector<Watch> watches;
  std::vector<HostAccessInFlight> changes;    ///< Found by comparison, and yet to be reported.
  std::optional<HostAccessInFlight> flagRead; ///< It may turn out to be a poll.
  Rounds watchedSites;
  bool hasCallbacks = false;
  bool hasOwnStreams =
      false; ///< The program has made a stream that the legacy one does not wait for.

  std::vector<std::shared_ptr<Recording>> recordings; ///< Those that have yet to be read.
  Rounds recordedSites;
  Rounds recordedStreams; ///< By site and stream.
  std::vector<Suspicion> suspicions;
};

} // namespace cuvet::runtime
