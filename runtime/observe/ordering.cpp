#include "runtime/observe/ordering.h"

#include "checks/wording.h"
#include "runtime/observe/conflicts.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/polling.h"
#include "runtime/observe/session.h"
#include "runtime/observe/waits.h"
#include "runtime/observe/watches.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

/// Tracing is slow beside a launch.
constexpr uint32_t kMostLooks = 16;

/// Keeping a launch costs more than making it, so a loop has only its first rounds kept.
constexpr uint32_t kMostRounds = 64;

/// Grows when a stream may have learned of other work.
constinit std::atomic<uint64_t> epoch = 1;

using Kind = HappensBefore::Kind;
using Lane = HappensBefore::Stream;

bool follows(Handle stream = 0) {
  Session &current = session();
  if (stream > addressOf(CU_STREAM_LEGACY) && !current.followsOrder)
    current.followsOrder = true;
  return current.followsOrder && !current.orderHidden;
}

/// Nothing for a stream that was not seen to be created.
std::optional<Lane> laneOf(State &state, Handle stream, Handle context) {
  const auto declare = [&](Lane lane, Kind kind, Handle owner) {
    state.history.order.declare(lane, kind, owner);
    return lane;
  };
  if (stream == addressOf(CU_STREAM_LEGACY))
    return declare(context, Kind::Legacy, context);
  if (stream == addressOf(CU_STREAM_PER_THREAD))
    return declare(mix(streamKey(stream), context), Kind::Blocking, context);
  Allocation *record = state.handles.find(stream);
  if (!record || record->life != Life::Live)
    return std::nullopt;
  state.handles.noteUse(*record);
  return stream;
}

Lane laneOfNode(Lane stream, size_t node) { return mix(stream, node); }

/// Tells the order that the host has seen some work finish, and lifts the watches that have ended.
template <class Change> void finish(Change apply) {
  if (!follows())
    return;
  const LockedState state;
  apply(state->history.order);
  endWatches(*state);
}

/// Does something to the order of one stream. Where that is not known, neither is what it orders.
template <class Change> void changeStream(Handle stream, Change apply) {
  if (!follows(stream) || isCapturing(stream))
    return;
  const Handle context = currentContextHandle();
  const LockedState state;
  if (const std::optional<Lane> lane = laneOf(*state, stream, context))
    return apply(*state, *lane);
  state->history.order.syncDevice();
  endWatches(*state);
}

/// All that comes before the stream's next work may become known to the host.
void orderBeforeSignal(Handle stream) {
  orderStep(stream);
  orderStreamDone(stream);
}

/// The same where there is too little reason to give up the checks between streams.
void unwatchBefore(Handle stream) {
  if (!anyWatches())
    return;
  orderStep(stream);
  changeStream(stream, [](State &state, Lane lane) { endWatchesBefore(state, lane); });
}

/// Adds the work to an allocation's uses, and those that it is not ordered with to `rivals`.
void addUse(History &history, const Allocation &allocation, const std::shared_ptr<const Work> &work,
            std::vector<std::shared_ptr<const Work>> &rivals) {
  auto &uses = history.uses[allocation.serial];
  if (!uses.empty() && uses.back() == work)
    return;
  for (const std::shared_ptr<const Work> &use : uses)
    if (!history.order.precedes(use->stamp, work->stamp.stream) &&
        std::ranges::find(rivals, use) == rivals.end() &&
        ((!use->launch.kernel && !work->launch.kernel) || (use->recording && work->recording) ||
         history.comparisons.take(
             mix(mix(use->node << 32, use->launch.site), work->node << 32 | work->launch.site),
             kMostLooks)))
      rivals.push_back(use);
  if (uses.size() == History::kUsesKept)
    uses.erase(uses.begin());
  uses.push_back(work);
}

