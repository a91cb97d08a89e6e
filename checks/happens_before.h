// The order that CUDA promises among queued work and one host thread, as sparse vector clocks.
//
// Work in one stream is ordered. The legacy stream orders with every blocking stream, both ways. An
// event stands for the work before its latest record. What the host has waited for comes before all
// that it queues afterwards.
#pragma once

#include <cstdint>
#include <map>

namespace cuvet {

class HappensBefore {
public:
  using Stream = uint64_t;
  using Event = uint64_t;
  static constexpr Stream kLegacy = 0;

  /// One piece of queued work.
  struct Stamp {
    Stream stream = kLegacy;
    uint64_t tick = 0;
  };

  /// A stream that is not declared is non-blocking.
  void declareBlocking(Stream stream) { streams[stream].blocking = true; }

  Stamp enqueue(Stream stream);
  void record(Event event, Stream stream);
  /// Makes the stream's later work wait. An event that was never recorded holds nothing up.
  void waitEvent(Stream stream, Event event);
  void syncStream(Stream stream);
  void syncEvent(Event event);
  void syncDevice();

  /// Whether the work comes before the latest work of the stream.
  bool precedes(Stamp work, Stream stream) const;
  /// Whether the host has waited for the work.
  bool finished(Stamp work) const { return covers(host, work); }

private:
  using Clock = std::map<Stream, uint64_t>;

  struct Queue {
    Clock clock;
    bool blocking = false;
  };

  static bool covers(const Clock &clock, Stamp work);
  static void join(Clock &clock, const Clock &other);

  std::map<Stream, Queue> streams;
  std::map<Event, Clock> events;
  Clock host;
};

} // namespace cuvet
