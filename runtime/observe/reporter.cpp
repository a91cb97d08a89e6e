#include "runtime/observe/reporter.h"

#include "checks/patterns.h"
#include "checks/suppressor.h"
#include "checks/wording.h"
#include "runtime/host/environment.h"
#include "runtime/host/frames.h"
#include "runtime/host/python.h"
#include "runtime/host/symbolizer.h"
#include "runtime/observe/session.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace cuvet::runtime {
namespace {

constexpr SiteId kFirstDeviceLine = SiteId{1} << 31;

std::string describeProcess() {
  std::string text = cat(program_invocation_short_name, ", process ", getpid());
  for (const char *name : {"RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"})
    if (const char *rank = std::getenv(name))
      return cat(text, ", rank ", rank);
  return text;
}

bool writeAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR)
      return false;
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

TextOptions textOptions() { return {.color = wantsColor(STDERR_FILENO)}; }

} // namespace

void say(std::string_view text) { writeAll(STDERR_FILENO, text); }

Reporter::Reporter(Options given) : options(std::move(given)), record{describeProcess()} {
  if (const char *folder = ownVariable(kJournalVariable))
    journal = Journal::create(folder, record.process);
  if (const size_t mark = options.output.find("%p"); mark != std::string::npos)
    options.output.replace(mark, 2, cat(getpid()));
  if (std::error_code error; !options.output.empty())
    options.output = std::filesystem::absolute(options.output, error);
}

SiteId Reporter::siteOf(const Location &location) {
  const std::scoped_lock lock(mutex);
  const size_t index = std::ranges::find(deviceLines, location) - deviceLines.begin();
  if (index == deviceLines.size())
    deviceLines.push_back(location);
  return kFirstDeviceLine + static_cast<SiteId>(index);
}

Note Reporter::resolve(SiteId site, SiteId here) {
  if (site >= kFirstDeviceLine) {
    const std::scoped_lock lock(mutex);
    return {.location = deviceLines[site - kFirstDeviceLine]};
  }
  Note note{.stack = trimStack(symbolize(stackAt(site)),
                               site == here ? pythonFrames() : std::vector<Frame>())};
  note.location = userLocation(note.stack);
  return note;
}

Reporter::Id Reporter::report(const Fault &fault, SiteId site, SiteId here, Occurrence occurrence) {
  if (options.settings.off.contains(fault.check))
    return kHidden;
  SiteId deviceLine = kNoSite;
  for (const Fault::Remark &remark : fault.notes)
    deviceLine = remark.site >= kFirstDeviceLine ? remark.site : deviceLine;
  const std::tuple key(fault.check, site, deviceLine);
  if (const std::scoped_lock lock(mutex); reported.contains(key))
    return occurrence == Occurrence::MaybeCounted ? reported[key] : count(reported[key]);

  // Symbols are read with no lock held, as that takes the loader's.
  Note place = resolve(site, here);
  Finding finding{.check = fault.check,
                  .severity = fault.severity,
                  .message = fault.message,
                  .location = std::move(place.location),
                  .stack = std::move(place.stack)};
  for (const Fault::Remark &remark : fault.notes) {
    Note &note = finding.notes.emplace_back(remark.site == site ? Note{.location = finding.location}
                                                                : resolve(remark.site, here));
    note.message = remark.message;
    // A launch deep in a framework has no line of the user's; the call that met its fault may.
    if (finding.location.file.empty() && remark.site == here)
      finding.location = note.location;
  }

  if (const auto frame = std::ranges::find(finding.stack, finding.location, &Frame::location);
      frame != finding.stack.end())
    finding.function = plainFunction(frame->function);
  Sources sources;
  const bool hidden = Suppressor(options.settings, sources).hides(finding);

  std::unique_lock lock(mutex);
  const auto [entry, added] = reported.try_emplace(key, kHidden);
  Id &id = entry->second;
  if (!added)
    return count(id);
  if (hidden) {
    ++tally().suppressed;
    return id;
  }
  if (record.findings.size() == Tally::kMaxFindings) {
    lock.unlock();
    gap(cat("findings after the first ", Tally::kMaxFindings, " of a process are not shown"));
    return kHidden;
  }
  id = count(static_cast<Id>(record.findings.size()));
  const bool certain = occurrence != Occurrence::Excusable;
  publish(record.findings.emplace_back(std::move(finding)), certain);
  if (certain && options.abortOnError && fault.severity == Severity::Error)
    std::abort();
  return id;
}

void Reporter::publish(const Finding &finding, bool prints) {
  if (journal) {
    journal->add(finding);
  } else if (!options.output.empty()) {
    writeOutput(merge({&record, 1}, /*succeeded=*/false));
  } else if (prints && options.format == Format::Text) {
    Finding tagged = finding;
    tagged.notes.push_back({.message = cat("in ", record.process)});
    say(writeText(tagged, textOptions()));
  }
}

Reporter::Id Reporter::count(Id id) {
  if (id != kHidden)
    ++tally().occurrences[id];
  return id;
}

void Reporter::repeat(Id id) {
  const std::scoped_lock lock(mutex);
  count(id);
}

void Reporter::reportIfFails(const Fault &fault, SiteId site, SiteId here) {
  excuse(report(fault, site, here, Occurrence::Excusable), &Tally::excusedOnSuccess);
}

void Reporter::excuse(Id id, Tally::ByFinding Tally::*reason) {
  if (id != kHidden)
    ++(tally().*reason)[id];
}

void Reporter::gap(std::string cause, std::string kernel) {
  const std::scoped_lock lock(mutex);
  if (kernel.empty() && std::ranges::find(record.gaps, cause, &Gap::cause) != record.gaps.end())
    return;
  record.gaps.push_back({std::move(kernel), std::move(cause)});
  if (journal)
    journal->add(record.gaps.back());
}

bool Reporter::hasErrors() {
  const std::scoped_lock lock(mutex);
  for (Id id = 0; id < record.findings.size(); ++id)
    if (record.findings[id].severity == Severity::Error &&
        tally().occurrences[id] > tally().excusedOnSuccess[id])
      return true;
  return false;
}

bool Reporter::has(Check check) {
  const std::scoped_lock lock(mutex);
  return std::ranges::count(record.findings, check, &Finding::check) != 0;
}

void Reporter::writeOutput(const Report &report) const {
  const bool toFile = !options.output.empty();
  const std::string text =
      writeReport(report, options.format, toFile ? TextOptions() : textOptions());
  if (!toFile)
    return say(text);
  const int file = open(options.output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (file < 0 || !writeAll(file, text))
    say(cat("cuvet: error: cannot write '", options.output, "'\n", text));
  if (file >= 0)
    close(file);
}

int Reporter::finish(int status) {
  const std::scoped_lock lock(mutex);
  if (journal)
    return status;
  Report report = merge({&record, 1}, status == 0);
  // A shell that only starts the CUDA program must keep its own exit code.
  const int code = exitCodeFor(status, report, true);
  if (options.format == Format::Text && options.output.empty()) {
    // Each was printed whole when it was found, so a line with its count is enough.
    for (Finding &finding : report.findings) {
      finding.notes.clear();
      finding.stack.clear();
    }
  }
  writeOutput(report);
  return code;
}

} // namespace cuvet::runtime
