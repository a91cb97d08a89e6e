#include "runtime/observe/host_access.h"

#include "checks/rules.h"
#include "runtime/host/frames.h"
#include "runtime/host/segfault.h"
#include "runtime/observe/inspector.h"
#include "runtime/observe/launches.h"
#include "runtime/observe/session.h"
#include "runtime/observe/transfers.h"
#include "runtime/observe/watches.h"

namespace cuvet::runtime {
namespace {

/// A Bloom filter of the addresses that allocations have started at.
constinit std::array<std::atomic<uint64_t>, 1024> starts{};
/// The crash that follows a wrong `free` needs no finding of its own.
constinit thread_local bool doomed = false;

std::pair<std::atomic<uint64_t> *, uint64_t> bitOf(Address address) {
  const uint64_t hash = mix(0, address);
  return {&starts[hash / 64 % starts.size()], uint64_t{1} << hash % 64};
}

bool mayExplain(const Segfault &segfault) {
  if (!existingSession() || LockedState::heldByThisThread() || doomed)
    return false;
  return Call::current() || mayTrap() ||
         glance(*LockedState(), segfault.address).life != Life::Unknown;
}

Resume explain(const Segfault &segfault, const Stack &stack) {
  Resume resume = Resume::No;
  shielded([&] {
    Caller caller(intern(stack));
    caller.mayIntend = segfault.handled;
    resume = mayTrap() ? explainTrap(caller, segfault) : Resume::No;
    if (resume != Resume::No || explainCopyFault(caller, segfault.address) ||
        explainLaunchFault(caller))
      return;
    Inspector inspector;
    HostAccess access{.pointer = inspector.describe(segfault.address), .written = segfault.written};
    if (const Api *outer = runtimeCall().arguments.api)
      access.call = outer->name;
    else if (const Call *call = Call::current())
      access.call = call->name();
    caller.report(judge(access));
  });
  return resume;
}

} // namespace

void watchOnHost(const Allocation &allocation) {
  if (allocation.space == Space::Handle || allocation.space == Space::Array)
    return;
  watchSegfaults(mayExplain, explain);
  watchedLowBytes[allocation.base % watchedLowBytes.size()].store(true, std::memory_order_relaxed);
  const auto [word, bit] = bitOf(allocation.base);
  word->fetch_or(bit, std::memory_order_relaxed);
}

bool mayStartAllocation(Address address) {
  const auto [word, bit] = bitOf(address);
  return (word->load(std::memory_order_relaxed) & bit) != 0;
}

void checkHostFree(Address address) {
  // Inside a hook, the memory is the driver's or the runtime's own.
  if (!existingSession() || LockedState::heldByThisThread() || Call::current())
    return;
  const std::optional<Allocation> record = allocationAt(address);
  if (!record || record->base != address || record->life != Life::Live)
    return;
  Inspector inspector;
  const Pointer pointer = inspector.describe(address);
  constexpr std::string_view kCall = "free or delete";
  if (record->kind != Allocation::Kind::Registered)
    doomed = Caller().report(judge(Release{kCall, Family::Malloc, pointer}));
  else if (!calledByLibrary(stackAt(record->origin)))
    Caller().report(judge(Registration{.call = kCall,
                                       .action = Registration::Action::Free,
                                       .pointer = pointer,
                                       .registered = true,
                                       .registration = record->origin}));
}

} // namespace cuvet::runtime
