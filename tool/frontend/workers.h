// Runs jobs in forked processes, so that a crash, a hang or a runaway recursion ends one job only.
#pragma once

#include "tool/cache/store.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <chrono>
#include <string>
#include <vector>

namespace cuvet::frontend {

struct Outcome {
  /// All that the job sent, even if it failed afterwards.
  std::vector<cache::Blob> messages;
  /// How the job ended, unless it ran to its end.
  std::string failure;
};

struct Limits {
  /// Zero means one for each processor.
  unsigned processes = 0;
  /// These two are for each job.
  std::chrono::seconds time{300};
  std::uint64_t memoryBytes = std::uint64_t{8} << 30U;
};

using Send = llvm::function_ref<void(llvm::StringRef bytes)>;

/// Starts `work` for jobs 0 to `count` - 1 in that order, each in a child, and calls `finish` in
/// this process as each one ends. A failure names the work as `activity`.
void runWorkers(size_t count, Limits limits, llvm::function_ref<void(size_t job, Send)> work,
                llvm::function_ref<void(size_t job, const Outcome &)> finish,
                llvm::StringRef activity = "parsing");

} // namespace cuvet::frontend
