#include "runtime/host/frames.h"
#include "runtime/host/heap.h"
#include "runtime/state/leaks.h"
#include "runtime/state/state.h"

#include <gtest/gtest.h>

#include <random>

namespace cuvet::runtime {
namespace {

Allocation block(Address base, uint64_t bytes) {
  return {.base = base, .bytes = bytes, .space = Space::Device, .family = Family::Device};
}

TEST(AllocationMap, ANewRecordDisplacesThoseThatItOverlaps) {
  AllocationMap map;
  for (const Address base : {1000, 1100, 1300})
    map.add(block(base, 100));
  map.add(block(1050, 100));
  EXPECT_EQ(map.find(1000), nullptr);
  EXPECT_EQ(map.find(1149)->base, 1050U);
  EXPECT_EQ(map.find(1150), nullptr);
  EXPECT_EQ(map.findNear(1290, 50)->base, 1300U);
  EXPECT_EQ(map.size(), 2U);
}

TEST(AllocationMap, RemembersOnlyTheLatestReleases) {
  AllocationMap map;
  constexpr Address kCount = 3 * AllocationMap::kRememberedReleases;
  for (Address index = 1; index <= kCount; ++index)
    map.release(map.add(block(index * 16, 16)), 7);
  EXPECT_EQ(map.size(), AllocationMap::kRememberedReleases);
  EXPECT_EQ(map.find(16), nullptr);
  EXPECT_EQ(map.find(kCount * 16)->freed, 7U);
}

TEST(State, AContextEndsWhatItOwnsButNotItsPools) {
  State state;
  for (const Handle context : {1, 2}) {
    Allocation allocation = block(context * 1000, 10);
    allocation.context = context;
    state.memory.add(allocation);
    allocation.base += 500;
    allocation.kind = Allocation::Kind::Pooled;
    state.memory.add(allocation);
  }
  state.tearDown(1, 9);
  EXPECT_TRUE(state.memory.find(1000)->tornDown);
  EXPECT_EQ(state.memory.find(1500), nullptr);
  EXPECT_EQ(state.memory.find(2000)->life, Life::Live);
}

TEST(LaunchLog, AWaitCoversOnlyItsOwnStreamAndEarlierLaunches) {
  LaunchLog log;
  for (const Handle stream : {5, 6, 5}) {
    LaunchRecord launch{.context = 1, .stream = stream};
    log.add(launch);
  }
  log.finish(1, 5, 2);
  const std::vector<LaunchRecord> left = log.unfinished(1);
  ASSERT_EQ(left.size(), 2U);
  EXPECT_EQ(left[0].stream, 6U);
  EXPECT_EQ(left[1].number, 2U);
  for (LaunchRecord launch; log.count() < 3 + LaunchLog::kCapacity;)
    log.add(launch);
  EXPECT_EQ(log.dropped(), 2U);
}

TEST(Guards, StayWithinTheirBudget) {
  RedZoneBudget budget;
  // Slack is free, and a whole chunk more is never taken.
  EXPECT_EQ(budget.grant(100, 1), 412U);
  EXPECT_EQ(budget.grant(kChunkBytes + 512, 1), 512U);
  EXPECT_EQ(budget.grant(kChunkBytes, 1), 0U);
  EXPECT_EQ(budget.grant(kChunkBytes / 2, 1), 0U);
  budget.limits = kDeepLimits;
  uint64_t taken = 0;
  while (const uint32_t zone = budget.grant(512, 2).value())
    taken += zone;
  EXPECT_GT(taken, RedZoneBudget::kAllowance / 2);
  EXPECT_LE(taken, RedZoneBudget::kAllowance);
  budget = {};
  budget.slackOnly = true;
  EXPECT_EQ(budget.grant(512, 1), 0U);
  EXPECT_EQ(budget.grant(500, 1), 12U);

  Quarantine quarantine;
  for (Address chunk = 1; chunk <= Quarantine::kMostChunks; ++chunk)
    EXPECT_TRUE(quarantine.hold(chunk * kChunkBytes, 512).empty());
  EXPECT_EQ(quarantine.hold(99 * kChunkBytes, 512), std::vector<Address>{kChunkBytes});
}

TEST(Leaks, AreAllocationsThatWentIntoOneVariable) {
  AllocationMap map;
  for (const auto &[origin, variable] : {std::pair(1, 8), {1, 8}, {2, 16}, {2, 24}}) {
    Allocation allocation = block(1000 * (map.size() + 1), 10);
    allocation.origin = origin;
    allocation.variable = variable;
    map.add(allocation);
  }
  ASSERT_EQ(findLeaks(map, false).size(), 1U);
  EXPECT_EQ(findLeaks(map, false).front().bytes, 20);
  EXPECT_EQ(findLeaks(map, true).size(), 2U);
}

TEST(Heap, NeverGivesABlockTheSizeOfAnother) {
  startTrackingHeap();
  constexpr Address kFirst = 0x7f0000001230;
  constexpr Address kRival = kFirst + (1 << 24);
  addHeapBlock(kFirst, 40);
  EXPECT_EQ(heapBlockAt(kFirst), 40U);
  EXPECT_EQ(heapBlockAt(kFirst + 4), std::nullopt);
  addHeapBlock(kRival, 80);
  EXPECT_EQ(heapBlockAt(kFirst), std::nullopt);
  dropHeapBlock(kFirst);
  EXPECT_EQ(heapBlockAt(kRival), 80U);
}

TEST(Frames, TheUsersLineIsPastTheLaunchStubs) {
  const std::vector<Frame> frames =
      trimStack({{"dispatch", {}, "/lib/libcuvet.so"},
                 {"cudaLaunchKernel", {}, "/app"},
                 {"__device_stub__Z4fillPi(int*)", {"/tmp/stub.c", 9}, "/app"},
                 {"fill(int*)", {"/src/a.cu", 3}, "/app"},
                 {"main", {"/src/a.cu", 20}, "/app"},
                 {"__libc_start_main", {}, "/lib/libc.so.6"}});
  ASSERT_EQ(frames.size(), 1U);
  EXPECT_EQ(userLocation(frames).line, 20U);
}

constexpr std::string_view kScale = R"(.version 8.0 .target sm_90 .address_size 64
.entry scale(.param .u64 data, .param .u32 rounds) {
  ld.param.u64 %rd1, [data]; ld.param.u32 %r1, [rounds]; cvta.to.global.u64 %rd2, %rd1;
  mov.u32 %r2, %tid.x; mad.wide.u32 %rd3, %r2, 4, %rd2;
loop:
  sub.s32 %r1, %r1, 1; setp.ne.s32 %p1, %r1, 0; @%p1 bra loop;
  ld.global.u32 %r3, [%rd3]; setp.eq.s32 %p2, %r3, 0; @%p2 bra done;
  st.global.u32 [%rd3+4], %r3;
done:
  ret;
})";
constexpr std::array<ptx::Parameter, 2> kParameters{{{0, 8}, {8, 4}}};

ptx::Trace traceOf(const ptx::Entry &entry) {
  const std::array<uint64_t, 2> arguments{0x7f0000000000, 1000000};
  return ptx::trace(entry, {.threadIndex = {3},
                            .parameters = kParameters,
                            .arguments = std::as_bytes(std::span(arguments))});
}

TEST(Tracer, PassesOverALongLoopAndStopsAtAnUnknownBranch) {
  const ptx::Module module{std::string(kScale)};
  const ptx::Trace trace = traceOf(module.read("scale", ptx::kTraceSteps).value());
  ASSERT_EQ(trace.accesses.size(), 1U);
  EXPECT_EQ(trace.accesses[0].address, 0x7f000000000cU);
  EXPECT_FALSE(trace.accesses[0].written);
}

TEST(Ptx, DamagedTextIsInstrumentedOrRefused) {
  std::mt19937 random(1);
  size_t instrumented = 0;
  constexpr size_t kRounds = 3000;
  for (size_t round = 0; round < kRounds; ++round) {
    std::string text(kScale);
    for (size_t damage = 1 + random() % 3; damage > 0; --damage)
      text.replace(random() % text.size(), random() % 6,
                   kScale.substr(random() % kScale.size(), random() % 6));
    ptx::Module module(text);
    if (const std::optional<ptx::Entry> entry = module.read("scale", ptx::kTraceSteps))
      traceOf(*entry);
    instrumented += ptx::instrument(module.outline(), "scale", kParameters, {}).index() == 0;
  }
  EXPECT_GT(instrumented, 0U);
  EXPECT_LT(instrumented, kRounds);
}

} // namespace
} // namespace cuvet::runtime
