#include "tool/analysis/trial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuvet::analysis {
namespace {

constexpr size_t kMostCases = 12;

/// A null pointer or an empty grid on one path usually means that the path skips the work.
bool needsEveryCase(const Fault &fault, const Event &event, bool oneChoice) {
  switch (fault.check) {
  // A size that has a default is one choice. Two may be tied out of sight.
  case Check::CopyOutOfBounds:
  case Check::KernelOutOfBounds:
    return !oneChoice;
  case Check::UnallocatedPointer:
    return event.kind != Event::Release;
  case Check::AddressOfPointer:
  case Check::CopyDirection:
  case Check::DevicePointerOnHost:
  case Check::DoubleFree:
  case Check::HostPointerOnDevice:
  case Check::InvalidSymbol:
  case Check::MismatchedFree:
  case Check::PointerTruncation:
  case Check::ShallowCopy:
  case Check::UseAfterFree:
    return false;
  default:
    return true;
  }
}

/// These hold only for some values, so a bounds test that cannot be decided may well exclude them.
bool needsExactGuard(Check check) {
  return check == Check::UnallocatedPointer || check == Check::UnsetOutParameter ||
         check == Check::CopyOutOfBounds || check == Check::LaunchConfig;
}

} // namespace

void Trial::split(Event event, Term when, Term where, bool settled,
                  llvm::SmallVectorImpl<Case> &cases) {
  Term choice = kAbsent;
  const Term given = terms.both(where, when);
  event.forEachOperand([&](Term &operand) {
    operand = terms.assuming(operand, given);
    terms.forEachPart(operand, [&](Term part) {
      // A choice by thread is made when a thread is tried.
      if (choice == kAbsent && terms[part].kind == Kind::Select &&
          !(terms.has(terms[part].a, HasThread) && part != operand))
        choice = terms[part].a;
      return terms.has(part, HasSelect) && choice == kAbsent;
    });
  });
  const Term taken = choice == kAbsent ? when : terms.both(when, choice);
  if (taken == when || taken == kFalse || cases.size() >= kMostCases) {
    // The choices may also lie inside the guard's comparisons.
    if (event.is(Event::Launched) && when != kTrue && !event.is(Event::Partial))
      event.guard = Rewriter(terms, terms, [&](Term term) -> std::optional<Term> {
        return terms[term].kind == Kind::Select ? std::optional(terms.assuming(term, given))
                                                : std::nullopt;
      })(terms.restrict(event.guard, when));
    const llvm::SaveAndRestore assumed(witness.given, given);
    cases.push_back({when, witness.examine(event, settled)});
    return;
  }
  cases.push_back({kFalse});
  split(event, taken, where, settled, cases);
  split(event, terms.both(when, terms.negate(choice)), where, settled, cases);
}

/// Whether a condition holds for some thread and some length, whatever the modes are.
bool Trial::isShown(Term condition, Term path, bool strictly) {
  return condition == kTrue || terms.implies(path, terms.quantify(condition, [&](Term atom) {
    const bool free = strictly ? terms.has(atom, HasThread) : !terms.isSelective(atom);
    return free ? Terms::Quantifier::Exists : Terms::Quantifier::Keep;
  }));
}

bool Trial::isIndependent(Term faulty, Term reach) {
  const llvm::SmallVector<Term> causes = terms.atomsOf(terms.restrict(faulty, reach));
  const Term oldest = causes.empty() ? kFalse : *llvm::min_element(causes);
  return llvm::none_of(terms.atomsOf(reach), [&](Term atom) {
    return atom > oldest && terms.isSelective(atom) && !llvm::is_contained(causes, atom);
  });
}

