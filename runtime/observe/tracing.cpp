#include "runtime/observe/tracing.h"

#include "checks/wording.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/session.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

/// Longer PTX takes more than some tens of milliseconds to unpack.
constexpr size_t kLongestEagerPtx = size_t{16} << 20;

Image::Source sourceOf(const LaunchRecord &launch, const Context &context, bool time) {
  const Kernel &kernel = *launch.kernel;
  if (!kernel.image || !kernel.parameters || launch.arguments.size() != kernel.parameterBytes())
    return {};
  return kernel.image->source(kernel.name, context.architecture,
                              time ? SIZE_MAX : kLongestEagerPtx);
}

std::string spell(const ptx::Extent &index, const ptx::Extent &size) {
  if (size[1] == 1 && size[2] == 1)
    return cat(index[0]);
  return cat("(", index[0], ", ", index[1], ", ", index[2], ")");
}

ptx::Extent lastOf(const ptx::Extent &size) { return {size[0] - 1, size[1] - 1, size[2] - 1}; }

ptx::Extent indexIn(const ptx::Extent &size, uint64_t number) {
  return {static_cast<uint32_t>(number % size[0]),
          static_cast<uint32_t>(number / size[0] % size[1]),
          static_cast<uint32_t>(number / size[0] / size[1] % size[2])};
}

} // namespace

const ptx::Entry *entryOf(const LaunchRecord &launch, const Context &context, bool time) {
  return sourceOf(launch, context, time).entry;
}

std::optional<ptx::Signals> signalsOf(const LaunchRecord &launch) {
  Kernel &kernel = *launch.kernel;
  if (kernel.signalsFound)
    return kernel.signals;
  if (!kernel.hasPtx)
    return std::nullopt;
  const Context context = currentContext();
  const ptx::Entry *entry = entryOf(launch, context, false);
  if (!entry)
    return std::nullopt;
  const bool calls = std::ranges::count(entry->body, "call", &ptx::Instruction::opcode) != 0;
  kernel.signals =
      ptx::findSignals(*entry, calls ? kernel.image->outline(context.architecture) : nullptr);
  kernel.signalsFound = true;
  return kernel.signals;
}

std::vector<ptx::Access> accessesAtEnds(const LaunchRecord &launch, const Context &context,
                                        const std::function<bool(const ptx::Access &)> &wanted) {
  // Enough for a page of single bytes at the start, and of words at the end.
  constexpr uint64_t kFirstThreads = 4096;
  constexpr uint64_t kLastThreads = 2048;
  constexpr size_t kStepsAtEachEnd = 150000;
  std::vector<ptx::Access> accesses;
  const ptx::Entry *entry = entryOf(launch, context, false);
  const auto &[grid, block, sharedBytes] = launch.shape;
  const uint64_t threads = volumeOf(grid) * volumeOf(block);
  const uint64_t first = std::min(threads, kFirstThreads);
  for (const bool atEnd : {false, true}) {
    const uint64_t count = atEnd ? std::min(threads - first, kLastThreads) : first;
    size_t steps = 0;
    for (uint64_t step = 0; entry && step < count && steps < kStepsAtEachEnd; ++step) {
      const uint64_t number = atEnd ? threads - 1 - step : step;
      const ptx::Trace trace = ptx::trace(
          *entry, {grid, block, indexIn(grid, number / volumeOf(block)), indexIn(block, number),
                   launch.kernel->parameters.value(), launch.arguments});
      steps += trace.steps;
      std::ranges::copy_if(trace.accesses, std::back_inserter(accesses), wanted);
    }
  }
  return accesses;
}

std::vector<TracedThread> traceThreads(const LaunchRecord &launch, const ptx::Entry &entry) {
  const auto uploaded = [&](Address address, size_t bytes) {
    const LockedState state;
    const Upload *upload = state->uploads.find(address);
    return upload && upload->launchesBefore == launch.number && !launch.graph
               ? upload->read(address, bytes)
               : std::nullopt;
  };
  const LaunchShape &shape = launch.shape;
  const std::array<std::pair<ptx::Extent, ptx::Extent>, 3> chosen{
      {{}, {lastOf(shape.grid), lastOf(shape.block)}, {lastOf(shape.grid), {}}}};
  std::vector<TracedThread> threads;
  for (const auto *next = chosen.begin(); next != chosen.end(); ++next)
    if (const auto &[block, thread] = *next; std::find(chosen.begin(), next, *next) == next)
      threads.push_back(
          {block, thread,
           ptx::trace(entry, {shape.grid, shape.block, block, thread,
                              launch.kernel->parameters.value(), launch.arguments, uploaded})});
  return threads;
}

std::vector<ptx::Access> certainAccesses(const LaunchRecord &launch, const Context &context) {
  std::vector<ptx::Access> accesses;
  if (const ptx::Entry *entry = entryOf(launch, context, false))
    for (const TracedThread &thread : traceThreads(launch, *entry))
      std::ranges::copy(thread.trace.accesses, std::back_inserter(accesses));
  return accesses;
}

SiteId siteOf(const LaunchRecord &launch, const Context &context, const ptx::SourceLine &line) {
  const ptx::Module *module = sourceOf(launch, context, false).module;
  const std::string_view file = module ? module->fileName(line.file) : "";
  if (file.empty() || line.line == 0)
    return kNoSite;
  return session().reporter.siteOf({.file = std::string(file), .line = line.line});
}

std::string spellThread(const LaunchShape &shape, const ptx::Extent &block,
                        const ptx::Extent &thread) {
  return cat("thread ", spell(thread, shape.block), " of block ", spell(block, shape.grid));
}

} // namespace cuvet::runtime
