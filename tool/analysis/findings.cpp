#include "tool/analysis/findings.h"

#include "checks/wording.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace cuvet::analysis {
namespace {

Finding findingOf(const Program &program, const Charge &charge) {
  Finding finding{.check = charge.fault.check,
                  .severity = charge.fault.severity,
                  .message = charge.fault.message,
                  .location = program.locate(charge.site),
                  .replacement = charge.fault.replacement};
  for (const Fault::Remark &remark : charge.fault.notes) {
    const Location where = program.locate(remark.site);
    const auto sameLine = [&](const Location &other) {
      return other.line == where.line && other.file == where.file;
    };
    if (where.line != 0 && !sameLine(finding.location) &&
        std::ranges::none_of(finding.notes, sameLine, &Note::location))
      finding.notes.push_back({where, remark.message});
  }
  return finding;
}

} // namespace

void Findings::add(SiteId site, const Verdict &verdict) {
  if (!verdict)
    return;
  const auto [entry, added] = indices.try_emplace({site, verdict->check}, charges.size());
  if (added)
    charges.push_back({*verdict, site});
  else if (Fault &known = charges[entry->second].fault; verdict->severity < known.severity)
    known = *verdict;
}

std::string_view Findings::quote(std::string_view text) {
  if (text.empty())
    return "a pointer";
  std::string &entry = quoted[text];
  if (entry.empty())
    entry = text.starts_with('"') ? std::string(text) : cat("'", text, "'");
  return entry;
}

std::string_view Findings::quote(SiteId site) { return quote(program.spelling(site)); }

std::vector<Charge> Findings::take() {
  indices.clear();
  return std::exchange(charges, {});
}

std::vector<Finding> resolve(const Program &program, std::span<const Charge> charges) {
  std::map<std::pair<Location, Check>, Finding> found;
  for (const Charge &charge : charges) {
    const Finding finding = findingOf(program, charge);
    const auto [entry, added] = found.try_emplace({finding.location, finding.check}, finding);
    if (!added && finding.severity < entry->second.severity)
      entry->second = finding;
  }
  std::vector<Finding> all;
  for (auto &entry : found)
    all.push_back(std::move(entry.second));

  // The outermost function is named, since a lambda has no name of its own.
  std::vector<Location> starts(all.size());
  for (const Routine &routine : llvm::drop_begin(program.routines)) {
    if (all.empty() || !routine.hasBody() || routine.is(ir::Function::Library))
      continue;
    Location start = program.locate(routine.start());
    const Location end = program.locate(routine.site(routine.function->end));
    start.column = 0;
    for (auto inside = std::ranges::lower_bound(all, start, {}, &Finding::location);
         inside != all.end() && start.file == end.file && inside->location <= end; ++inside)
      if (Location &known = starts[inside - all.begin()];
          inside->function.empty() || start < known) {
        inside->function = routine.name();
        known = start;
      }
  }
  return all;
}

} // namespace cuvet::analysis
