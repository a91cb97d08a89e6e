// A job that goes wrong costs only itself.
#include "tool/frontend/workers.h"

#include <gmock/gmock.h>

#include <csignal>
#include <map>
#include <unistd.h>

namespace cuvet::frontend {
namespace {
using testing::ElementsAre;
using testing::Pair;

TEST(Workers, CrashAndHangKeepWhatWasSent) {
  std::map<size_t, std::string> ends;
  runWorkers(
      4, {2, std::chrono::seconds(2)},
      [](size_t job, Send send) {
        send("sent ");
        if (job == 0)
          pause();
        if (job == 1)
          std::raise(SIGSEGV);
        if (job == 2)
          _exit(3);
        send("all");
      },
      [&](size_t job, const Outcome &outcome) {
        for (const cache::Blob &message : outcome.messages)
          ends[job] += message.bytes.str();
        ends[job] += outcome.failure;
      });
  EXPECT_THAT(ends, ElementsAre(Pair(0, "sent parsing took longer than the limit of 2 s"),
                                Pair(1, "sent parsing crashed (Segmentation fault)"),
                                Pair(2, "sent parsing ended with status 3"), Pair(3, "sent all")));
}

TEST(Workers, MemoryIsLimited) {
  std::string failure;
  runWorkers(
      1, {.memoryBytes = 64U << 20U},
      [](size_t, Send send) { send(std::string(size_t{1} << 30U, 'x')); },
      [&](size_t, const Outcome &outcome) { failure = outcome.failure; });
  EXPECT_EQ(failure, "parsing ran out of memory; the limit is 64 MiB");
}

TEST(Workers, LargeMessageArrivesWhole) {
  const std::string large(size_t{8} << 20U, '\0');
  bool arrived = false;
  runWorkers(
      1, {1, std::chrono::seconds(60)}, [&](size_t, Send send) { send(large); },
      [&](size_t, const Outcome &outcome) { arrived = outcome.messages.at(0).bytes == large; });
  EXPECT_TRUE(arrived);
}

} // namespace
} // namespace cuvet::frontend
