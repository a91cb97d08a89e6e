#include "tool/analysis/analysis.h"

#include "tool/analysis/classes.h"
#include "tool/analysis/statuses.h"

namespace cuvet::analysis {

Outcome analyze(std::vector<ir::Module> modules, std::span<const Allocator> allocators,
                bool dumpSummaries) {
  const Program program(std::move(modules), allocators);
  Context context(program);
  Outcome outcome;
  for (const RoutineId id : program.bottomUp()) {
    const Routine &routine = program.routines[id];
    const bool whole = Interpreter(context, id).run();
    if (dumpSummaries)
      outcome.summaries += dump(routine.name(), *context.summaries[id]);
    if (routine.is(ir::Function::Library))
      continue;
    ++outcome.functions;
    if (!whole)
      outcome.overBudget.emplace_back(routine.name(),
                                      program.locate(routine.unit->site(routine.function->site)));
  }
  checkClasses(context);
  checkStatuses(context);
  outcome.findings = context.findings.take();
  return outcome;
}

} // namespace cuvet::analysis
