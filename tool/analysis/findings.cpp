#include "tool/analysis/findings.h"

#include "checks/wording.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {

void Findings::add(SiteId site, const Verdict &verdict) {
  if (!verdict)
    return;
  Finding finding{.check = verdict->check,
                  .severity = verdict->severity,
                  .message = verdict->message,
                  .location = program.locate(site),
                  .replacement = verdict->replacement};
  for (const Fault::Remark &remark : verdict->notes) {
    const Location where = program.locate(remark.site);
    const auto sameLine = [&](const Location &other) {
      return other.line == where.line && other.file == where.file;
    };
    if (where.line != 0 && !sameLine(finding.location) &&
        std::ranges::none_of(finding.notes, sameLine, &Note::location))
      finding.notes.push_back({where, remark.message});
  }
  const auto [entry, added] = found.try_emplace({finding.location, finding.check}, finding);
  if (!added && finding.severity < entry->second.severity)
    entry->second = finding;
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

std::vector<Finding> Findings::take() {
  std::vector<Finding> all;
  for (auto &entry : found)
    all.push_back(std::move(entry.second));

  // The outermost function is named, since a lambda has no name of its own.
  std::vector<Location> starts(all.size());
  for (const Routine &routine : llvm::drop_begin(program.routines)) {
    if (!routine.hasBody() || routine.is(ir::Function::Library))
      continue;
    Location start = program.locate(routine.unit->site(routine.function->site));
    const Location end = program.locate(routine.unit->site(routine.blocks().back().site));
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
