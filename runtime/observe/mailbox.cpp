#include "runtime/observe/mailbox.h"

#include "checks/rules.h"
#include "checks/runtime_rules.h"
#include "checks/wording.h"
#include "runtime/host/names.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/session.h"
#include "runtime/observe/zone_reads.h"

#include <algorithm>
#include <cstring>
#include <sys/mman.h>

namespace cuvet::runtime {
namespace {

struct Complaint {
  ptx::Letter letter;
  CheckedLaunch source;
  Context context;
};

std::optional<CheckedLaunch> senderOf(const ptx::Letter &letter, const State &state,
                                      const DeepContext &deep) {
  const auto sent = [&](const CheckedLaunch &launch) {
    return (launch.clone ? launch.clone->id : 0) == letter.module &&
           (letter.launch == 0 || launch.serial == letter.launch) &&
           (!launch.clone || letter.check < launch.clone->checks.sites.size());
  };
  if (const auto found = std::find_if(deep.launches.rbegin(), deep.launches.rend(), sent);
      found != deep.launches.rend())
    return *found;
  for (const auto &[handle, graph] : state.graphs)
    for (const auto &[node, launch] : graph.checked)
      if (sent(launch))
        return graph.asLaunched(launch);
  return std::nullopt;
}

void collect(State &state, Handle context, DeepContext &deep, std::vector<Complaint> &complaints) {
  while (deep.mailbox) {
    ptx::Letter &next = deep.mailbox->letters[deep.lettersRead % ptx::Mailbox::kCapacity];
    const uint32_t number = std::atomic_ref(next.number).load(std::memory_order_acquire);
    if (static_cast<int32_t>(number - deep.lettersRead) <= 0)
      return;
    ++deep.lettersRead;
    const ptx::Letter letter = next;
    if (std::optional<CheckedLaunch> source = senderOf(letter, state, deep))
      complaints.push_back({letter, std::move(*source), state.contexts[context]});
  }
}

/// Finds which access of the group was wrong, and how.
class Examiner {
public:
  explicit Examiner(const Complaint &complaint)
      : complaint(complaint), launch(complaint.source.launch),
        site(complaint.source.clone->checks.sites[complaint.letter.check]),
        inspector(launch.number) {}

  Verdict run() {
    for (const ptx::Member &member : site.members)
      if (Verdict verdict = site.variable ? inVariable(member) : inAllocation(member))
        return verdict;
    return std::nullopt;
  }

  bool wasStopped() const {
    return site.variable || (site.argumentOffset && !site.padding &&
                             !complaint.source.clone->checks.variant.lenient);
  }

private:
  void describe(KernelAccess &facts, const ptx::Member &member) {
    facts.kernel = inspector.keep(launch.kernel->shortName());
    facts.access = siteOf(launch, complaint.context, member.source);
    facts.written = member.written;
    facts.width = member.bytes;
    facts.thread =
        inspector.keep(spellThread(launch.shape, complaint.letter.block, complaint.letter.thread));
  }

  Verdict inVariable(const ptx::Member &member) {
    using enum ptx::Declaration::Kind;
    const ptx::Declaration &variable = site.variable.value();
    const int64_t first = variable.kind == Global ? static_cast<int64_t>(complaint.letter.address)
                                                  : static_cast<int32_t>(complaint.letter.address);
    const int64_t lowest = std::ranges::min(site.members, {}, &ptx::Member::offset).offset;
    const std::string whole = demangle(std::string(variable.name));
    const std::string name = whole.substr(whole.rfind(':') + 1);
    KernelAccess facts{
        .pointer = {.name = inspector.keep(
                        variable.kind == Local
                            ? "its local arrays"
                            : cat("the ", variable.kind == Shared ? "shared" : "__device__",
                                  " variable '", name, "'")),
                    .space = Space::Device,
                    .family = Family::None,
                    .extent = variable.bytes != 0 ? variable.bytes : launch.shape.sharedBytes,
                    .offset = 0},
        .start = first - lowest + member.offset};
    describe(facts, member);
    if (variable.bytes == 0 && *facts.start + facts.width > facts.pointer.extent &&
        (launch.explained || launch.shape.sharedBytes == 0))
      return launch.explained ? std::nullopt
                              : judgeSharedNeed(launch, *facts.start + facts.width, facts.access);
    if (Verdict verdict = judge(facts))
      return verdict;
    // The variable's own alignment is not known here, but the check on the device has failed.
    facts.pointer.family = Family::Device;
    return std::ranges::all_of(site.members,
                               [&](const ptx::Member &other) {
                                 const int64_t start = first - lowest + other.offset;
                                 return start >= 0 && start + other.bytes <= facts.pointer.extent;
                               })
               ? judgeAlignment(facts)
               : std::nullopt;
  }

