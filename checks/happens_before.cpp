#include "checks/happens_before.h"

#include <algorithm>

namespace cuvet {
namespace {

using Stamp = HappensBefore::Stamp;

void advance(std::vector<Stamp> &clock, Stamp work) {
  const auto known = std::ranges::find(clock, work.stream, &Stamp::stream);
  if (known == clock.end())
    clock.push_back(work);
  else
    known->tick = std::max(known->tick, work.tick);
}

} // namespace

void HappensBefore::join(Clock &clock, const Clock &other) const {
  const size_t before = clock.size();
  for (const Stamp &work : other)
    advance(clock, work);
  if (clock.size() != before)
    std::erase_if(clock, [&](Stamp work) { return finished(work); });
}

void HappensBefore::declare(Stream stream, Kind kind, Context context) {
  Queue &queue = streams[stream];
  queue.kind = kind;
  queue.context = context;
}

Stamp HappensBefore::enqueue(Stream stream) {
  Queue &queue = streams[stream];
  const Stamp work{stream, ++ticks};
  advance(queue.clock, work);
  if (queue.kind == Kind::NonBlocking)
    return work;
  Implicit &implicit = contexts[queue.context];
  if (queue.kind == Kind::Legacy) {
    join(queue.clock, implicit.blocking);
    implicit.blocking.clear();
    implicit.legacy = queue.clock;
  } else {
    join(queue.clock, implicit.legacy);
    join(implicit.blocking, queue.clock);
  }
  return work;
}

void HappensBefore::record(Event event, Stream stream) {
  enqueue(stream);
  events[event] = streams[stream].clock;
}

void HappensBefore::waitEvent(Stream stream, Event event) {
  if (const auto found = events.find(event); found != events.end())
    join(streams[stream].clock, found->second);
  enqueue(stream);
}

void HappensBefore::finish(const Clock &clock) {
  for (const Stamp &work : clock)
    host[work.stream] = std::max(host[work.stream], work.tick);
}

void HappensBefore::syncStream(Stream stream) {
  // Waiting for the legacy stream is itself work in it.
  if (streams[stream].kind == Kind::Legacy)
    enqueue(stream);
  finish(streams[stream].clock);
}

void HappensBefore::syncEvent(Event event) {
  if (const auto found = events.find(event); found != events.end())
    finish(found->second);
}

void HappensBefore::syncContext(Context context) {
  for (auto &[stream, queue] : streams)
    if (queue.context == context) {
      finish(queue.clock);
      queue.clock.clear();
    }
}

bool HappensBefore::finished(Stamp work) const {
  if (work.tick <= finishedUpTo)
    return true;
  const auto latest = host.find(work.stream);
  return latest != host.end() && work.tick <= latest->second;
}

bool HappensBefore::precedes(Stamp work, Stream stream) const {
  if (work.stream == stream || finished(work))
    return true;
  const auto queue = streams.find(stream);
  return queue != streams.end() && std::ranges::any_of(queue->second.clock, [&](Stamp known) {
           return known.stream == work.stream && known.tick >= work.tick;
         });
}

} // namespace cuvet
