#include "runtime/observe/mailbox.h"

#include "checks/rules.h"
#include "checks/runtime_rules.h"
#include "checks/wording.h"
#include "runtime/host/names.h"
#include "runtime/observe/bounds.h"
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
  bool knowsThread = true;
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
    std::optional<CheckedLaunch> source = senderOf(letter, state, deep);
    if (!source)
      continue;
    // The thread has lived to its end, so this check explains no fault.
    if (source->clone)
      deep.mailbox->failedChecks[letter.launch != 0 ? source->failedCheck
                                                    : source->clone->failedCheck] = {};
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

  /// Whether the device could not have made the access that `run` found.
  bool faults(const Fault &fault) const {
    if (site.variable || fault.check == Check::MisalignedAccess)
      return true;
    const LockedState state;
    const Address address = complaint.letter.address;
    const Allocation *record = state->memory.find(address);
    return record ? record->life != Life::Live && !record->quarantined
                  : !state->memory.findNear(address, ptx::kGranuleBytes);
  }

  bool mayBeFlat = false;      ///< The program may use a pitched buffer as a plain one.
  bool reachedAnother = false; ///< An access was let pass, as it may be another buffer's.

private:
  void describe(KernelAccess &facts, const ptx::Member &member) {
    facts.kernel = inspector.keep(launch.kernel->shortName());
    facts.access = siteOf(launch, complaint.context, member.source);
    facts.written = member.written;
    facts.width = member.bytes;
    facts.thread = complaint.knowsThread
                       ? inspector.keep(spellThread(launch.shape, complaint.letter.block,
                                                    complaint.letter.thread))
                       : "a thread that then faulted";
  }

  /// Whether an aligned access lands in live memory other than that of `pointer`, and may be meant
  /// to.
  bool isAnothers(Address pointer, Address address, uint32_t bytes) {
    if (address % bytes != 0)
      return false;
    std::optional<Allocation> target = allocationAt(address);
    if (const std::optional<Allocation> own = allocationAt(pointer);
        (own && own->contains(address)) || !isLive(address, bytes) ||
        (site.variable && (!target || target->kind == Allocation::Kind::Symbol)))
      return false;
    const bool moved = !target || mayBeMoved(launch, pointer, site.inputs, *target, bytes);
    reachedAnother |= moved;
    return moved;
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
    const auto &variables = complaint.source.clone->variables;
    if (const auto found = variables.find(variable.name);
        found != variables.end() &&
        isAnothers(found->second, found->second + *facts.start, member.bytes))
      return std::nullopt;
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
      if (!site.padding && isAnothers(origin.value, address, member.bytes))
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
    mayBeFlat = record && !record->copiedByRows;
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

/// Says whether the finding accounts for a fault.
bool report(const Complaint &complaint) {
  const LaunchRecord &launch = complaint.source.launch;
  Examiner examiner(complaint);
  const Verdict verdict = examiner.run();
  if (verdict && examiner.mayBeFlat)
    session().reporter.reportIfFails(*verdict, launch.site, kNoSite);
  else if (verdict)
    session().reporter.report(*verdict, launch.site, kNoSite,
                              !launch.explained && complaint.knowsThread
                                  ? Reporter::Occurrence::New
                                  : Reporter::Occurrence::MaybeCounted);
  else if (examiner.reachedAnother)
    session().reporter.gap(cat("kernel '", launch.kernel->shortName(),
                               "' reaches one live buffer from a pointer to another, which may be "
                               "meant; those accesses were not judged"));
  return verdict && examiner.faults(*verdict);
}

} // namespace

std::pair<size_t, Address> takeFailedCheck(DeepContext &deep, bool lasting) {
  auto &checks = deep.mailbox->failedChecks;
  const size_t half = checks.size() / 2;
  const size_t index = lasting ? half + deep.lastingChecks++ % half : deep.serials % half;
  checks[index] = {};
  return {index, deep.mailboxOnDevice + offsetof(ptx::Mailbox, failedChecks) +
                     index * sizeof(ptx::FailedCheck)};
}

bool reportFailedChecks(Handle context, std::span<const LaunchRecord> unfinished) {
  std::vector<Complaint> complaints;
  if (const LockedState state; state->deep[context].mailbox) {
    const DeepContext &deep = state->deep[context];
    const auto consider = [&](const CheckedLaunch &source) {
      if (!source.clone || source.launch.context != context ||
          std::ranges::count(unfinished, source.launch.number, &LaunchRecord::number) == 0)
        return;
      for (const size_t index : {source.failedCheck, source.clone->failedCheck})
        if (const ptx::Letter letter = deep.mailbox->failedChecks[index].asLetter();
            letter.check < source.clone->checks.sites.size())
          complaints.push_back({letter, source, state->contexts[context], /*knowsThread=*/false});
    };
    std::ranges::for_each(deep.launches, consider);
    for (const auto &[handle, graph] : state->graphs)
      for (const auto &[node, launch] : graph.checked)
        consider(graph.asLaunched(launch));
  }
  return std::ranges::count_if(complaints, report) != 0;
}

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
  for (const Complaint &complaint : complaints)
    if (complaint.source.clone)
      report(complaint);
    else
      reportChangedZone(complaint.source.launch, complaint.letter.address);
}

} // namespace cuvet::runtime
