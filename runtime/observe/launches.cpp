#include "runtime/observe/launches.h"

#include "checks/rules.h"
#include "runtime/host/frames.h"
#include "runtime/observe/clones.h"
#include "runtime/observe/contents.h"
#include "runtime/observe/deep_launch.h"
#include "runtime/observe/device_fault.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/inspector.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/modules.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/polling.h"
#include "runtime/observe/refusals.h"
#include "runtime/observe/session.h"
#include "runtime/observe/waits.h"
#include "runtime/observe/zone_reads.h"

#include <cstring>

namespace cuvet::runtime {
namespace {

constexpr size_t kMostArgumentBytes = 32768;

struct Request {
  std::shared_ptr<Kernel> kernel;
  LaunchShape shape;
  Handle stream = 0;
  GivenArguments given;
  std::optional<LaunchSlots> slots; ///< A legacy launch has none.
};

/// The launch that this thread has passed to the driver.
constinit thread_local const Request *inProgress = nullptr;

/// The buffer that `extra` gives, with the size that it claims.
std::span<const std::byte> bufferOf(void **extra) {
  const std::byte *buffer = nullptr;
  size_t bytes = 0;
  for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2)
    if (addressOf(extra[0]) == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT)
      buffer = static_cast<const std::byte *>(extra[1]);
    else if (addressOf(extra[0]) == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT && extra[1])
      bytes = *static_cast<const size_t *>(extra[1]);
  return {buffer, buffer ? bytes : 0};
}

Verdict inspectArguments(const Request &request) {
  Inspector inspector;
  const Kernel &kernel = *request.kernel;
  if (!kernel.parameters)
    return std::nullopt;
  const std::string name = kernel.shortName();
  LaunchArguments facts{.kernel = name,
                        .parameters = kernel.parameters->size(),
                        .parameterBytes = kernel.parameterBytes()};
  if (!request.slots)
    facts.argumentBytes = kernel.legacy.argumentBytes;
  else if (request.given.extra)
    facts.argumentBytes = bufferOf(request.given.extra).size();
  else if (!request.given.array)
    facts.arguments = 0;
  Verdict verdict = judge(facts);
  for (; !verdict && request.given.array && facts.index < facts.parameters; ++facts.index) {
    facts.entry = inspector.describe(addressOf(request.given.array[facts.index]));
    verdict = judge(facts);
  }
  return verdict;
}

std::optional<int64_t> limitOf(const Kernel &kernel, CUfunction_attribute attribute) {
  int value = 0;
  const CUresult status =
      kernel.isLibraryKernel
          ? DRIVER(cuKernelGetAttribute)(&value, attribute, at<CUkern_st>(kernel.handle),
                                         currentContext().device)
          : DRIVER(cuFuncGetAttribute)(&value, attribute, at<CUfunc_st>(kernel.handle));
  return status == CUDA_SUCCESS ? std::optional(value) : std::nullopt;
}

/// The driver takes a buffer that is too short, and the kernel reads whatever follows it.
bool isShort(const Request &request) {
  const size_t needed = request.kernel->parameterBytes();
  if (!request.slots)
    return request.kernel->legacy.argumentBytes < needed;
  return request.given.extra && bufferOf(request.given.extra).size() < needed;
}

bool isFrameworkSite(SiteId site) {
  if (const LockedState state; state->frameworkSites.contains(site))
    return state->frameworkSites[site];
  const bool framework = calledByPackage(stackAt(site));
  return LockedState()->frameworkSites[site] = framework;
}

/// A framework's stacks are deep, and none of their frames is the user's. So one of its kernels
/// that is launched at the same depth again is taken to have the same stack. None for any other
/// launch.
SiteId frameworkSite(Call &call, const Kernel &kernel) {
  if (kernel.hasPtx)
    return kNoSite;
  // Each entry has a site in its low bits. It is not thread-local, which would eat into small
  // stacks.
  constexpr uint64_t kSites = 2 * StackDepot::kCapacity;
  static constinit std::array<std::atomic<uint64_t>, 16384> known{};
  const uint64_t key = mix(mix(addressOf(&session()), kernel.handle), addressOf(&call));
  std::atomic<uint64_t> &entry = known[key % known.size()];
  if (const uint64_t seen = entry.load(std::memory_order_relaxed); seen / kSites == key / kSites)
    return seen % kSites;
  const SiteId site = isFrameworkSite(call.site()) ? call.site() : kNoSite;
  entry.store(key / kSites * kSites + site, std::memory_order_relaxed);
  return site;
}

/// With no arguments where those that are given do not fit the kernel.
LaunchRecord recordOf(Call &call, const Request &request) {
  const SiteId framework = frameworkSite(call, *request.kernel);
  LaunchRecord launch{.kernel = request.kernel,
                      .shape = request.shape,
                      .site = framework != kNoSite ? framework : call.site(),
                      .context = currentContextHandle(),
                      .stream = streamKey(request.stream),
                      .byFramework = framework != kNoSite};
  if (!request.slots && !isShort(request)) {
    launch.arguments = request.kernel->legacy.arguments;
    launch.arguments.resize(request.kernel->parameterBytes());
  } else if (request.slots) {
    copyArguments(request.given, launch);
  }
  return launch;
}

void explainRefusal(Call &call, const Request &request) {
  // Libraries try configurations out.
  if (call.isLibrary())
    return;
  const std::string name = request.kernel->shortName();
  Launch launch = factsOf(request.shape, name);
  launch.maxThreads = limitOf(*request.kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  launch.maxSharedBytes = limitOf(*request.kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  if (const Verdict verdict = judge(launch))
    reportRefusal(call, *verdict, recordOf(call, request));
  else
    call.report(inspectArguments(request));
}

/// Null for a launch that cannot be instrumented.
std::shared_ptr<const ptx::Footprint> footprintOf(const Request &request,
                                                  const LaunchRecord &launch) {
  Kernel &kernel = *request.kernel;
  if (!request.slots || !kernel.parameters) {
    noteUnchanged(kernel, "cuLaunchGrid, and a driver before CUDA 12.4, do not allow it");
    return nullptr;
  }
  return launch.arguments.size() == kernel.parameterBytes()
             ? footprintOf(launch.kernel, currentContext())
             : nullptr;
}

/// Gives the instrumented copy, if that is what the driver has taken.
LaunchedClone forwardDeep(Call &call, const Request &request, const LaunchRecord &launch,
                          const ptx::Footprint *footprint) {
  if (footprint)
    if (LaunchedClone launched =
            launchClone(call, request.slots.value(), launch, *footprint, request.stream);
        launched.clone)
      return launched;
  prepareZoneReads(currentContextHandle(), request.stream);
  if (call.forward() == CUDA_SUCCESS)
    noteUnchanged(*request.kernel, "the driver refused the instrumented launch");
  return {};
}

/// The launch is checked after the driver has it, while the device is already at work. Only what
/// another thread could learn from the kernel is noted before.
Status perform(Call &call, const Request &request) {
  if (!request.kernel) {
    orderAllDone();
    return onUnseenWork(call);
  }
  const bool captured = isCapturing(request.stream);
  const bool deep = session().options.deep && !captured;
  inProgress = &request;
  std::optional<LaunchRecord> early;
  std::shared_ptr<const ptx::Footprint> footprint;
  BlankArguments blank;
  if (deep || (!captured && hostMayPoll(request.stream))) {
    early = recordOf(call, request);
    if (deep) {
      footprint = footprintOf(request, *early);
      blank = noteWrites(*early, footprint.get());
    }
    orderBeforeLaunch(*early, request.stream, footprint.get());
  }
  const auto [clone, recording] =
      deep ? forwardDeep(call, request, early.value(), footprint.get()) : LaunchedClone();
  const Status status = deep ? call.status().value() : call.forward();
  inProgress = nullptr;
  if (status == CUDA_ERROR_INVALID_VALUE || status == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
    explainRefusal(call, request);
  // Where launches block, a kernel's fault is the status of its own launch.
  const bool ran = status == CUDA_SUCCESS || (launchesBlock() && isSticky(status));
  if (!ran || captured)
    return status;

  LaunchRecord launch = early ? std::move(*early) : recordOf(call, request);
  noteLaunched(launch);
  launch.explained = isShort(request) && call.report(inspectArguments(request));
  logAndCheck(call, launch);
  if (mayWait(launch))
    LockedState()->launches.markMayWait(launch);
  if (clone && launch.explained)
    markCloneExplained(launch);
  checkContents(call, launch, std::move(blank));
  if (deep && !clone)
    readZonesAfter(launch, request.stream);
  orderLaunch(call, launch, request.stream, recording);
  if (status == CUDA_SUCCESS && launchesBlock())
    LockedState()->launches.finish(launch.context, launch.stream, launch.number + 1);
  return status;
}

ptx::Extent blockOf(const Arguments &arguments) {
  return {arguments.narrow(Role::BlockX), arguments.narrow(Role::BlockY),
          arguments.narrow(Role::BlockZ)};
}

} // namespace

void copyArguments(const GivenArguments &given, LaunchRecord &launch) {
  const Kernel &kernel = *launch.kernel;
  if (!kernel.parameters)
    return;
  if (!given.array) {
    const std::span<const std::byte> buffer = bufferOf(given.extra);
    if (buffer.size() >= kernel.parameterBytes())
      launch.arguments.assign(buffer.data(), buffer.data() + kernel.parameterBytes());
    return;
  }
  launch.arguments.resize(kernel.parameterBytes());
  void **entry = given.array;
  for (const ptx::Parameter &parameter : *kernel.parameters)
    std::memcpy(launch.arguments.data() + parameter.offset, *entry++, parameter.bytes);
}

Status onLaunch(Call &call) {
  const Arguments arguments = call.arguments();
  Request request{.kernel = kernelOf(arguments.get(Role::Function)),
                  .stream = call.stream(),
                  .given = {at<void *>(arguments.get(Role::Arguments)),
                            at<void *>(arguments.get(Role::Extra))}};
  if (const std::optional<size_t> array = arguments.api->find(Role::Arguments))
    request.slots = {.function = 0, .arguments = *array};
  if (request.slots)
    request.shape = {.block = blockOf(arguments),
                     .sharedBytes = arguments.narrow(Role::SharedBytes)};
  else if (request.kernel)
    request.shape = request.kernel->legacy.shape;
  request.shape.grid = {arguments.narrow(Role::GridX, 1), arguments.narrow(Role::GridY, 1),
                        arguments.narrow(Role::GridZ, 1)};
  return perform(call, request);
}

Status onLaunchEx(Call &call) {
  const auto *config = call.pointer<const CUlaunchConfig>(0);
  if (!config)
    return call.forward();
  for (const CUlaunchAttribute &attribute :
       std::span(config->attrs, config->attrs ? config->numAttrs : 0))
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT ||
        attribute.id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT)
      hideOrder("a launch records an event");
  return perform(call, {.kernel = kernelOf(call.words[1]),
                        .shape = {{config->gridDimX, config->gridDimY, config->gridDimZ},
                                  {config->blockDimX, config->blockDimY, config->blockDimZ},
                                  config->sharedMemBytes},
                        .stream = call.resolveStream(addressOf(config->hStream)),
                        .given = {call.pointer<void *>(2), call.pointer<void *>(3)},
                        .slots = {{.function = 1, .arguments = 2}}});
}

// As in the driver, a function's legacy settings belong to one thread at a time.
Status onConfigure(Call &call) {
  const Status status = call.forward();
  const Arguments arguments = call.arguments();
  const std::shared_ptr<Kernel> kernel =
      status == CUDA_SUCCESS ? kernelOf(arguments.get(Role::Function)) : nullptr;
  if (!kernel)
    return status;
  LegacyLaunch &legacy = kernel->legacy;
  if (arguments.api->has(Role::BlockX)) {
    legacy.shape.block = blockOf(arguments);
  } else if (arguments.api->has(Role::SharedBytes)) {
    legacy.shape.sharedBytes = arguments.narrow(Role::SharedBytes);
  } else if (!arguments.api->has(Role::DstOffset)) {
    legacy.argumentBytes = arguments.narrow(Role::Width);
  } else if (const size_t offset = arguments.narrow(Role::DstOffset); offset < kMostArgumentBytes) {
    // A float's value is of no interest, and stays zero.
    const uint32_t value = arguments.narrow(Role::Value);
    const size_t bytes = arguments.narrow(Role::Width, sizeof value);
    legacy.arguments.resize(std::max(legacy.arguments.size(), offset + bytes));
    std::memcpy(legacy.arguments.data() + offset,
                at<void>(arguments.get(Role::Src, addressOf(&value))), bytes);
    legacy.narrowArguments[offset] = bytes == sizeof value ? call.site() : kNoSite;
  }
  return status;
}

bool explainLaunchFault(Caller &caller) {
  return inProgress && caller.report(inspectArguments(*inProgress));
}

} // namespace cuvet::runtime
