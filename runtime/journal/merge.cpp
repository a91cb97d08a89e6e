#include "checks/wording.h"
#include "runtime/journal/journal.h"

#include <algorithm>
#include <map>
#include <set>

namespace cuvet::runtime {
namespace {

/// The same for one site in every process, and in each copy of an unrolled loop.
std::string siteOf(const Finding &finding) {
  std::string key = cat(nameOf(finding.check), " ", static_cast<int>(finding.severity));
  for (const Frame &frame : finding.stack)
    key += frame.location.line != 0 ? cat(" ", frame.location.file, ":", frame.location.line)
                                    : cat(" ", frame.module, "+", frame.offset);
  // One launch may have a fault at each of several lines of its kernel.
  for (const Note &note : finding.notes)
    if (note.stack.empty())
      key += cat(" ", note.location.line);
  return key;
}

void mergeFindings(std::span<const Record> records, bool succeeded, bool tagged, Report &report) {
  std::map<std::string, std::pair<Finding, std::set<std::string>>> sites;
  for (const Record &record : records)
    for (size_t index = 0; index < std::min(record.findings.size(), Tally::kMaxFindings); ++index) {
      const auto [site, added] = sites.try_emplace(siteOf(record.findings[index]));
      auto &[finding, processes] = site->second;
      if (added) {
        finding = record.findings[index];
        finding.count = 0;
      }
      const Tally &tally = record.tally;
      const uint64_t occurrences = tally.occurrences[index];
      finding.count +=
          occurrences - std::min<uint64_t>(occurrences, (succeeded ? tally.excusedOnSuccess
                                                                   : tally.excused)[index]);
      processes.insert(record.process);
    }

  for (auto &[key, site] : sites) {
    auto &[finding, processes] = site;
    if (const Location &place = finding.location; finding.count == 0) {
      report.gaps.push_back(
          {.cause = cat("this seems to be intended",
                        place.line == 0 ? "" : cat(" at ", place.file, ":", place.line), ": ",
                        finding.message)});
      continue;
    }
    for (const std::string &process : processes)
      if (tagged)
        finding.notes.push_back({.message = cat("in ", process)});
    report.findings.push_back(std::move(finding));
  }
  sortFindings(report.findings);
}

std::string counted(uint64_t count, std::string_view one, std::string_view several) {
  return cat(count, " ", count == 1 ? one : several);
}

std::string coverageOf(const Tally &total) {
  if (total.attached == 0)
    return "nothing was checked: the program started no CUDA driver, or none found a GPU";
  std::string text = cat("checked ", counted(total.allocations, "allocation", "allocations"), ", ",
                         counted(total.transfers, "copy or fill", "copies and fills"), " and ",
                         counted(total.launches, "launch", "launches"));
  if (total.attached > 1)
    text += cat(" in ", uint64_t{total.attached}, " processes");
  if (total.launchesWithoutPtx != 0)
    text += cat("; ", counted(total.launchesWithoutPtx, "launch", "launches"),
                " had no usable PTX, so only a fault would show a bad argument");
  if (total.instrumentedKernels + total.unchangedKernels != 0)
    text +=
        cat("; ", counted(total.instrumentedKernels, "kernel", "kernels"), " instrumented in ",
            total.compileMicroseconds / 1000, " ms, ", uint64_t{total.unchangedKernels}, " not");
  if (total.unwatchedRanges != 0)
    text += cat("; the host's use of ", counted(total.unwatchedRanges, "range", "ranges"),
                " in flight could not be judged");
  if (total.skipped != 0)
    text += cat("; ", counted(total.skipped, "call", "calls"), " could not be checked");
  if (total.suppressed != 0)
    text += cat("; ", uint64_t{total.suppressed}, " suppressed");
  return text;
}

constexpr std::pair<const char *, Count Tally::*> kCounts[] = {
    {"processes", &Tally::attached},
    {"allocations", &Tally::allocations},
    {"transfers", &Tally::transfers},
    {"launches", &Tally::launches},
    {"launchesWithoutPtx", &Tally::launchesWithoutPtx},
    {"instrumentedKernels", &Tally::instrumentedKernels},
    {"unchangedKernels", &Tally::unchangedKernels},
    {"kernelsWithoutPtx", &Tally::kernelsWithoutPtx},
    {"compileMicroseconds", &Tally::compileMicroseconds},
    {"unwatchedRanges", &Tally::unwatchedRanges},
    {"skipped", &Tally::skipped},
    {"suppressed", &Tally::suppressed}};

/// One for each cause, with the first few kernels that it concerns.
std::vector<Gap> mergeGaps(std::span<const Record> records) {
  constexpr size_t kMostNames = 6;
  std::map<std::string, std::set<std::string>> causes;
  for (const Record &record : records)
    for (const Gap &gap : record.gaps)
      causes[gap.cause].insert(gap.subject);
  std::vector<Gap> gaps;
  for (const auto &[cause, kernels] : causes) {
    std::string names;
    size_t count = 0;
    for (const std::string &kernel : kernels)
      if (!kernel.empty() && ++count <= kMostNames)
        names += cat(count == 1 ? "'" : ", '", kernel, "'");
    if (count > kMostNames)
      names += cat(" and ", count - kMostNames, " more");
    gaps.push_back(
        {.cause = count == 0 ? cause : cat(names, " ran with no checks inside: ", cause)});
  }
  return gaps;
}

} // namespace

Report merge(std::span<const Record> records, bool succeeded) {
  Tally total;
  Report report{.gaps = mergeGaps(records)};
  for (const auto &[name, count] : kCounts) {
    for (const Record &record : records)
      total.*count += record.tally.*count;
    report.counts.emplace_back(name, total.*count);
  }
  mergeFindings(records, succeeded, total.attached > 1, report);
  report.coverage = coverageOf(total);
  return report;
}

bool anyAttached(std::span<const Record> records) {
  return std::ranges::any_of(records, [](const Record &record) { return record.tally.attached; });
}

int exitCodeFor(int status, const Report &report, bool attached) {
  if (status != 0)
    return status;
  if (!report.findings.empty())
    return 1;
  return attached ? 0 : 2;
}

} // namespace cuvet::runtime
