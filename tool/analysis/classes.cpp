#include "tool/analysis/classes.h"

#include "checks/rules.h"
#include "checks/wording.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

/// Judges a function's held events once more, with each of its own members and globals standing
/// for the one kind of memory that is ever stored in it.
void checkUses(Context &context, const Routine &routine, Summary &summary) {
  Terms &terms = summary.terms;
  const bool method =
      !routine.parameters().empty() && (routine.parameters()[0].flags & ir::Parameter::This);
  Rewriter typed(terms, terms, [&](Term term) -> std::optional<Term> {
    const FieldId field = summary.loads.lookup(term).first;
    const Member &member = context.members[field];
    if (field == 0 || member.mixed || !member.holds)
      return std::nullopt;
    // Another object of the class may have been filled in by code out of sight.
    const Node holder = terms[terms.split(terms[term].a).base];
    if (!context.program.fields[field].record.empty() &&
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
  Trial trial(context.program, terms, context.findings);
  for (Event event : summary.events) {
    if (event.is(Event::Inherited) || (event.kind == Event::Access && !event.is(Event::Launched) &&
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
std::vector<bool> checkForgottenMembers(Context &context) {
  const Program &program = context.program;
  llvm::StringMap<const Member *> tidied;
  for (const auto [field, member] : llvm::zip(program.fields, context.members))
    if (member.released != kNoSite && member.holds && member.holds->family >= Family::Device)
      tidied.try_emplace(field.record, &member);
  std::vector<bool> forgotten(program.fields.size());
  for (const auto [id, field, member] : llvm::enumerate(program.fields, context.members)) {
    const Member *sibling = field.record.empty() ? nullptr : tidied.lookup(field.record);
    if (!sibling || !member.holds || member.mixed || member.kept || member.released != kNoSite)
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
    verdict->note(releaser.unit->site(releaser.function->site),
                  cat("'", releaser.name(), "' releases other members, but not this one"));
    context.findings.add(member.stored, verdict);
  }
  return forgotten;
}

/// A global's destructor runs after CUDA's own, if the program first used CUDA after making it.
void checkStaticDestructor(Context &context, const Routine &routine, const Summary &summary) {
  for (const Event &event : summary.events) {
    const FieldId field = summary.loads.lookup(event.uses[0].pointer).first;
    if (event.kind != Event::Release || !event.name.starts_with("cuda") || field == 0 ||
        !context.members[field].holds)
      continue;
    // A constructor that allocates starts CUDA first, and a member that is cleared holds nothing.
    if (context.members[field].cleared || context.members[field].constructed)
      continue;
    Verdict verdict = judge(Entry{.call = event.name, .releases = true, .shutDown = true});
    if (verdict)
      verdict->note(routine.unit->site(routine.function->site),
                    cat("'", routine.name(), "' is destroyed after main returns"));
    context.findings.add(event.site, verdict);
  }
}

} // namespace

void keepMemberEvents(const Routine &routine, Summary &summary) {
  const auto isMember = [&](const Use &use) {
    return summary.loads.lookup(summary.terms.split(use.pointer).base).first != 0;
  };
  if (!routine.is(ir::Function::StaticDestructor))
    std::erase_if(summary.events, [&](const Event &event) {
      return event.is(Event::Inherited) || llvm::none_of(event.uses, isMember);
    });
  if (summary.events.empty()) {
    summary.terms = Terms();
    summary.loads = decltype(summary.loads)();
  }
  summary.opaque = true;
  summary.returns = kTrue;
  summary.events.shrink_to_fit();
  summary.regions = decltype(summary.regions)();
  summary.trace = decltype(summary.trace)();
  summary.terms.shrink();
}

void checkClasses(Context &context) {
  for (const auto [routine, summary] : llvm::zip(context.program.routines, context.summaries)) {
    if (!summary || routine.is(ir::Function::Library))
      continue;
    if (routine.is(ir::Function::StaticDestructor))
      checkStaticDestructor(context, routine, *summary);
    checkUses(context, routine, *summary);
    summary->terms.shrink();
  }
  const std::vector<bool> forgotten = checkForgottenMembers(context);
  for (const PendingLeak &leak : context.leaks)
    if (!forgotten[leak.field])
      context.findings.add(leak.site, leak.fault);
}

} // namespace cuvet::analysis
