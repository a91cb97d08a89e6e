#include "runtime/observe/recordings.h"

#include "runtime/observe/driver.h"
#include "runtime/observe/own.h"
#include "runtime/observe/session.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

constexpr uint64_t kArenaBytes = uint64_t{128} << 20;
constexpr uint64_t kLargestMap = kArenaBytes / 4;
constexpr uint32_t kRoundsPerStream = 4;
constexpr uint32_t kRoundsPerSite = 32;
constexpr size_t kMostOpen = 256;
/// A stride makes a range of each element.
constexpr size_t kMostRanges = size_t{1} << 17;

/// The arena counts as in use from here on, even if it cannot be had and this gives zero.
Address openArena(Handle context) {
  {
    const LockedState state;
    DeepContext &deep = state->deep[context];
    ++deep.openRecordings;
    if (deep.arena != 0)
      return deep.arena;
  }
  const Address fresh = allocateOwn(kArenaBytes);
  const LockedState state;
  Address &arena = state->deep[context].arena;
  return arena = arena != 0 ? arena : fresh;
}

void close(State &state, Recording &recording, std::vector<Range> touches) {
  recording.touches = std::move(touches);
  if (DeepContext &deep = state.deep[recording.context];
      deep.openRecordings != 0 && --deep.openRecordings == 0)
    deep.arenaUsed = 0;
}

void readMap(const Recording &recording, const Recording::Map &map, std::vector<Range> &touches) {
  std::vector<uint8_t> marks(map.size());
  if (!download(recording.context, map.marks, std::as_writable_bytes(std::span(marks))))
    return;
  const std::vector<ptx::SourceLine> &lines = recording.clone->checks.lines;
  const size_t most = touches.size() + kMostRanges;
  for (auto run = marks.begin(); run != marks.end() && touches.size() < most;) {
    const uint8_t mark = *run;
    const auto end = std::find_if(run, marks.end(), [&](uint8_t next) { return next != mark; });
    if (mark != 0) {
      Range &touch = touches.emplace_back(map.buffer);
      touch.begin += (run - marks.begin()) * map.unit;
      touch.end = touch.begin + (end - run) * map.unit;
      touch.source = mark <= lines.size() ? lines[mark - 1] : ptx::SourceLine();
    }
    run = end;
  }
}

} // namespace

bool isWorthRecording(const LaunchRecord &launch, const ArgumentBounds &bounds, Handle stream) {
  if (std::ranges::none_of(bounds, [](const auto &entry) {
        const Bounds &buffer = entry.second;
        return buffer.start != 0 && buffer.bytes / buffer.widest <= kLargestMap;
      }))
    return false;
  const LockedState state;
  History &history = state->history;
  if (session().orderHidden || session().captures != 0 || history.recordings.size() >= kMostOpen ||
      (stream == addressOf(CU_STREAM_LEGACY) && !history.hasOwnStreams))
    return false;
  const uint64_t site = mix(launch.site, launch.kernel->handle);
  return history.recordedSites.hasLeft(site, kRoundsPerSite) &&
         history.recordedStreams.take(mix(site, launch.stream), kRoundsPerStream) &&
         history.recordedSites.take(site, kRoundsPerSite);
}

std::shared_ptr<Recording> startRecording(const std::shared_ptr<const Clone> &clone,
                                          const ArgumentBounds &bounds, std::span<uint64_t> words,
                                          Handle stream) {
  using Kind = ptx::Window::Kind;
  const auto recording = std::make_shared<Recording>(clone, currentContextHandle());
  const Address arena = openArena(recording->context);
  const std::vector<ptx::Window> &windows = clone->checks.windows;
  for (size_t index = 0; arena != 0 && index < windows.size(); ++index) {
    const ptx::Window &window = windows[index];
    const auto found = bounds.find(window.argumentOffset);
    if (window.kind < Kind::Loads || found == bounds.end() || found->second.start == 0)
      continue;
    const Bounds &buffer = found->second;
    Recording::Map map{.buffer = {.begin = buffer.start - buffer.start % window.bytes,
                                  .end = buffer.start + buffer.bytes,
                                  .written = window.kind != Kind::Loads,
                                  .atomic = window.kind == Kind::Atomics},
                       .unit = window.bytes};
    {
      const LockedState state;
      uint64_t &used = state->deep[recording->context].arenaUsed;
      if (map.size() == 0 || map.size() > std::min(kLargestMap, kArenaBytes - used))
        continue;
      map.marks = arena + std::exchange(used, used + map.size());
    }
    if (DRIVER(cuMemsetD8Async)(map.marks, 0, map.size(), at<CUstream_st>(stream)) != CUDA_SUCCESS)
      continue;
    words[ptx::kWordsBeforeWindows + 2 * index] = map.marks - map.buffer.begin / map.unit;
    recording->maps.push_back(map);
  }
  if (!recording->maps.empty())
    return recording;
  close(*LockedState(), *recording, {});
  return nullptr;
}

void endRecording(const std::shared_ptr<Recording> &recording, Handle stream) {
  CUevent event = newOwnEvent();
  // With no event, nothing shows that the maps are free again, so the arena stays in use.
  if (!event || DRIVER(cuEventRecord)(event, at<CUstream_st>(stream)) != CUDA_SUCCESS) {
    const LockedState state;
    recording->touches.emplace();
    return;
  }
  recording->event = addressOf(event);
  LockedState()->history.recordings.push_back(recording);
}

bool readRecordings() {
  if (session().captures != 0 || LockedState()->history.recordings.empty())
    return false;
  const Handle context = currentContextHandle();
  std::vector<std::pair<std::shared_ptr<Recording>, bool>> due;
  {
    const LockedState state;
    std::erase_if(state->history.recordings, [&](const std::shared_ptr<Recording> &recording) {
      if (recording->context != context || !state->history.order.finished(recording->stamp))
        return false;
      due.emplace_back(recording, recording->wanted);
      return true;
    });
  }
  for (const auto &[recording, wanted] : due) {
    const BesideCaptures beside;
    // Work also counts as finished where its order is only in doubt.
    const CUresult status = DRIVER(cuEventQuery)(at<CUevent_st>(recording->event));
    if (status == CUDA_ERROR_NOT_READY) {
      LockedState()->history.recordings.push_back(recording);
      continue;
    }
    std::vector<Range> touches;
    for (const Recording::Map &map : recording->maps)
      if (wanted && status == CUDA_SUCCESS)
        readMap(*recording, map, touches);
    DRIVER(cuEventDestroy)(at<CUevent_st>(recording->event));
    close(*LockedState(), *recording, std::move(touches));
  }
  return !due.empty();
}

bool releaseMaps() {
  if (!session().options.deep)
    return false;
  const Handle context = currentContextHandle();
  Address arena = 0;
  if (const LockedState state; state->deep[context].openRecordings == 0)
    arena = std::exchange(state->deep[context].arena, 0);
  return arena != 0 && DRIVER(cuMemFree)(arena) == CUDA_SUCCESS;
}

} // namespace cuvet::runtime