/// Work that `setsFlag` counts as finished at once, though its own bytes are still watched.
void enqueue(Call &call, Work given, bool setsFlag = false) {
  const Handle context = currentContextHandle();
  const auto work = std::make_shared<Work>(std::move(given));
  std::vector<std::shared_ptr<const Work>> rivals;
  bool onHost = false;
  {
    const LockedState state;
    const std::optional<Lane> lane = laneOf(*state, work->stream, context);
    if (!lane)
      return;
    work->stamp =
        state->history.order.enqueue(work->node != 0 ? laneOfNode(*lane, work->node) : *lane);
    if (work->recording)
      work->recording->stamp = work->stamp;
    if (!work->launch.kernel)
      work->launch.number = state->launches.count();
    ++epoch;
    // Behind a kernel that waits, work starts when the host says so; beside it, its end may be
    // seen.
    if (state->launches.anyMayWait()) {
      state->history.order.syncDevice();
      return endWatches(*state);
    }
    const auto use = [&](Address address) {
      if (const Allocation *allocation = state->memory.find(address);
          allocation && allocation->life == Life::Live) {
        addUse(state->history, *allocation, work, rivals);
        onHost |= allocation->space != Space::Device;
      }
    };
    for (const Range &touch : work->touches)
      use(touch.begin);
    forEachWord(work->launch.arguments, [&](size_t, Word word) { use(word); });
  }
  for (const std::shared_ptr<const Work> &rival : rivals)
    compare(call, rival, work);
  if (setsFlag)
    orderStreamDone(work->stream);
  if (!onHost || !session().options.deep || watch(work))
    return;
  // The host may poll what is not watched, to learn that the work before it is done.
  if (work->launch.kernel || std::ranges::any_of(work->touches, [](const Range &touch) {
        const std::optional<Allocation> target = allocationAt(touch.begin);
        return touch.written && target && target->isOnHost();
      })) {
    const LockedState state;
    endWatchesBefore(*state, work->stamp.stream, work.get());
  }
}

/// Of rows with gaps between them, only the first and the last.
void addRanges(Work &work, const Movement &movement, const Buffer &buffer, bool written) {
  const uint64_t pitch = buffer.pitch.value_or(0);
  const Address end = movement.endOf(buffer);
  // The start of a 3D copy is moved on so as to keep its end exact.
  const bool packed = pitch == movement.width && buffer.start == 0;
  if (buffer.side == Side::Array)
    return;
  work.touches.push_back({packed ? buffer.address : end - movement.width, end, written});
  if (!packed && movement.rows > 1 && buffer.start == 0)
    work.touches.push_back({buffer.address, buffer.address + movement.width, written});
}

bool isPageable(const Buffer &buffer) {
  return buffer.side != Side::Array && buffer.side != Side::Device && !allocationAt(buffer.address);
}

bool isOnDevice(const Buffer &buffer) {
  const std::optional<Allocation> record = allocationAt(buffer.address);
  return buffer.side == Side::Array || (record && record->space == Space::Device);
}

/// Under SYNC_MEMOPS, of a buffer or of the context, every copy and fill waits.
bool blocksHost(const Movement &movement) {
  const auto isSet = [](const Buffer &buffer) {
    const std::optional<Allocation> record = allocationAt(buffer.address);
    return record && record->blocksHost;
  };
  unsigned flags = 0;
  DRIVER(cuCtxGetFlags)(&flags);
  return (flags & CU_CTX_SYNC_MEMOPS) != 0 || isSet(movement.destination) ||
         (movement.source && isSet(*movement.source));
}

/// A synchronous copy from, to or on behalf of another device is ordered with the work of them all.
bool joinsDevices(const Call &call, const Movement &movement) {
  const Api *api = call.target.api;
  if (!movement.source || !api || api->wait == Wait::Never)
    return false;
  const Handle context = currentContextHandle();
  return std::ranges::any_of(
      std::array{movement.destination, *movement.source}, [&](const Buffer &buffer) {
        const std::optional<Allocation> record = allocationAt(buffer.address);
        return record && record->space == Space::Device && record->context != context;
      });
}

/// Whether the host is promised, or in practice known, to wait for a copy and all before it.
bool waitsFor(const Call &call, const Movement &movement) {
  const Api *api = call.target.api;
  if (blocksHost(movement))
    return true;
  if (api && api->wait != Wait::Never) {
    const std::optional<Allocation> target = allocationAt(movement.destination.address);
    return movement.source ? !isOnDevice(movement.destination) || !isOnDevice(*movement.source)
                           : !target || target->space != Space::Device;
  }
  return movement.source && (isPageable(movement.destination) ||
                             (isPageable(*movement.source) && !isOnDevice(movement.destination)));
}

