#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict uninitializedRead(const DeviceRead &read) {
  // A shared variable, which has no allocator, may be written by another thread.
  if (read.written != false || read.pointer.space != Space::Device ||
      read.pointer.family == Family::None)
    return std::nullopt;
  Fault fault{.check = Check::UninitializedRead,
              .severity = Severity::Warning,
              .message = cat(read.kernel ? cat("kernel '", read.reader, "'") : read.reader,
                             " reads ", read.pointer.name,
                             ", device memory that nothing has written; clear or upload it first"),
              .blame = Blame::Source};
  return noteOrigin(fault, read.pointer).note(read.access, "the kernel reads it here");
}

} // namespace cuvet::rules
