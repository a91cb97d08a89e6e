#include "checks/happens_before.h"

#include <algorithm>

namespace cuvet {

bool HappensBefore::covers(const Clock &clock, Stamp work) {
  const auto known = clock.find(work.stream);
  return known != clock.end() && known->second >= work.tick;
}

void HappensBefore::join(Clock &clock, const Clock &other) {
  for (const auto &[stream, tick] : other)
    clock[stream] = std::max(clock[stream], tick);
}

HappensBefore::Stamp HappensBefore::enqueue(Stream stream) {
  Queue &queue = streams[stream];
  join(queue.clock, host);
  if (queue.blocking)
    join(queue.clock, streams[kLegacy].clock);
  else if (stream == kLegacy)
    for (const auto &[other, theirs] : streams)
      if (theirs.blocking)
        join(queue.clock, theirs.clock);
  return {stream, ++queue.clock[stream]};
}

void HappensBefore::record(Event event, Stream stream) {
  enqueue(stream);
  events[event] = streams[stream].clock;
}

void HappensBefore::waitEvent(Stream stream, Event event) {
  enqueue(stream);
  join(streams[stream].clock, events[event]);
}

void HappensBefore::syncStream(Stream stream) {
  // Waiting for the legacy stream is itself work in it.
  if (stream == kLegacy)
    enqueue(stream);
  join(host, streams[stream].clock);
}

void HappensBefore::syncEvent(Event event) { join(host, events[event]); }

void HappensBefore::syncDevice() {
  for (const auto &entry : streams)
    join(host, entry.second.clock);
}

bool HappensBefore::precedes(Stamp work, Stream stream) const {
  const auto queue = streams.find(stream);
  return queue != streams.end() && covers(queue->second.clock, work);
}

} // namespace cuvet
