#include "tool/analysis/trial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuvet::analysis {
namespace {

constexpr size_t kMostCases = 12;

/// How the proof of a fault differs from the usual one, which is that every case has it.
enum Standard : uint8_t {
  /// Some cases are enough. With a null pointer or an empty grid they are not, since such a path
  /// usually skips the work.
  SomeCases = 1,
  /// One arm of a single choice is enough, as for a size with a default. Two choices may be tied.
  OneChoice = 2,
  /// It holds on a path whose conditions are lost, as the wrong kind of memory does.
  AnyPath = 4,
  /// It holds only for some values, so a bounds test that cannot be decided may well exclude it.
  ExactGuard = 8,
  /// The kernel's guard must have kept the conditions that pick a mode.
  KernelModes = 16,
  /// A test for null before the event is no condition.
  UnlessNull = 32,
  /// Not where a loop does not run, or the host may have chosen another architecture.
  NotForLackOfWork = 64,
};

uint8_t standardOf(Check check, const Event &event) {
  switch (check) {
  case Check::AddressOfPointer:
  case Check::CopyDirection:
  case Check::DevicePointerOnHost:
  case Check::HostPointerOnDevice:
  case Check::InvalidSymbol:
  case Check::PointerTruncation:
  case Check::ShallowCopy:
    return SomeCases | AnyPath;
  case Check::MismatchedFree:
    return SomeCases | AnyPath | UnlessNull;
  case Check::DoubleFree:
  case Check::UseAfterFree:
    return SomeCases;
  case Check::UnallocatedPointer:
    return ExactGuard | NotForLackOfWork | (event.kind == Event::Release ? SomeCases | AnyPath : 0);
  case Check::CopyOutOfBounds:
    return OneChoice | ExactGuard;
  case Check::KernelOutOfBounds:
    return OneChoice;
  case Check::LaunchConfig:
  case Check::UnsetOutParameter:
    return ExactGuard;
  case Check::UninitializedRead:
    return KernelModes;
  default:
    return 0;
  }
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

Retrial Trial::retrialOf(Term pointer, Term released, bool byHost) {
  const Address address = terms.split(pointer);
  const Node base = terms[address.base];
  const Object *object = terms.objectOf(address.base);
  if (base.kind == Kind::Select && address.tags.empty())
    return std::max(retrialOf(base.b, released, byHost), retrialOf(base.c, released, byHost));
  if (byHost && object && isPageable(object->space) && address.tags.empty())
    return Retrial::Never;
  bool known =
      object || !address.tags.empty() ||
      (!byHost && !llvm::is_contained({Kind::Absent, Kind::Symbol, Kind::Parameter, Kind::Initial},
                                      base.kind));
  terms.forEachPart(released, [&](Term part) {
    known |= terms.valueOf(part).value_or(0) != 0;
    return !known;
  });
  return known                               ? Retrial::Now
         : terms.has(address.base, HasInput) ? Retrial::InCallers
                                             : Retrial::Never;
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
  if (event.kind == Event::Access ? event.is(Event::Launched) || !event.calls.empty()
                                  : event.kind != Event::Shape && event.calls.size() > 2) {
    const bool byHost = event.kind == Event::Access && !event.is(Event::Launched);
    Retrial retrial = Retrial::Never;
    for (const Use &use : event.uses)
      retrial = std::max(retrial, retrialOf(use.pointer, use.released, byHost));
    if (retrial != Retrial::Now)
      return retrial == Retrial::InCallers && circumstances.hasCallers;
  }
  bool chooses = false;
  bool open = false;
  event.forEachOperand([&](Term operand) {
    chooses |= terms.has(operand, HasSelect);
    open |= terms.has(operand, HasInput);
  });
  const Term where = chooses ? terms.both(circumstances.path, event.guard) : kTrue;
  llvm::SmallVector<Case> cases;
  witness.path = circumstances.path;
  split(event, kTrue, where, !circumstances.hasCallers, cases);

  const auto *first = llvm::find_if(cases, [](const Case &one) { return one.charge.has_value(); });
  if (first == cases.end())
    return circumstances.hasCallers && (open || terms.has(event.guard, HasInput));
  return weigh(event, circumstances, cases, *first->charge);
}

/// Reports a charge that some of the cases have, if that meets its standard. Says whether to hold
/// the event instead.
bool Trial::weigh(const Event &event, const Circumstances &circumstances,
                  llvm::ArrayRef<Case> cases, const Charge &charge) {
  const uint8_t standard = standardOf(charge.fault.check, event);
  const Term where = terms.both(circumstances.path, event.guard);
  Term faulty = kFalse;
  for (const Case &one : cases)
    if (one.charge && one.charge->fault.check == charge.fault.check)
      faulty = terms.either(faulty, one.when);

  if ((standard & NotForLackOfWork) && event.is(Event::ForOneArch) && circumstances.reach != kTrue)
    return false;
  const Term path = standard & UnlessNull
                        ? terms.both(circumstances.path, terms.truth(event.uses[0].pointer))
                        : circumstances.path;
  const bool modesLost =
      event.is(Event::Vague) &&
      ((standard & ExactGuard) || ((standard & KernelModes) && event.is(Event::Launched)));
  const bool shown = !modesLost && (standard & ExactGuard ? isShown(event.guard, path, true)
                                                          : isShown(event.proviso, path, false));
  const bool always = terms.implies(where, faulty);
  if (!(always && shown) && circumstances.hasCallers &&
      (terms.has(faulty, HasInput) || terms.has(event.guard, HasInput)))
    return true;

  const llvm::SmallVector<Term> causes = terms.atomsOf(faulty);
  const bool byCount = (standard & NotForLackOfWork) && llvm::any_of(causes, [&](Term atom) {
                         return terms[atom].kind == Kind::Less;
                       });
  const bool oneChoice = cases.size() == 3 && causes.size() == 1;
  const bool sometimes = ((standard & SomeCases) || ((standard & OneChoice) && oneChoice)) &&
                         !byCount && !event.is(Event::Vague | Event::Widened) &&
                         terms.satisfiable(faulty, circumstances.usual) &&
                         isIndependent(faulty, terms.both(circumstances.reach, event.guard));
  const bool blurred = terms.has(faulty, HasBlur) ||
                       (terms.has(where, HasBlur) && (faulty != kTrue || !(standard & AnyPath)));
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
