#include "runtime/observe/zone_reads.h"

#include "checks/rules.h"
#include "runtime/host/isolation.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/mailbox.h"
#include "runtime/observe/own.h"
#include "runtime/observe/session.h"
#include "runtime/ptx/letters.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

constexpr uint32_t kMostRounds = 64;

void report(const Allocation &allocation, Address address, const Kernel &kernel, SiteId site,
            std::string remark) {
  const std::string kernelName = kernel.shortName();
  const std::string name = hex(allocation.base);
  KernelAccess access{.kernel = kernelName,
                      .pointer = allocation.factsAt(allocation.base),
                      .written = true,
                      .start = address - allocation.base};
  access.pointer.name = name;
  access.pointer.life = Life::Live;
  if (Verdict verdict = judgeAccess(access, allocation.base))
    session().reporter.report(verdict->note(site, std::move(remark)), site, kNoSite);
}

/// Has the stream wait until the zones that are being filled are.
void awaitFills(Handle context, Handle stream) {
  CUstream filler = ownStream(context);
  if (DRIVER(cuStreamQuery)(filler) != CUDA_ERROR_NOT_READY)
    return;
  if (CUevent event = newOwnEvent()) {
    DRIVER(cuEventRecord)(event, filler);
    DRIVER(cuStreamWaitEvent)(at<CUstream_st>(stream), event, 0);
    DRIVER(cuEventDestroy)(event);
  }
}

} // namespace

void checkRedZone(const Allocation &allocation) {
  readMailboxes();
  // Only a kernel that was given the allocation can be named.
  const std::optional<Allocation> now = allocationAt(allocation.base);
  if (!allocation.lastKernel || !now || now->zoneExplained)
    return;
  const Address end = allocation.base + allocation.bytes;
  std::vector<std::byte> zone(allocation.redZoneBytes);
  if (!download(allocation.context, end, zone))
    return;
  const auto stray = std::ranges::find_if(
      zone, [](std::byte byte) { return byte != std::byte{ptx::kZonePattern}; });
  if (stray != zone.end())
    report(allocation, end + (stray - zone.begin()), *allocation.lastKernel, allocation.lastLaunch,
           "this is the last launch that was given the buffer; the write may be an earlier one's");
}

void checkRedZones(Handle context) {
  std::vector<Allocation> guarded;
  {
    const LockedState state;
    // A kernel that never ends must not keep the program from exiting.
    if (!state->launches.unfinished(context).empty())
      return;
    state->memory.forEach([&](const Allocation &allocation) {
      if (allocation.context == context && allocation.life == Life::Live && allocation.lastKernel &&
          allocation.redZoneBytes != 0)
        guarded.push_back(allocation);
    });
  }
  for (const Allocation &allocation : guarded)
    checkRedZone(allocation);
}

void loadZoneReader(Handle context) {
  const bool tried = LockedState()->deep[context].zoneReader.has_value();
  if (tried || !mayWaitForDevice(context, false) || !hasRoomFor(0))
    return;
  const InContext inContext(context);
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  const std::string text = ptx::zoneReader();
  if (openMailbox(context) != 0)
    runIsolated([&] {
      if (DRIVER(cuModuleLoadData)(&module, text.c_str()) == CUDA_SUCCESS)
        DRIVER(cuModuleGetFunction)(&function, module, ptx::kZoneReaderName);
    });
  LockedState()->deep[context].zoneReader = addressOf(function);
}

void prepareZoneReads(Handle context, Handle stream) {
  if (session().captures != 0 || !LockedState()->redZones.any())
    return;
  const BesideCaptures beside;
  loadZoneReader(context);
  // A late fill would hide what the kernel writes there.
  awaitFills(context, stream);
}

void readZonesAfter(const LaunchRecord &launch, Handle stream) {
  ptx::ZoneList list;
  unsigned count = 0;
  Handle reader = 0;
  {
    const LockedState state;
    forEachWord(launch.arguments, [&](size_t, Word word) {
      const Allocation *allocation = state->memory.find(word);
      if (!allocation || allocation->redZoneBytes == 0 || allocation->life != Life::Live ||
          allocation->zoneExplained || allocation->context != launch.context)
        return;
      const Address end = allocation->base + allocation->bytes;
      const std::array zone{end, end + allocation->redZoneBytes};
      if (count < list.zones.size() && std::ranges::count(list.zones, zone) == 0)
        list.zones[count++] = zone;
    });
    DeepContext &deep = state->deep[launch.context];
    reader = deep.zoneReader.value_or(0);
    if (count == 0 || reader == 0 || session().captures != 0 ||
        !state->zoneReads.take(mix(launch.kernel->handle, launch.site), kMostRounds))
      return;
    list.mailbox = deep.mailboxOnDevice;
    list.launch = ++deep.serials;
    deep.remember({.serial = list.launch, .launch = launch});
  }
  const BesideCaptures beside;
  // Another thread may have made one of these buffers since the launch began.
  awaitFills(launch.context, stream);
  void *argument = &list;
  DRIVER(cuLaunchKernel)(at<CUfunc_st>(reader), count, 1, 1, ptx::ZoneList::kThreads, 1, 1, 0,
                         at<CUstream_st>(stream), &argument, nullptr);
}

void reportChangedZone(const LaunchRecord &launch, Address address) {
  std::optional<Allocation> owner;
  {
    const LockedState state;
    forEachWord(launch.arguments, [&](size_t, Word word) {
      const Allocation *allocation = state->memory.find(word);
      if (allocation && !allocation->zoneExplained &&
          address - allocation->base - allocation->bytes < allocation->redZoneBytes)
        owner = *allocation;
    });
  }
  if (owner)
    report(*owner, address, *launch.kernel, launch.site,
           "the red zone was read right after this launch, which has no checks inside");
}

} // namespace cuvet::runtime
