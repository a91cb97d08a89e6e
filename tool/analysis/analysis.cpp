#include "tool/analysis/analysis.h"

#include "tool/analysis/classes.h"
#include "tool/analysis/statuses.h"

namespace cuvet::analysis {

Outcome analyze(std::vector<ir::Module> modules, std::span<const Allocator> allocators,
                bool dumpSummaries) {
  const Program program(std::move(modules), allocators);
  Context context(program);
  Outcome outcome;
  const std::vector<RoutineId> order = program.bottomUp();
  std::vector<uint32_t> callersLeft(program.routines.size());
  for (const RoutineId id : order)
    for (const RoutineId callee : program.routines[id].callees)
      ++callersLeft[callee];
  const auto retire = [&](RoutineId id) {
    const Routine &routine = program.routines[id];
    // A pointer to a function may turn up in any caller, but one to a kernel does not go far.
    if (routine.calledIndirectly && !routine.is(ir::Function::Kernel))
      return;
    for (const RoutineId form : {id, routine.onDevice})
      if (context.summaries[form])
        keepMemberEvents(program.routines[form], *context.summaries[form]);
  };
  for (const RoutineId id : order) {
    const Routine &routine = program.routines[id];
    const bool whole = Interpreter(context, id).run();
    if (dumpSummaries)
      outcome.summaries += dump(routine.name(), *context.summaries[id]);
    for (const RoutineId callee : routine.callees)
      if (callee != routine.onDevice && --callersLeft[callee] == 0)
        retire(callee);
    if (callersLeft[id] == 0)
      retire(id);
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