Work workOf(Call &call, std::span<const Movement> movements, Handle stream) {
  Work work{.stream = stream, .call = call.name(), .launch = {.site = call.site()}};
  for (const Movement &movement : movements) {
    if (movement.width == 0 || movement.rows == 0)
      continue;
    addRanges(work, movement, movement.destination, true);
    if (movement.source && movement.readsInOrder)
      addRanges(work, movement, *movement.source, false);
  }
  work.watchable = std::ranges::all_of(movements, [](const Movement &movement) {
    return movement.source && (isOnDevice(movement.destination) || isOnDevice(*movement.source));
  });
  return work;
}

void orderNodes(Call &call, Handle executable, const LaunchRecord &launch, Handle stream,
                bool signalsHost) {
  const std::vector<Graph::Node> &nodes = launch.graph->nodes;
  if (std::ranges::any_of(nodes, [](const Graph::Node &node) {
        return node.launch.kernel && node.launch.kernel->signals.load().polls;
      }))
    return orderAllDone();
  for (size_t number = 1; number <= nodes.size(); ++number) {
    const Graph::Node &node = nodes[number - 1];
    changeStream(stream, [&](State &state, Lane lane) {
      HappensBefore &order = state.history.order;
      order.waitEvent(laneOfNode(lane, number), executable);
      for (const size_t earlier : node.after)
        order.waitEvent(laneOfNode(lane, number), laneOfNode(lane, earlier + 1));
    });
    if (node.enabled && (node.movement || node.launch.kernel)) {
      Work work = node.movement ? workOf(call, {&*node.movement, 1}, stream)
                                : Work{.stream = stream, .launch = asLaunched(node.launch, launch)};
      work.node = number;
      work.watchable &= !signalsHost;
      enqueue(call, std::move(work));
    }
    changeStream(stream, [&](State &state, Lane lane) {
      HappensBefore &order = state.history.order;
      const Lane own = laneOfNode(lane, number);
      order.record(own, own);
      order.waitEvent(lane, own);
    });
  }
}

} // namespace

void orderStep(Handle stream) {
  if (!follows(stream))
    return;
  // A second step passes nothing on that the first did not, so threads need not meet at the lock.
  constinit thread_local std::pair<Handle, uint64_t> last{};
  const std::pair<Handle, uint64_t> now(mix(stream, currentContextHandle()), epoch);
  const bool legacy = stream == addressOf(CU_STREAM_LEGACY);
  if (std::exchange(last, now) != now || legacy)
    changeStream(stream, [&](State &state, Lane lane) {
      HappensBefore &order = state.history.order;
      order.enqueue(lane);
      epoch += legacy;
    });
}

bool hostMayPoll(Handle stream) { return session().hasHostMemory && follows(stream); }

void orderBeforeLaunch(const LaunchRecord &launch, Handle stream, const ptx::Footprint *footprint) {
  if (!follows(stream))
    return;
  if (maySignalHost(launch))
    orderBeforeSignal(stream);
  else if (!footprint || footprint->signals || footprint->writesElsewhere)
    unwatchBefore(stream);
}

void orderBeforeCopies(std::span<const Movement> movements, Handle stream) {
  if (hostMayPoll(stream) &&
      std::ranges::any_of(movements, [](const Movement &copy) { return maySignalHost(copy); }))
    orderBeforeSignal(stream);
}

void orderBeforeGraph(bool signalsHost, Handle stream) {
  signalsHost ? orderBeforeSignal(stream) : unwatchBefore(stream);
}

void orderLaunch(Call &call, const LaunchRecord &launch, Handle stream,
                 const std::shared_ptr<Recording> &recording) {
  if (!follows(stream))
    return;
  // A small kernel that loads a flag may pass what it sees on to the host.
  const ptx::Signals signals = launch.kernel->signals;
  if (mayWait(launch) || (signals.any && isOneWarp(launch.shape)))
    orderAllDone();
  else if (signals.publishes)
    orderBeforeSignal(stream);
  constinit thread_local std::array<std::pair<SiteId, uint32_t>, 64> rounds{};
  auto &[site, count] = rounds[launch.site % rounds.size()];
  count = std::exchange(site, launch.site) == launch.site ? std::min(count + 1, kMostRounds) : 0;
  if (launch.kernel->hasPtx && !launch.explained && count < kMostRounds)
    enqueue(call, {.stream = stream, .launch = launch, .recording = recording},
            (isOneWarp(launch.shape) || signals.any) && maySignalHost(launch));
  else
    orderStep(stream);
}

