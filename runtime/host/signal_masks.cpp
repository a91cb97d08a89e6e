#include "runtime/host/signal_masks.h"

#include "runtime/host/own_heap.h"
#include "runtime/host/process.h"

#include <algorithm>
#include <array>
#include <atomic>

namespace cuvet::runtime {
namespace {

struct CodeRange {
  std::atomic<uint64_t> begin;
  std::atomic<uint64_t> end;
};

/// The driver's and CUPTI's.
constinit std::array<CodeRange, 2> driverCode{};
constinit std::atomic<bool> blocked = false;

bool isDriverCode(uint64_t address) {
  return std::ranges::any_of(driverCode, [&](const CodeRange &code) {
    return code.begin <= address && address < code.end;
  });
}

} // namespace

void noteDriverCode(uint64_t address) {
  const std::optional<LoadedFile> file =
      isDriverCode(address) ? std::nullopt : loadedFileAt(address);
  for (CodeRange &code : driverCode)
    if (uint64_t unused = 0;
        file && code.begin.compare_exchange_strong(unused, file->segment.first)) {
      code.end = file->segment.second;
      return;
    }
}

bool noteBlocked(const sigset_t &signals, uint64_t caller) {
  if (OwnHeapScope::isActive() || sigismember(&signals, SIGSEGV) != 1 || isDriverCode(caller))
    return false;
  blocked = true;
  return true;
}

bool anyThreadBlocksSegfaults() { return blocked; }

} // namespace cuvet::runtime
