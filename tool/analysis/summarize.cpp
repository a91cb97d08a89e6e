#include "tool/analysis/interpreter.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

constexpr size_t kMostRegions = 400;
constexpr ptrdiff_t kMostAtoms = 18;

using Quantifier = Terms::Quantifier;

/// Whether a caller can tell anything about an atom.
bool isVisible(const Terms &terms, Term atom) {
  return terms.has(atom, HasInput | HasThread) && !terms.has(atom, HasUnknown);
}

/// Leaves in an event's guard only what callers can decide, and says what that loses.
void project(Terms &terms, Event &event) {
  event.guard = terms.succeed(event.guard);
  const llvm::SmallVector<Term> atoms = terms.atomsOf(event.guard);
  const bool tooMany = llvm::count_if(atoms, [&](Term atom) { return isVisible(terms, atom); }) >
                       (event.calls.size() < 2 ? kMostAtoms : kMostAtoms / 3);
  const auto dropped = [&](Term atom) { return !isVisible(terms, atom) || tooMany; };
  for (const Term atom : atoms)
    if (dropped(atom))
      event.flags |= Event::Partial | (terms.isSelective(atom) ? Event::Vague : 0);
  event.guard = terms.quantify(event.guard, [&](Term atom) {
    return dropped(atom) ? Quantifier::Exists : Quantifier::Keep;
  });
  event.proviso = terms.quantify(terms.succeed(event.proviso), [&](Term atom) {
    return !dropped(atom)            ? Quantifier::Keep
           : terms.isSelective(atom) ? Quantifier::ForAll
                                     : Quantifier::Exists;
  });
}

/// Marks each store that is a kernel's only one through its pointer, and is indexed by thread
/// alone.
void markSoleStores(Terms &terms, std::vector<Event> &events) {
  llvm::DenseMap<Term, llvm::SmallVector<Event *, 1>> stores;
  for (Event &event : events)
    if (event.kind == Event::Access && event.is(Event::Writes))
      stores[terms.split(event.uses[0].pointer).base].push_back(&event);
  for (const auto &[base, all] : stores) {
    const Term pointer = all.front()->uses[0].pointer;
    const auto byThread = [&](const auto &entry) { return terms.has(entry.first, HasThread); };
    if (llvm::all_of(all,
                     [&](const Event *event) {
                       return event->uses[0].pointer == pointer && !event->is(Event::Widened);
                     }) &&
        llvm::all_of(terms.polynomial(terms.split(pointer).offset), byThread))
      all.front()->flags |= Event::Sole;
  }
}

} // namespace

