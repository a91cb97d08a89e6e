#include "runtime/observe/device_fault.h"

#include "checks/rules.h"
#include "checks/wording.h"
#include "runtime/host/frames.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/mailbox.h"
#include "runtime/observe/session.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

constexpr size_t kMostSuspects = 4;
constexpr size_t kMostPhrases = 8;

/// The latest unfinished launch of each kernel at each site, oldest first.
std::vector<LaunchRecord> suspectsAmong(const std::vector<LaunchRecord> &unfinished) {
  std::vector<LaunchRecord> suspects;
  const auto add = [&](LaunchRecord launch) {
    std::erase_if(suspects, [&](const LaunchRecord &other) {
      return other.site == launch.site && other.kernel == launch.kernel &&
             other.arguments == launch.arguments;
    });
    suspects.push_back(std::move(launch));
  };
  for (const LaunchRecord &launch : unfinished) {
    if (launch.kernel)
      add(launch);
    else if (launch.graph)
      for (const Graph::Node &node : launch.graph->nodes)
        if (node.enabled && node.launch.kernel)
          add(asLaunched(node.launch, launch));
  }
  return suspects;
}

/// The pointers that a launch was given, and those in the uploaded data that they lead to.
std::vector<ptx::Origin> pointersOf(const LaunchRecord &launch) {
  std::vector<ptx::Origin> origins;
  const LockedState state;
  forEachWord(launch.arguments, [&](size_t offset, Word word) {
    origins.push_back({.value = word, .argumentOffset = offset});
    if (const Upload *upload = state->uploads.find(word))
      forEachWord(upload->bytes, [&](size_t inner, Word stored) {
        origins.push_back({.value = stored, .loadedFrom = upload->base + inner});
      });
  });
  return origins;
}

/// How well an illegal address is explained by a pointer that the device cannot follow.
enum class Weight : uint8_t { None, NullArgument, InsideData, Argument };

Weight weigh(const LaunchRecord &launch, const ptx::Origin &origin, const KernelAccess &facts) {
  const Pointer &pointer = facts.pointer;
  const Kernel &kernel = *launch.kernel;
  const bool whole = origin.argumentOffset && isWholeParameter(kernel, *origin.argumentOffset);
  const std::vector<bool> pointers = kernel.pointerParameters();
  const bool typed = whole && !pointers.empty();
  const bool isPointer = typed && pointers[parameterAt(kernel, *origin.argumentOffset)];
  // A null pointer that a trace did not see followed is likely an optional argument.
  if (pointer.space == Space::Null)
    return isPointer && !kernel.hasPtx ? Weight::NullArgument : Weight::None;
  // Any number looks like an address that nothing allocated, and some look like half of one.
  if (pointer.space == Space::Unset || pointer.truncated)
    return isPointer ? Weight::Argument : Weight::None;
  const bool unreachable = (isPageable(pointer.space) && !facts.pageableAccess) ||
                           pointer.life == Life::Freed || facts.foreignDevice;
  if (!unreachable)
    return Weight::None;
  return whole ? Weight::Argument : Weight::InsideData;
}

struct Culprit {
  Weight weight = Weight::None;
  Verdict verdict;
  SiteId site = kNoSite;
  bool alone = true; ///< No other site has as good an explanation.
};

Culprit findCulprit(std::span<const LaunchRecord> suspects, const Context &context) {
  Culprit culprit;
  for (const LaunchRecord &launch : suspects) {
    Inspector inspector(launch.number);
    for (const ptx::Origin &origin : pointersOf(launch)) {
      if (origin.loadedFrom && !inspector.mappings().find(origin.value))
        continue;
      const KernelAccess facts = accessThrough(launch, context, origin, inspector);
      const Weight weight = weigh(launch, origin, facts);
      if (weight > culprit.weight)
        culprit = {weight, judge(facts), launch.site};
      else if (weight == culprit.weight && launch.site != culprit.site)
        culprit.alone = false;
    }
  }
  return culprit;
}

/// "argument 1 at byte 0 of 400 in device memory, argument 2 = 100"
std::string decode(const LaunchRecord &launch, const Context &context) {
  std::vector<std::string> phrases;
  Inspector inspector(launch.number);
  forEachWord(launch.arguments, [&](size_t offset, Word word) {
    const ptx::Origin origin{.value = word, .argumentOffset = offset};
    const KernelAccess facts = accessThrough(launch, context, origin, inspector);
    const Pointer &pointer = facts.pointer;
    if (pointer.origin != kNoSite && pointer.offset && pointer.extent)
      phrases.push_back(cat(pointer.name, " at byte ", *pointer.offset, " of ", *pointer.extent,
                            " in ", pointer.life == Life::Freed ? "freed " : "",
                            describe(pointer)));
    else if (weigh(launch, origin, facts) != Weight::None)
      phrases.push_back(cat(pointer.name, ", ", describe(pointer)));
  });
  const LaunchShape &shape = launch.shape;
  std::string text =
      cat("a grid of ", shape.grid[0], "x", shape.grid[1], "x", shape.grid[2], " and blocks of ",
          shape.block[0], "x", shape.block[1], "x", shape.block[2]);
  phrases.resize(std::min(phrases.size(), kMostPhrases));
  for (const std::string &phrase : phrases)
    text += cat("; ", phrase);
  return text;
}

