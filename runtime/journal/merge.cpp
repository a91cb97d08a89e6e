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
  return key;
}

std::vector<Finding> mergeFindings(std::span<const Record> records, bool tagged) {
  std::map<std::string, std::pair<Finding, std::set<std::string>>> sites;
  for (const Record &record : records)
    for (size_t index = 0; index < std::min(record.findings.size(), Tally::kMaxFindings); ++index) {
      const auto [site, added] = sites.try_emplace(siteOf(record.findings[index]));
      auto &[finding, processes] = site->second;
      if (added) {
        finding = record.findings[index];
        finding.count = 0;
      }
      finding.count += record.tally.occurrences[index];
      processes.insert(record.process);
    }

  std::vector<Finding> findings;
  for (auto &[key, site] : sites) {
    auto &[finding, processes] = site;
    for (const std::string &process : processes)
      if (tagged)
        finding.notes.push_back({.message = cat("in ", process)});
    findings.push_back(std::move(finding));
  }
  sortFindings(findings);
  return findings;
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
    text += cat(" in ", total.attached, " processes");
  if (total.launchesWithoutPtx != 0)
    text += cat("; ", counted(total.launchesWithoutPtx, "launch", "launches"),
                " had no usable PTX, so only a fault would show a bad argument");
  if (total.skipped != 0)
    text += cat("; ", counted(total.skipped, "call", "calls"), " could not be checked");
  if (total.suppressed != 0)
    text += cat("; ", total.suppressed, " suppressed");
  return text;
}

} // namespace

Report merge(std::span<const Record> records) {
  Tally total;
  std::set<std::pair<std::string, std::string>> gaps;
  for (const Record &record : records) {
    total.attached += record.tally.attached != 0;
    total.allocations += record.tally.allocations;
    total.transfers += record.tally.transfers;
    total.launches += record.tally.launches;
    total.launchesWithoutPtx += record.tally.launchesWithoutPtx;
    total.skipped += record.tally.skipped;
    total.suppressed += record.tally.suppressed;
    for (const Gap &gap : record.gaps)
      gaps.emplace(gap.subject, gap.cause);
  }
  Report report{.findings = mergeFindings(records, total.attached > 1),
                .coverage = coverageOf(total),
                .counts = {{"processes", total.attached},
                           {"allocations", total.allocations},
                           {"transfers", total.transfers},
                           {"launches", total.launches},
                           {"launchesWithoutPtx", total.launchesWithoutPtx},
                           {"skipped", total.skipped},
                           {"suppressed", total.suppressed}}};
  for (const auto &[subject, cause] : gaps)
    report.gaps.push_back({subject, cause});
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