std::unique_ptr<Summary> Interpreter::summarize() {
  auto summary = std::make_unique<Summary>();
  summary->opaque = overBudget() || routine.is(ir::Function::Damaged);
  summary->clobbers = clobbers;
  summary->deviceSwitches = std::min(deviceSwitches, 2U);
  summary->allocation = firstAllocation;

  std::vector<Term> wanted;
  Rewriter *self = nullptr;
  Rewriter exported(terms, summary->terms, [&](Term term) -> std::optional<Term> {
    const Node node = terms[term];
    if (node.kind == Kind::Status)
      return kFalse;

    if (node.kind == Kind::Object && terms.objectOf(term)->global == 0)
      wanted.push_back(term);
    if (node.kind != Kind::Initial && node.kind != Kind::Mark && node.kind != Kind::Bytes)
      return std::nullopt;
    const FieldId field = node.kind == Kind::Initial ? memory.fieldOf(term) : 0;
    const Term base = terms.split(node.a).base;
    // Nothing is gained by keeping the way to an unknown, unless a member says what it is.
    const bool unknown = !terms.has(base, HasInput | HasObject);
    if (unknown && field == 0)
      return node.kind == Kind::Bytes ? unknownRun(summary->terms) : summary->terms.symbol();
    const Term made = summary->terms.build(node.kind, (*self)(node.a), node.b);
    if (node.kind == Kind::Initial && node.b == kPointerBytes)
      summary->loads[made] = {field, loadSites.lookup(term)};
    return made;
  });
  self = &exported;

  if (exit && !summary->opaque) {
    State &state = *exit;
    // A caller's test of the result should undo the choices that led to it.
    const Term success = terms.succeed(state.path);
    const auto leave = [&](Term value) {
      return exported(terms.assuming(value, success == kFalse ? kTrue : success));
    };
    summary->returns = exported(terms.quantify(state.path, [&](Term atom) {
      return isVisible(terms, atom) && !terms.has(atom, HasThread) ? Quantifier::Keep
                                                                   : Quantifier::Exists;
    }));
    if (std::ssize(summary->terms.atomsOf(summary->returns)) > kMostAtoms / 3)
      summary->returns = kTrue;
    summary->result = leave(state.result);
    summary->reset = leave(state.reset);
    summary->mayFail = state.result != kAbsent &&
                       terms.satisfiable(terms.both(state.path, terms.truth(state.result)));

    const auto add = [&](Term base, const Region &region, bool own) {
      // Outside its own objects, a function leaves `kAbsent` for whatever it did not change.
      const Region &initial = memory.initialRegion(base);
      Region left = region;
      left.rest = !own && left.rest == initial.rest ? kAbsent : left.rest;
      bool changed = own || left.rest != kAbsent || !left.cells.empty() || !left.spreads.empty();
      for (size_t mark = 0; mark < kMarks; ++mark) {
        left.marks[mark] = left.marks[mark] == (own ? kFalse : initial.marks[mark])
                               ? kAbsent
                               : leave(left.marks[mark]);
        changed |= left.marks[mark] != kAbsent;
      }
      if (!changed)
        return;
      left.rewriteValues(leave);
      for (Cell &cell : left.cells)
        cell.end = leave(cell.end);
      for (Spread &spread : left.spreads)
        spread.offset = leave(spread.offset);
      summary->regions.emplace_back(exported(base), std::move(left));
    };
    memory.forEachRegion(state, [&](Term base, const Region &region) {
      const Object *object = terms.objectOf(base);
      if (object ? object->global != 0 && object->storage < ir::Storage::Shared
                 : terms.has(base, HasInput))
        add(base, region, false);
    });
    for (size_t next = 0; next < wanted.size(); ++next)
      add(wanted[next], memory.region(state, wanted[next]), true);
    summary->opaque = summary->regions.size() > kMostRegions;
    eventsDropped |= summary->opaque;

    for (const auto [index, parameter] : llvm::enumerate(routine.parameters())) {
      const Term pointer =
          terms.build({.kind = Kind::Parameter, .number = static_cast<int64_t>(index)});
      const Type &type = program.types[unit.types[parameter.type]];
      if (firstAllocation != kNoSite && type.kind == ir::TypeKind::Pointer &&
          program.types[type.element].isAddress() &&
          &memory.region(state, pointer) == &memory.initialRegion(pointer))
        summary->unwritten.push_back(index);
    }
  } else if (!summary->opaque) {
    summary->returns = kFalse;
  }

  if (routine.is(ir::Function::Kernel))
    markSoleStores(terms, held);
  for (Event &event : held) {

    project(terms, event);
    // Only a thread can show a fault in a kernel's own arrays, and only under its exact guard.
    if (const Object *object = terms.objectOf(terms.split(event.uses[0].pointer).base);
        object && event.kind == Event::Access && event.is(Event::Partial) &&
        (object->storage == ir::Storage::Shared ||
         (object->space == Space::Stack && routine.is(ir::Function::Device)) ||
         (object->storage == ir::Storage::DynamicShared && event.is(Event::Vague))))
      continue;
    // No caller could show that it happens.
    if (event.proviso == kFalse && !event.calls.empty() && !routine.is(ir::Function::Device))
      continue;
    event.guard = exported(event.guard);
    event.proviso = exported(event.proviso);
    event.forEachOperand([&](Term &operand) { operand = exported(operand); });
    if (event.guard != kFalse)
      summary->events.push_back(std::move(event));
  }
  summary->trace = hasCallers ? shortTrace() : std::vector<Step>();
  for (Step &step : summary->trace)
    step.forEachTerm([&](Term &term) { term = exported(term); });
  summary->events.shrink_to_fit();
  summary->regions.shrink_to_fit();
  summary->trace.shrink_to_fit();
  summary->terms.shrink();
  return summary;
}

} // namespace cuvet::analysis
