// Runs jobs in forked processes, so that a crash, a hang or a runaway recursion ends one job only.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <chrono>
#include <string>
#include <vector>

namespace cuvet::frontend {

struct Message {
  char kind = 0;
  llvm::StringRef bytes;
};

/// Valid only during the call that receives it.
struct Outcome {
  /// All that the job sent, even if it failed afterwards.
  std::vector<Message> messages;
  /// How the job ended, unless it ran to its end.
  std::string failure;
};

struct Limits {
  /// Zero means one for each processor.
  unsigned processes = 0;
  std::chrono::seconds time{};
};

using Send = llvm::function_ref<void(char kind, llvm::StringRef bytes)>;

/// Starts `work` for jobs 0 to `count` - 1 in that order, each in a child, and calls `finish` in
/// this process as each one ends.
void runWorkers(size_t count, Limits limits, llvm::function_ref<void(size_t job, Send)> work,
                llvm::function_ref<void(size_t job, const Outcome &)> finish);

} // namespace cuvet::frontend
