#include "checks/happens_before.h"

#include <gtest/gtest.h>

#include <bitset>
#include <map>
#include <random>

namespace cuvet {
namespace {

using enum HappensBefore::Kind;

struct Stream {
  HappensBefore::Stream id;
  HappensBefore::Context context;
  HappensBefore::Kind kind;
};

constexpr size_t kSteps = 80;
constexpr std::array<Stream, 8> kStreams{{{1, 1, Legacy},
                                          {2, 1, Blocking},
                                          {3, 1, Blocking},
                                          {4, 1, NonBlocking},
                                          {5, 1, NonBlocking},
                                          {6, 2, Legacy},
                                          {7, 2, Blocking},
                                          {8, 2, NonBlocking}}};

/// Keeps, for each piece of work, the whole set of what comes before it.
struct Oracle {
  using Set = std::bitset<kSteps>;
  struct Node {
    Stream stream;
    Set before;
  };

  Set add(const Stream &stream, Set before = {}) {
    before |= finished;
    for (const Node &node : nodes) {
      const bool implicit = node.stream.context == stream.context &&
                            std::min(node.stream.kind, stream.kind) == Legacy &&
                            std::max(node.stream.kind, stream.kind) != NonBlocking;
      if (node.stream.id == stream.id || implicit)
        before |= node.before;
    }
    before.set(nodes.size());
    return nodes.emplace_back(stream, before).before;
  }

  std::vector<Node> nodes;
  std::map<uint64_t, Set> events;
  Set finished;
};

TEST(HappensBefore, AgreesWithABruteForceOracle) {
  std::mt19937 random(8);
  std::array<size_t, 2> answers{};
  for (int round = 0; round < 500; ++round) {
    HappensBefore order;
    for (const Stream &stream : kStreams)
      order.declare(stream.id, stream.kind, stream.context);
    Oracle oracle;
    std::map<size_t, HappensBefore::Stamp> work;
    for (size_t step = 0; step < kSteps; ++step) {
      const Stream &stream = kStreams[random() % kStreams.size()];
      const uint64_t event = random() % 3;
      if (const size_t choice = random() % 40; choice < 6) {
        order.record(event, stream.id);
        oracle.events[event] = oracle.add(stream);
      } else if (choice < 12) {
        order.waitEvent(stream.id, event);
        oracle.add(stream, oracle.events[event]);
      } else if (choice < 14) {
        order.syncStream(stream.id);
        if (stream.kind == Legacy)
          oracle.add(stream);
        for (const Oracle::Node &node : oracle.nodes)
          oracle.finished |= node.stream.id == stream.id ? node.before : Oracle::Set();
      } else if (choice < 16) {
        order.syncEvent(event);
        oracle.finished |= oracle.events[event];
      } else if (choice < 17) {
        order.syncContext(stream.context);
        for (const Oracle::Node &node : oracle.nodes)
          oracle.finished |= node.stream.context == stream.context ? node.before : Oracle::Set();
      } else {
        work[oracle.nodes.size()] = order.enqueue(stream.id);
        const Oracle::Set before = oracle.add(stream);
        for (const auto &[index, point] : work) {
          ASSERT_EQ(order.precedes(point, stream.id), before[index]) << round << " " << step;
          ASSERT_EQ(order.finished(point), oracle.finished[index]) << round << " " << step;
          ++answers[before[index]];
        }
      }
    }
  }
  EXPECT_GT(std::min(answers[0], answers[1]), 10000U);
}

} // namespace
} // namespace cuvet
