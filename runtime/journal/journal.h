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

/// Any thread may read or change one, with no lock.
class Count {
public:
  operator uint64_t() const { return __atomic_load_n(&value, __ATOMIC_RELAXED); }
  void set(uint64_t number) { __atomic_store_n(&value, number, __ATOMIC_RELAXED); }
  void operator++() { *this += 1; }
  void operator+=(uint64_t more) {
    if (more != 0)
      __atomic_fetch_add(&value, more, __ATOMIC_RELAXED);
  }

private:
  uint64_t value = 0;
};

struct Tally {
  static constexpr size_t kMaxFindings = 1000;

  Count attached; ///< One once the driver has started.
  Count allocations;
  Count transfers;
  Count launches;
  Count launchesWithoutPtx;
  Count instrumentedKernels;
  Count unchangedKernels;  ///< That --deep ran with no checks inside, at least once.
  Count kernelsWithoutPtx; ///< Of those.
  Count compileMicroseconds;
  Count suppressed;
  Count skipped;         ///< Calls that the runtime failed to check.
  Count unwatchedRanges; ///< Of host memory in flight, where --deep could not judge the host's use.

  /// In the order that the findings were written.
  using ByFinding = std::array<Count, kMaxFindings>;
  ByFinding occurrences{};
  /// Of those, the ones that are only notes if the program succeeds.
  ByFinding excusedOnSuccess{};
  ByFinding excused{}; ///< Of those, the ones that are notes however it ends.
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

/// One report for all the processes, with each site once. What is excused becomes a note.
Report merge(std::span<const Record> records, bool succeeded);

/// Whether any of the processes reached a working driver.
bool anyAttached(std::span<const Record> records);

/// The exit code for a program that ended with `status`, which a failure of its own keeps.
int exitCodeFor(int status, const Report &report, bool attached);

} // namespace cuvet::runtime
