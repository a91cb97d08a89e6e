// Follows a few threads of a launch through its kernel's PTX: the first, the last, and the first of
// the last block, as the last is often past the data. The state's lock must not be held.
#pragma once

#include "runtime/state/state.h"

namespace cuvet::runtime {

/// Null without PTX or arguments. Long PTX is unpacked only where there is `time`.
const ptx::Entry *entryOf(const LaunchRecord &launch, const Context &context, bool time);

/// Reads the kernel's PTX on first use. Nothing where it has none.
std::optional<ptx::Signals> signalsOf(const LaunchRecord &launch);

struct TracedThread {
  ptx::Extent block;
  ptx::Extent thread;
  ptx::Trace trace;
};
std::vector<TracedThread> traceThreads(const LaunchRecord &launch, const ptx::Entry &entry);

/// Of the grid's first and last threads, as many as a few milliseconds allow, those that `wanted`
/// picks.
std::vector<ptx::Access> accessesAtEnds(const LaunchRecord &launch, const Context &context,
                                        const std::function<bool(const ptx::Access &)> &wanted);

/// Those of the three threads.
std::vector<ptx::Access> certainAccesses(const LaunchRecord &launch, const Context &context);

SiteId siteOf(const LaunchRecord &launch, const Context &context, const ptx::SourceLine &line);

/// "thread 3 of block (1, 2, 0)"
std::string spellThread(const LaunchShape &shape, const ptx::Extent &block,
                        const ptx::Extent &thread);

} // namespace cuvet::runtime
