// The rules about missing waits, and their facts. A witness asks `HappensBefore` whether two uses
// of the same bytes are ordered, and asks these rules about the pairs that are not.
#pragma once

#include "checks/fault.h"

namespace cuvet {

/// One use of a buffer, by the host or by queued work.
struct Touch {
  enum class By : uint8_t { Host, Copy, Kernel, HostFree, QueuedFree };

  By by = By::Host;
  std::string_view name;   ///< Of the call or the kernel; empty for the host's own load or store.
  std::string_view stream; ///< How a message names it: "'upload'", "the default stream".
  bool written = false;
  bool atomic = false; ///< Or volatile: meant to be seen by others as it happens.
  SiteId site = kNoSite;
};

/// A use of bytes that earlier queued work may still be using.
struct Overlap {
  Pointer pointer;
  Touch earlier;
  Touch later;

  bool conflicts() const {
    return (earlier.written || later.written) && !(earlier.atomic && later.atomic);
  }
};

struct EventWait {
  std::string_view call;
  Pointer event;
  std::optional<bool> recorded; ///< Before this call.
  SiteId laterRecord = kNoSite;
};

/// "kernel 'blur' writes", "cudaMemcpyAsync reads".
std::string describe(const Touch &touch);

/// Starts a fault with notes at the earlier work and at the allocation.
Fault overlapFault(Check check, const Overlap &overlap, std::string message);

Verdict judge(const Overlap &overlap);

namespace rules {

Verdict freeInFlight(const Overlap &overlap);
Verdict hostAccessInFlight(const Overlap &overlap);
Verdict streamRace(const Overlap &overlap);
Verdict unrecordedEvent(const EventWait &wait);

} // namespace rules
} // namespace cuvet
