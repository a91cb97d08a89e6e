#include "runtime/observe/tracing.h"

#include "checks/wording.h"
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

} // namespace

const ptx::Entry *entryOf(const LaunchRecord &launch, const Context &context, bool time) {
  return sourceOf(launch, context, time).entry;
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