void orderCopies(Call &call, std::span<const Movement> movements, Handle stream) {
  if (!follows(stream) || isCapturing(stream))
    return;
  Work work = workOf(call, movements, stream);
  const bool waits = std::ranges::any_of(
      movements, [&](const Movement &movement) { return waitsFor(call, movement); });
  const bool joins = std::ranges::any_of(
      movements, [&](const Movement &movement) { return joinsDevices(call, movement); });
  if (joins)
    return orderAllDone();
  work.watchable &= !waits;
  enqueue(call, std::move(work),
          std::ranges::any_of(movements, [](const Movement &copy) { return maySignalHost(copy); }));
  if (waits)
    orderStreamDone(stream);
}

// The launches of one executable graph are ordered, as if it were an event.
void orderGraph(Call &call, Handle executable, const LaunchRecord *launch, Handle stream,
                bool signalsHost) {
  changeStream(stream, [&](State &state, Lane lane) {
    HappensBefore &order = state.history.order;
    order.waitEvent(lane, executable);
    order.record(executable, lane);
    ++epoch;
  });
  if (launch && follows(stream)) {
    orderNodes(call, executable, *launch, stream, signalsHost);
    orderRecord(executable, stream);
  }
  if (signalsHost)
    orderStreamDone(stream);
}

void orderRelease(Call &call, Address address) {
  const std::optional<Allocation> record = allocationAt(address);
  if (follows(call.stream()) && record)
    enqueue(call, {.stream = call.stream(),
                   .call = call.name(),
                   .launch = {.site = call.site()},
                   .touches = {{record->base, record->base + record->bytes, true}},
                   .releases = true,
                   .watchable = false});
}

void orderNewStream(Call &call, Handle stream, Handle context, bool blocking) {
  // Libraries make streams that they may never use.
  const bool own = !call.isLibrary();
  if (own)
    session().followsOrder = true;
  const LockedState state;
  state->history.hasOwnStreams |= own && !blocking;
  state->history.order.declare(stream, blocking ? Kind::Blocking : Kind::NonBlocking, context);
}

void orderRecord(Handle event, Handle stream) {
  changeStream(stream, [&](State &state, Lane lane) {
    HappensBefore &order = state.history.order;
    order.record(event, lane);
    ++epoch;
  });
}

void orderEventDone(Handle event) {
  finish([&](HappensBefore &order) {
    order.isRecorded(event) ? order.syncEvent(event) : order.syncDevice();
  });
}

void orderStreamDone(Handle stream) {
  changeStream(stream, [](State &state, Lane lane) {
    state.history.order.syncStream(lane);
    ++epoch;
    endWatches(state);
  });
}

void orderContextDone(Handle context) {
  finish([&](HappensBefore &order) { order.syncContext(context); });
}

void orderAllDone() {
  finish([](HappensBefore &order) { order.syncDevice(); });
}

void hideOrder(std::string_view reason) {
  orderAllDone();
  if (!session().orderHidden.exchange(true))
    session().reporter.gap(cat(reason, ", so the order of work was not checked from then on"));
}

Status onStreamWaitEvent(Call &call) {
  const Status status = call.forward();
  const Handle event = call.arguments().get(Role::Event);
  if (status != CUDA_SUCCESS)
    return status;
  // Another process may record the event, after waiting for this one's work.
  if (!isOwnEvent(event))
    orderAllDone();
  noteAwaited(call, event);
  changeStream(call.stream(), [&](State &state, Lane lane) {
    HappensBefore &order = state.history.order;
    order.waitEvent(lane, event);
    ++epoch;
  });
  return status;
}

// A callback can tell the host that the work before it is done.
Status onHostCallback(Call &call) {
  LockedState()->history.hasCallbacks = true;
  openPages(0, UINT64_MAX);
  orderBeforeSignal(call.resolveStream(call.words[0]));
  return call.forward();
}

Status onOtherWork(Call &call) {
  orderAllDone();
  return call.forward();
}

Status onHiddenWait(Call &call) {
  hideOrder("streams are ordered by values, semaphores or whole contexts");
  return onUnseenWork(call);
}

} // namespace cuvet::runtime
