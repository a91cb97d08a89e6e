// Turns verdicts into findings, once for each site, and gets them out of the process at once: into
// its journal under `cuvet run`, and otherwise onto stderr or into the output file.
//
// Safe to use from several threads. It takes the state's lock, so a caller must not hold it.
#pragma once

#include "checks/fault.h"
#include "runtime/journal/journal.h"
#include "runtime/journal/options.h"

#include <map>
#include <mutex>

namespace cuvet::runtime {

class Reporter {
public:
  /// Tells a finding from the others of this process.
  using Id = uint32_t;
  /// Of a finding that is not shown, which explains its fault all the same.
  static constexpr Id kHidden = UINT32_MAX;

  explicit Reporter(Options options);

  Tally &tally() { return journal ? journal->tally() : record.tally; }

  enum class Occurrence : uint8_t {
    New,
    MaybeCounted, ///< It may have been reported already.
    Excusable,    ///< It may yet be excused, so it neither aborts nor is printed at once.
  };

  /// `here` is the calling thread's own stack, to which Python's frames are added.
  Id report(const Fault &fault, SiteId site, SiteId here, Occurrence occurrence = Occurrence::New);
  /// Of what may be intended: it is only a note if the program succeeds.
  void reportIfFails(const Fault &fault, SiteId site, SiteId here);
  void repeat(Id id);
  void excuse(Id id, Tally::ByFinding Tally::*reason);
  void gap(std::string cause, std::string kernel = {});
  /// Any that has not been excused.
  bool hasErrors();
  bool has(Check check);

  /// A site for a line of device code.
  SiteId siteOf(const Location &location);

  /// Ends the report of a process that has no journal. Gives the code to exit with.
  int finish(int status);

private:
  Note resolve(SiteId site, SiteId here);
  Id count(Id id);
  void publish(const Finding &finding, bool prints);
  void writeOutput(const Report &report) const;

  Options options;
  std::optional<Journal> journal;
  std::mutex mutex;
  Record record;
  std::map<std::tuple<Check, SiteId, SiteId>, Id> reported; ///< By site and line of device code.
  std::vector<Location> deviceLines;
};

/// Writes to stderr in one piece, so that processes do not interleave.
void say(std::string_view text);

} // namespace cuvet::runtime
