// How each process under `cuvet run` hands over what it finds: one private file a process.
//
// A finding is written when it is made, and the counts live in a mapping of the file, so both
// outlast a crash, _exit or SIGKILL. The file is not held open, as programs close descriptors.
#pragma once

#include "checks/report.h"

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cuvet::runtime {

struct Tally {
  static constexpr size_t kMaxFindings = 1000;

  uint64_t attached = 0; ///< One once the driver has started.
  uint64_t allocations = 0;
  uint64_t transfers = 0;
  uint64_t launches = 0;
  uint64_t launchesWithoutPtx = 0;
  uint64_t instrumentedKernels = 0;
  uint64_t unchangedKernels = 0;  ///< That --deep ran with no checks inside, at least once.
  uint64_t kernelsWithoutPtx = 0; ///< Of those.
  uint64_t compileMicroseconds = 0;
  uint64_t suppressed = 0;
  uint64_t skipped = 0;                             ///< Calls that the runtime failed to check.
  std::array<uint64_t, kMaxFindings> occurrences{}; ///< Of each finding, in the order written.
};

/// All that one process has to tell.
struct Record {
  std::string process; ///< "python3, process 412, rank 1"
  Tally tally;
  std::vector<Finding> findings;
  std::vector<Gap> gaps; ///< One with a subject is about a kernel that ran unchanged.
};

class Journal {
public:
  /// The tally stays mapped for as long as the process lives.
  static std::optional<Journal> create(const std::string &folder, const std::string &process);

  Tally &tally() const { return *mapped; }
  void add(const Finding &finding) const;
  void add(const Gap &gap) const;

private:
  std::string path;
  Tally *mapped = nullptr;
};

/// Passes over a last line that its process died writing.
std::vector<Record> readJournals(const std::filesystem::path &folder);

/// One report for all the processes, with each site once.
Report merge(std::span<const Record> records);

/// Whether any of the processes reached a working driver.
bool anyAttached(std::span<const Record> records);

/// The exit code for a program that ended with `status`, which a failure of its own keeps.
int exitCodeFor(int status, const Report &report, bool attached);

} // namespace cuvet::runtime