bool Trial::decide(Event &event, const Circumstances &circumstances) {
  if (event.guard != kTrue && !terms.satisfiable(circumstances.path, event.guard))
    return false;
  if (event.kind == Event::Transfer || (event.is(Event::Launched) && event.is(Event::Writes))) {
    const Address address = terms.split(event.uses[0].pointer);
    Coordinates first;
    first.fill(0);
    if (terms.evaluate(address.offset, first) != 0)
      writtenInParts.insert(address.base);
  }
  bool chooses = false;
  bool open = false;
  event.forEachOperand([&](Term operand) {
    chooses |= terms.has(operand, HasSelect);
    open |= terms.has(operand, HasInput);
  });
  // A callee has judged all that can be told without knowing the memory.
  const auto isBlind = [&](const Use &use) {
    bool blind = terms.split(use.pointer).tags.empty();
    for (const Term term : {use.pointer, use.released})
      terms.forEachPart(terms.split(term).base, [&](Term part) {
        const Kind kind = terms[part].kind;
        blind &= kind == Kind::Select || kind == Kind::Absent || kind == Kind::Initial ||
                 kind == Kind::Mark || kind == Kind::Symbol || kind == Kind::Parameter ||
                 (part == kFalse && term == use.released);
        return blind && kind == Kind::Select;
      });
    return blind;
  };
  const bool judged = event.kind == Event::Access
                          ? event.is(Event::Launched) || !event.calls.empty()
                          : event.kind != Event::Shape && event.calls.size() > 2;
  if (judged && llvm::all_of(event.uses, isBlind))
    return circumstances.hasCallers && llvm::any_of(event.uses, [&](const Use &use) {
             return terms.has(terms.split(use.pointer).base, HasInput);
           });
  Term where = chooses ? terms.both(circumstances.path, event.guard) : kTrue;
  llvm::SmallVector<Case> cases;
  witness.path = circumstances.path;
  split(event, kTrue, where, !circumstances.hasCallers, cases);

  const auto *first = llvm::find_if(cases, [](const Case &one) { return one.charge.has_value(); });
  if (first == cases.end())
    return circumstances.hasCallers && (open || terms.has(event.guard, HasInput));
  const Charge &charge = *first->charge;
  where = terms.both(circumstances.path, event.guard);
  Term faulty = kFalse;
  for (const Case &one : cases)
    if (one.charge && one.charge->fault.check == charge.fault.check)
      faulty = terms.either(faulty, one.when);

  // The host may have chosen this launch for another architecture.
  if (event.is(Event::ForOneArch) && charge.fault.check == Check::UnallocatedPointer &&
      circumstances.reach != kTrue)
    return false;
  // A release that first tests for null happens whenever there is something to release.
  const Term path = charge.fault.check == Check::MismatchedFree
                        ? terms.both(circumstances.path, terms.truth(event.uses[0].pointer))
                        : circumstances.path;
  const bool exactly = needsExactGuard(charge.fault.check);
  const bool shown = exactly
                         ? !event.is(Event::Vague) && isShown(event.guard, circumstances.path, true)
                         : isShown(event.proviso, path, false) &&
                               !(event.is(Event::Vague) && event.is(Event::Launched) &&
                                 charge.fault.check == Check::UninitializedRead);
  const bool always = terms.implies(where, faulty);
  if (!(always && shown) && circumstances.hasCallers &&
      (terms.has(faulty, HasInput) || terms.has(event.guard, HasInput)))
    return true;
  // That a loop which fills a table may not run is no reason to think the table unset.
  const bool byCount = charge.fault.check == Check::UnallocatedPointer &&
                       llvm::any_of(terms.atomsOf(faulty),
                                    [&](Term atom) { return terms[atom].kind == Kind::Less; });
  const bool sometimes = !needsEveryCase(charge.fault, event,
                                         cases.size() == 3 && terms.atomsOf(faulty).size() == 1) &&
                         !byCount && !event.is(Event::Vague | Event::Widened) &&
                         terms.satisfiable(faulty, circumstances.usual) &&
                         isIndependent(faulty, terms.both(circumstances.reach, event.guard));
  // The wrong kind of memory is wrong on any path, even one whose conditions are lost.
  const bool blurred =
      terms.has(faulty, HasBlur) ||
      (terms.has(where, HasBlur) &&
       (faulty != kTrue || needsEveryCase(charge.fault, event, false) ||
        charge.fault.check == Check::UseAfterFree || charge.fault.check == Check::DoubleFree));
  if (!shown || !(always || sometimes) || blurred)
    return false;
  if (event.is(Event::Sole) && charge.fault.check == Check::LaunchConfig &&
      charge.fault.severity == Severity::Warning)
    shortGrids.emplace_back(terms.split(event.uses[0].pointer).base, charge);
  else
    findings.add(charge.site, charge.fault);
  return false;
}

void Trial::finish() {
  for (const auto &[buffer, charge] : shortGrids)
    if (!writtenInParts.contains(buffer))
      findings.add(charge.site, charge.fault);
}

} // namespace cuvet::analysis