  Verdict inAllocation(const ptx::Member &member) {
    const Address address = complaint.letter.address + member.offset;
    ptx::Origin origin{.value = address};
    if (const std::optional<uint32_t> offset = site.argumentOffset) {
      origin.argumentOffset = *offset;
      std::memcpy(&origin.value, &launch.arguments.at(*offset), sizeof origin.value);
      const bool doubtful = std::ranges::count(complaint.source.doubtful, *offset) != 0;
      if (doubtful && !site.padding && address % member.bytes == 0 && isLive(address, member.bytes))
        return std::nullopt;
    } else if (const Pointer target = glance(*LockedState(), address); target.offset) {
      origin.value -= *target.offset;
    }
    KernelAccess facts = accessThrough(launch, complaint.context, origin, inspector);
    if (facts.pointer.life == Life::Unknown)
      return std::nullopt;
    facts.start = address - origin.value;
    describe(facts, member);
    if (!site.padding)
      return judgeAccess(facts, origin.value);
    const std::optional<Allocation> record = allocationAt(origin.value);
    return record && record->rowBytes != 0 && !launch.explained
               ? rules::pitchMisuse(facts, static_cast<int64_t>(record->rowBytes))
               : std::nullopt;
  }

  bool isLive(Address address, uint32_t bytes) {
    const Pointer target = inspector.describe(address, needsOf(complaint.context));
    if (target.extent && target.offset)
      return target.life == Life::Live && *target.offset >= 0 &&
             *target.offset + bytes <= *target.extent;
    return probe(address) != Space::Unknown;
  }

  const Complaint &complaint;
  const LaunchRecord &launch;
  const ptx::CheckSite &site;
  Inspector inspector;
};

} // namespace

Address openMailbox(Handle context) {
  if (const Address known = LockedState()->deep[context].mailboxOnDevice)
    return known;
  void *memory = mmap(nullptr, sizeof(ptx::Mailbox), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    return 0;
  CUdeviceptr address = 0;
  if (DRIVER(cuMemHostRegister)(memory, sizeof(ptx::Mailbox), CU_MEMHOSTREGISTER_DEVICEMAP) !=
          CUDA_SUCCESS ||
      DRIVER(cuMemHostGetDevicePointer)(&address, memory, 0) != CUDA_SUCCESS)
    return 0;
  const LockedState state;
  DeepContext &deep = state->deep[context];
  if (!deep.mailbox) {
    deep.mailbox = static_cast<ptx::Mailbox *>(memory);
    deep.mailboxOnDevice = address;
  }
  return deep.mailboxOnDevice;
}

void readMailboxes() {
  if (!session().options.deep)
    return;
  std::vector<Complaint> complaints;
  {
    const LockedState state;
    for (auto &[context, deep] : state->deep)
      collect(*state, context, deep, complaints);
  }
  for (const Complaint &complaint : complaints) {
    const LaunchRecord &launch = complaint.source.launch;
    if (!complaint.source.clone) {
      reportChangedZone(launch, complaint.letter.address);
      continue;
    }
    Examiner examiner(complaint);
    if (const Verdict verdict = examiner.run())
      session().reporter.report(*verdict, launch.site, kNoSite, !launch.explained);
    else if (!launch.explained && examiner.wasStopped())
      session().reporter.gap(cat("an access of kernel '", launch.kernel->shortName(),
                                 "' was stopped, and what it was aimed at is no longer known"));
  }
}

} // namespace cuvet::runtime
