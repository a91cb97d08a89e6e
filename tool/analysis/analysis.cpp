#include "tool/analysis/analysis.h"

#include "tool/analysis/classes.h"
#include "tool/analysis/interpreter.h"
#include "tool/analysis/statuses.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

/// Frees each summary after its last caller, and each unit's bodies after its last function.
class Tidier {
public:
  Tidier(Context &context, std::span<const RoutineId> order)
      : context(context), callersLeft(context.program.routines.size()) {
    for (const RoutineId id : order) {
      ++routinesLeft[context.program.routines[id].unit];
      for (const RoutineId callee : context.program.routines[id].callees)
        ++callersLeft[callee];
    }
  }

  void finish(RoutineId id) {
    const Routine &routine = context.program.routines[id];
    for (const RoutineId callee : routine.callees)
      if (callee != routine.onDevice && --callersLeft[callee] == 0)
        retire(callee);
    if (callersLeft[id] == 0)
      retire(id);
    if (--routinesLeft[routine.unit] == 0)
      routine.unit->unload();
  }

private:
  void retire(RoutineId id) {
    context.records.shelve(id);
    context.records.shelve(context.program.routines[id].onDevice);
  }

  Context &context;
  std::vector<uint32_t> callersLeft;
  llvm::DenseMap<const Unit *, uint32_t> routinesLeft;
};

} // namespace

Outcome analyze(ir::Modules modules, const Options &options) {
  const Program program(std::move(modules), options.allocators);
  Context context(program, options.store, options.version);
  Statuses statuses(context);
  Outcome outcome;
  std::vector<Charge> charges;
  const std::vector<RoutineId> order = program.bottomUp();
  Tidier tidier(context, order);
  for (const RoutineId id : order) {
    const Routine &routine = program.routines[id];
    if (!context.records.recall(id))
      Interpreter(context, id).run();
    if (options.dumpSummaries)
      outcome.summaries += dump(routine.name(), *context.records.summaryOf(id));
    statuses.prepare(id);
    tidier.finish(id);
    const Record &record = *context.records.recordOf(id);
    llvm::append_range(charges, record.charges);
    if (routine.is(ir::Function::Library))
      continue;
    ++outcome.functions;
    outcome.recalled += context.records.isFromEarlierRun(id);
    if (!record.whole)
      outcome.overBudget.emplace_back(routine.name(), program.locate(routine.start()));
  }
  checkClasses(context, order);
  statuses.check();
  llvm::append_range(charges, context.findings.take());
  outcome.findings = resolve(program, charges);
  context.records.save();
  return outcome;
}

} // namespace cuvet::analysis
