#include "tool/analysis/statuses.h"

#include "checks/source_rules.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

using ir::Mention;

RoutineId calleeOf(const Routine &routine, uint32_t mention) {
  return routine.unit->routines[routine.mentions()[mention].id];
}

bool mayHaveSuspects(const Routine &routine) {
  return routine.usesCuda && !routine.is(ir::Function::Library) &&
         llvm::any_of(routine.mentions(), [](const Mention &mention) {
           return mention.kind == Mention::Launch || (mention.flags & Mention::GivesStatus);
         });
}

} // namespace

Statuses::Statuses(Context &context)
    : context(context), program(context.program), queries(program.routines.size()),
      callers(program.routines.size()), aftermaths(program.routines.size()) {
  std::vector<RoutineId> work;
  const auto mark = [&](RoutineId id) {
    if (!queries[id])
      work.push_back(id);
    queries[id] = true;
  };
  for (const auto [id, routine] : llvm::drop_begin(llvm::enumerate(program.routines)))
    for (const Mention &mention : routine.mentions()) {
      if (mention.kind != Mention::Call)
        continue;
      const RoutineId callee = routine.unit->routines[mention.id];
      callers[callee].push_back(id);
      if (callee != 0 && (mention.flags & Mention::ResultUsed) &&
          isErrorQuery(program.routines[callee]))
        mark(id);
    }
  while (!work.empty()) {
    const RoutineId callee = work.back();
    work.pop_back();
    llvm::for_each(callers[callee], mark);
  }
}

const Aftermath &Statuses::aftermathOf(RoutineId id) {
  std::optional<Aftermath> &known = aftermaths[id];
  if (known)
    return *known;
  const Routine &routine = program.routines[id];
  cache::Shelf &shelf = context.records.shelfOf(routine);
  const ir::Hash key = Aftermath::keyOf(program, routine, queries);
  if (const std::optional<cache::Blob> kept = shelf.find(key))
    return known.emplace(Aftermath::decode(program, kept->bytes));
  shelf.add(key, known.emplace(Aftermath::of(program, routine, queries)).encode(program));
  return *known;
}

void Statuses::prepare(RoutineId id) {
  if (const Routine &routine = program.routines[id];
      mayHaveSuspects(routine) || (routine.usesCuda && routine.is(ir::Function::Host)))
    aftermathOf(id);
}

/// Whether an error query can follow a point of a function, there or in a caller.
bool Statuses::isQueried(RoutineId id, Fate fate, Question question,
                         llvm::DenseSet<RoutineId> &seen) {
  if (fate.queried >> question & 1U)
    return true;
  if (!(fate.returns >> question & 1U) || !seen.insert(id).second)
    return false;
  const Routine &routine = program.routines[id];
  const auto isQueriedAfter = [&](RoutineId callee) {
    return llvm::any_of(callers[callee], [&](RoutineId caller) {
      return llvm::any_of(aftermathOf(caller).calls, [&](const Aftermath::Call &call) {
        return calleeOf(program.routines[caller], call.callee) == callee &&
               (callee != 0 || call.mayReach(routine)) &&
               isQueried(caller, call.fate, question, seen);
      });
    });
  };
  return isQueriedAfter(id) ||
         (routine.calledIndirectly && question == OfLaunch && isQueriedAfter(0));
}

void Statuses::check() {
  for (const auto [id, routine] : llvm::drop_begin(llvm::enumerate(program.routines))) {
    if (!mayHaveSuspects(routine))
      continue;
    for (const Aftermath::Suspect &suspect : aftermathOf(id).suspects) {
      const Routine &callee = program.routines[calleeOf(routine, suspect.callee)];
      const Record *record = context.records.recordOf(program.idOf(callee));
      // A function that returns only success has checked.
      if (suspect.question != OfLaunch && !callee.is(ir::Function::Library) &&
          !(record && record->mayFail))
        continue;
      if (llvm::DenseSet<RoutineId> seen; isQueried(id, suspect.fate, suspect.question, seen))
        continue;
      const std::string_view spelling = program.spelling(suspect.site);
      context.findings.add(
          suspect.site,
          suspect.question != OfLaunch
              ? rules::uncheckedCall({plainName(callee.name()), suspect.variable})
              : rules::uncheckedLaunch(
                    {callee.unit ? callee.name() : spelling.substr(0, spelling.find('<'))}));
    }
  }
}

} // namespace cuvet::analysis
