// Follows which queued work is ordered, and has the rest compared. Where in doubt, work is taken to
// be ordered.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/state.h"

namespace cuvet::runtime {

/// Whether there is any memory by which the host could follow this stream.
bool hostMayPoll(Handle stream);

// Work that the driver is about to take, and that another thread may see done before the call
// returns.
void orderBeforeLaunch(const LaunchRecord &launch, Handle stream, const ptx::Footprint *footprint);
void orderBeforeCopies(std::span<const Movement> movements, Handle stream);
void orderBeforeGraph(bool signalsHost, Handle stream);

// Work that the driver has taken.
void orderLaunch(Call &call, const LaunchRecord &launch, Handle stream,
                 const std::shared_ptr<Recording> &recording = nullptr);
void orderCopies(Call &call, std::span<const Movement> movements, Handle stream);
/// Work that touches nothing known, and still orders the legacy stream with the blocking ones.
void orderStep(Handle stream);
/// With no `launch`, its nodes take no part.
void orderGraph(Call &call, Handle executable, const LaunchRecord *launch, Handle stream,
                bool signalsHost);
/// Before the driver has it, as the address may be given out again at once.
void orderRelease(Call &call, Address address);

void orderNewStream(Call &call, Handle stream, Handle context, bool blocking);
void orderRecord(Handle event, Handle stream);
/// The host has seen the end of an event, a stream, or a context.
void orderEventDone(Handle event);
void orderStreamDone(Handle stream);
void orderContextDone(Handle context);
/// Something has ordered work in a way that is not followed.
void orderAllDone();

Status onStreamWaitEvent(Call &call);
Status onHostCallback(Call &call);
/// Work that only orders, in the stream that is this argument.
template <size_t Stream> Status onStep(Call &call) {
  orderStep(call.resolveStream(call.words[Stream]));
  return call.forward();
}
/// Work that is not followed, and so may order anything.
Status onOtherWork(Call &call);
/// A wait on a value or a semaphore, which later work may satisfy, or a signal of one.
Status onHiddenWait(Call &call);

/// Stops checking the order for good.
void hideOrder(std::string_view reason);

} // namespace cuvet::runtime
