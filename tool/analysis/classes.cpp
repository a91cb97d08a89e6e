#include "tool/analysis/classes.h"

#include "checks/rules.h"
#include "checks/wording.h"
#include "tool/analysis/trial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace cuvet::analysis {
namespace {

/// What the whole program does with a member.
struct Known : Member {
  RoutineId releaser = 0;

  bool holdsOneKind() const { return holds && !mixed; }
};

/// Whether an event is one that the function itself makes through a member.
bool isOwnUse(const Summary &summary, const Event &event) {
  bool found = false;
  for (const Use &use : event.uses)
    for (const Term pointer : {use.pointer, use.held})
      summary.terms.forEachPart(pointer, [&](Term part) {
        found |= summary.loads.lookup(part).first != 0;
        return !found;
      });
  return found && !event.is(Event::Inherited);
}

/// Judges a function's held events once more, with each of its own members and globals standing
/// for the one kind of memory that is ever stored in it.
void checkUses(Context &context, std::span<const Known> members, const Routine &routine,
               Summary &summary) {
  Terms &terms = summary.terms;
  const bool method =
      !routine.parameters().empty() && (routine.parameters()[0].flags & ir::Parameter::This);
  Rewriter typed(terms, terms, [&](Term term) -> std::optional<Term> {
    const FieldId field = summary.loads.lookup(term).first;
    const Known &member = members[field];
    if (!member.holdsOneKind())
      return std::nullopt;
    // Another object of the class may have been filled in by code out of sight.
    const Node holder = terms[terms.split(terms[term].a).base];
    if (context.program.fields[field].record != 0 &&
        !(method && holder.kind == Kind::Parameter && holder.number == 0))
      return std::nullopt;
    const Object &kind = *member.holds;
    return terms.object({.space = kind.space,
                         .family = kind.family,
                         .allocator = kind.allocator,
                         .origin = kind.origin,
                         .element = kind.element,
                         .vague = true});
  });
  Trial trial(context, terms);
  for (Event event : summary.events) {
    if (!isOwnUse(summary, event) || (event.kind == Event::Access && !event.is(Event::Launched) &&
                                      routine.is(ir::Function::Device)))
      continue;
    bool changed = false;
    for (Use &use : event.uses)
      for (Term *term : {&use.pointer, &use.held})
        changed |= std::exchange(*term, typed(*term)) != typed(*term);
    if (event.calls.empty())
      event.proviso = kTrue;
    if (changed)
      trial.decide(event, {});
  }
}

/// A member that is never released, though another of its class is.
std::vector<bool> checkForgottenMembers(Context &context, std::span<const Known> members) {
  const Program &program = context.program;
  llvm::DenseMap<AnchorId, const Known *> tidied;
  for (const auto [field, member] : llvm::zip(program.fields, members))
    if (member.released != kNoSite && member.holds && member.holds->family >= Family::Device)
      tidied.try_emplace(field.record, &member);
  std::vector<bool> forgotten(program.fields.size());
  for (const auto [id, field, member] : llvm::enumerate(program.fields, members)) {
    const Known *sibling = field.record == 0 ? nullptr : tidied.lookup(field.record);
    if (!sibling || !member.holdsOneKind() || member.kept || member.released != kNoSite)
      continue;
    const Routine &releaser = program.routines[sibling->releaser];
    Verdict verdict = judge(Leak{{.name = context.findings.quote(field.name),
                                  .space = member.holds->space,
                                  .family = member.holds->family,
                                  .allocator = member.holds->allocator,
                                  .life = Life::Live,
                                  .origin = member.holds->origin}});
    if (!verdict)
      continue;
    forgotten[id] = true;
    verdict->note(releaser.start(),
                  cat("'", releaser.name(), "' releases other members, but not this one"));
    context.findings.add(member.stored, verdict);
  }
  return forgotten;
}

/// A global's destructor runs after CUDA's own, if the program first used CUDA after making it.
void checkStaticDestructor(Context &context, std::span<const Known> members, const Routine &routine,
                           const Summary &summary) {
  for (const Event &event : summary.events) {
    const FieldId field = summary.loads.lookup(event.uses[0].pointer).first;
    if (event.kind != Event::Release || !event.name.starts_with("cuda") || field == 0 ||
        !members[field].holds)
      continue;
    // A constructor that allocates starts CUDA first, and a member that is cleared holds nothing.
    if (members[field].cleared || members[field].constructed)
      continue;
    Verdict verdict = judge(Entry{.call = event.name, .releases = true, .shutDown = true});
    if (verdict)
      verdict->note(routine.start(), cat("'", routine.name(), "' is destroyed after main returns"));
    context.findings.add(event.site, verdict);
  }
}

} // namespace

std::vector<FieldId> membersUsedIn(const Summary &summary) {
  if (llvm::none_of(summary.events, [&](const Event &event) { return isOwnUse(summary, event); }))
    return {};
  llvm::SetVector<FieldId, std::vector<FieldId>> fields;
  for (const auto &[field, site] : llvm::make_second_range(summary.loads))
    if (field != 0)
      fields.insert(field);
  return fields.takeVector();
}

void checkClasses(Context &context, std::span<const RoutineId> order) {
  const Program &program = context.program;
  const auto recordOf = [&](RoutineId id) -> const Record & {
    return *context.records.recordOf(id);
  };
  std::vector<Known> members(program.fields.size());
  for (const RoutineId id : order)
    for (const auto &[field, member] : recordOf(id).members) {
      if (members[field].released == kNoSite)
        members[field].releaser = id;
      members[field].merge(member);
    }
  for (const RoutineId id : order) {
    const Routine &routine = program.routines[id];
    const bool atExit = routine.is(ir::Function::StaticDestructor);
    if (routine.is(ir::Function::Library) ||
        (!atExit && llvm::none_of(recordOf(id).usedMembers,
                                  [&](FieldId field) { return members[field].holdsOneKind(); })))
      continue;
    Summary summary = recordOf(id).readSummary(program);
    if (atExit)
      checkStaticDestructor(context, members, routine, summary);
    checkUses(context, members, routine, summary);
  }
  const std::vector<bool> forgotten = checkForgottenMembers(context, members);
  for (const RoutineId id : order)
    for (const PendingLeak &leak : recordOf(id).leaks)
      if (!forgotten[leak.field])
        context.findings.add(leak.charge.site, leak.charge.fault);
}

} // namespace cuvet::analysis