/// One launch for each kernel and site, and only the latest few of those.
std::vector<const LaunchRecord *> shortList(const std::vector<LaunchRecord> &suspects,
                                            int64_t &others) {
  std::vector<const LaunchRecord *> listed;
  std::set<std::pair<SiteId, const Kernel *>> seen;
  for (auto launch = suspects.rbegin(); launch != suspects.rend(); ++launch)
    if (seen.emplace(launch->site, launch->kernel.get()).second && listed.size() < kMostSuspects)
      listed.insert(listed.begin(), &*launch);
  others += std::ssize(seen) - std::ssize(listed);
  return listed;
}

} // namespace

std::string_view describeSticky(Status status) {
  switch (status) {
  case CUDA_ERROR_ILLEGAL_ADDRESS:
    return "an illegal memory access";
  case CUDA_ERROR_MISALIGNED_ADDRESS:
    return "a misaligned address";
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    return "an access in the wrong address space";
  case CUDA_ERROR_ASSERT:
    return "a failed assertion";
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
    return "a stack error";
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    return "an illegal instruction";
  case CUDA_ERROR_INVALID_PC:
    return "a jump to an invalid address";
  case CUDA_ERROR_LAUNCH_TIMEOUT:
    return "a timeout";
  case CUDA_ERROR_LAUNCH_FAILED:
    return "a trap or another launch failure";
  default:
    return {};
  }
}

void explainDeviceFault(Caller &caller, std::string_view call, Status status) {
  const Context context = currentContext();
  std::vector<LaunchRecord> unfinished;
  DeviceFault facts{.error = describeSticky(status), .call = call};
  {
    const LockedState state;
    if (std::exchange(state->contexts[context.handle].faulted, true))
      return;
    unfinished = state->launches.unfinished(context.handle);
    facts.unlisted = static_cast<int64_t>(state->launches.dropped());
  }
  const bool ofAccess = status == CUDA_ERROR_ILLEGAL_ADDRESS ||
                        status == CUDA_ERROR_MISALIGNED_ADDRESS ||
                        status == CUDA_ERROR_INVALID_ADDRESS_SPACE;
  if ((session().options.deep && reportFailedChecks(context.handle, unfinished) && ofAccess) ||
      std::ranges::any_of(unfinished, &LaunchRecord::explained))
    return;
  facts.returned = caller.site();
  const std::vector<LaunchRecord> suspects = suspectsAmong(unfinished);
  const auto report = [&](Fault &fault, SiteId site) {
    session().reporter.report(fault, site, facts.returned);
  };

  SiteId likeliest = kNoSite;
  if (status == CUDA_ERROR_ILLEGAL_ADDRESS) {
    const std::string evidence = cat(call, " returns ", facts.error, " here");
    for (const LaunchRecord &launch : suspects)
      if (Verdict verdict = traceAfterFault(launch, context))
        return report(verdict->note(facts.returned, evidence), launch.site);
    // A struct's padding may hold any old pointer, which is too little to choose a launch by.
    Culprit culprit = findCulprit(suspects, context);
    likeliest = culprit.site;
    if (culprit.verdict && culprit.alone &&
        (culprit.weight == Weight::Argument || !calledByLibrary(stackAt(culprit.site))))
      return report(culprit.verdict->note(facts.returned, evidence), culprit.site);
  }

  Inspector strings;
  std::vector<DeviceFault::Suspect> listed;
  for (const LaunchRecord *launch : shortList(suspects, facts.unlisted))
    listed.push_back({strings.keep(launch->kernel->shortName()),
                      strings.keep(decode(*launch, context)), launch->site});
  if (const auto first = std::ranges::find(listed, likeliest, &DeviceFault::Suspect::launch);
      first != listed.end())
    std::rotate(listed.begin(), first, std::next(first));
  facts.suspects = listed;
  if (Verdict verdict = judge(facts))
    report(*verdict, listed.empty() ? facts.returned : listed.front().launch);
}

} // namespace cuvet::runtime
