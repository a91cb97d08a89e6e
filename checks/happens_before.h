// The order that CUDA promises among queued work and the host, as sparse vector clocks.
//
// Work in one stream is ordered. A context's legacy stream orders with its every blocking stream,
// both ways. An event stands for the work before its latest record. What the host has waited for
// comes before all that it queues afterwards. The host counts as one thread, so work that a mutex,
// a join or a queue has ordered is never taken for a race.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace cuvet {

class HappensBefore {
public:
  using Stream = uint64_t;
  using Event = uint64_t;
  using Context = uint64_t;
  /// The legacy stream of context 0.
  static constexpr Stream kLegacy = 0;

  enum class Kind : uint8_t { Legacy, Blocking, NonBlocking };

  /// One piece of queued work. Ticks are counted over all streams.
  struct Stamp {
    Stream stream = kLegacy;
    uint64_t tick = 0;
  };

  /// A stream that is not declared is a non-blocking one of context 0.
  void declare(Stream stream, Kind kind, Context context);
  void declareBlocking(Stream stream) { declare(stream, Kind::Blocking, 0); }

  Stamp enqueue(Stream stream);
  void record(Event event, Stream stream);
  void forget(Event event) { events.erase(event); }
  bool isRecorded(Event event) const { return events.contains(event); }
  /// Makes the stream's later work wait. An event that was never recorded holds nothing up.
  void waitEvent(Stream stream, Event event);
  void syncStream(Stream stream);
  void syncEvent(Event event);
  void syncContext(Context context);
  /// Of every context.
  void syncDevice() { finishedUpTo = ticks; }

  /// Whether the work comes before the latest work of the stream, or is that work.
  bool precedes(Stamp work, Stream stream) const;
  /// Whether the host has waited for the work.
  bool finished(Stamp work) const;

private:
  /// The latest work of each stream that is known to come first. What is finished may be left out.
  using Clock = std::vector<Stamp>;

  struct Queue {
    Kind kind = Kind::NonBlocking;
    Context context = 0;
    Clock clock;
  };
  struct Implicit {
    Clock legacy;
    Clock blocking; ///< Of all the context's blocking streams.
  };

  void join(Clock &clock, const Clock &other) const;
  void finish(const Clock &clock);

  std::unordered_map<Stream, Queue> streams{{kLegacy, {Kind::Legacy, 0, {}}}};
  std::unordered_map<Context, Implicit> contexts;
  std::unordered_map<Event, Clock> events;
  std::unordered_map<Stream, uint64_t> host; ///< The latest finished tick of each stream.
  uint64_t finishedUpTo = 0;
  uint64_t ticks = 0;
};

} // namespace cuvet
