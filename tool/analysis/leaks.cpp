// An allocation leaks when the function returns and no caller can reach it.
#include "checks/rules.h"
#include "checks/wording.h"
#include "tool/analysis/interpreter.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {

/// For each object, when something that outlives the function leads to it.
llvm::DenseMap<Term, Term> Interpreter::reachable(State &state) {
  llvm::DenseMap<Term, Term> when;
  std::vector<Term> work;
  const auto reach = [&](const auto &self, Term value, Term condition) -> void {
    terms.forEachPart(value, [&](Term part) {
      const Node node = terms[part];
      if (node.kind == Kind::Select && (node.traits & HasObject)) {
        self(self, node.b, terms.both(condition, node.a));
        self(self, node.c, terms.both(condition, terms.negate(node.a)));
      } else if (node.kind == Kind::Object) {
        const Term wider = terms.either(when.lookup(part), condition);
        if (std::exchange(when[part], wider) != wider)
          work.push_back(part);
      }
      return (node.traits & HasObject) && node.kind != Kind::Select;
    });
  };
  reach(reach, state.result, kTrue);
  memory.forEachRegion(state, [&](Term base, const Region &region) {
    const Object *object = terms.objectOf(base);
    const Node node = terms[base];
    const bool copy = node.kind == Kind::Parameter &&
                      (routine.parameters()[node.number].flags &
                       (ir::Parameter::ByValueRecord | ir::Parameter::Destructed)) ==
                          ir::Parameter::ByValueRecord;
    if (object)
      reach(reach, base, object->global != 0 ? kTrue : terms.truth(region.marks[Kept]));
    else if (!copy)
      region.forEachValue([&](Term value) { reach(reach, value, kTrue); });
  });
  while (!work.empty() && !overBudget()) {
    const Term base = work.back();
    work.pop_back();
    const Term condition = when.lookup(base);
    memory.region(state, base).forEachValue([&](Term value) { reach(reach, value, condition); });
  }
  return when;
}

std::optional<LostInParameter> Interpreter::lostInParameter(State &state, Term object) {
  using enum LostInParameter::Form;
  for (const auto [index, parameter] : llvm::enumerate(routine.parameters())) {
    const bool record = parameter.flags & ir::Parameter::ByValueRecord;
    const Term slot =
        record ? terms.build({.kind = Kind::Parameter, .number = static_cast<int64_t>(index)})
               : locals.lookup(parameter.variable);
    bool holds = false;
    if (slot != kFalse && !(parameter.flags & ir::Parameter::Reference))
      memory.region(state, slot).forEachValue([&](Term value) {
        memory.forEachTarget(
            value, [&](const Address &address, Term) { holds |= address.base == object; });
      });
    const Type &type = program.types[unit.types[parameter.type]];
    if (holds)
      return LostInParameter{.function = routine.name(),
                             .parameter = unit.text(parameter.name),
                             .form = record                                    ? Record
                                     : program.types[type.element].isAddress() ? PointerToPointer
                                                                               : Pointer,
                             .declaration = routine.site(parameter.site)};
  }
  return std::nullopt;
}

void Interpreter::findLeaks(State &state) {
  if (allocations.empty() && displaced.empty())
    return;
  const llvm::DenseMap<Term, Term> kept = reachable(state);
  const bool isMain = routine.is(ir::Function::Main);
  const auto whenLost = [&](Term base) {
    return terms.negate(
        terms.either(terms.truth(memory.region(state, base).marks[Released]), kept.lookup(base)));
  };
  const auto live = [&](Term base) {
    return trial.witness.pointerOf({.pointer = base, .released = kFalse, .registered = kFalse});
  };
  for (const auto &[base, site] : displaced)
    if (terms.implies(terms.both(state.path, terms.objectOf(base)->exists), whenLost(base)))
      context.findings.add(site, rules::leak(DisplacedBlock{live(base)}));
  for (const Term base : allocations) {
    const Object object = *terms.objectOf(base);
    const Term lost = whenLost(base);
    const Term made = terms.both(state.path, object.exists);
    if (lost == kFalse || terms.has(terms.both(made, lost), HasBlur) ||
        !terms.satisfiable(made, lost))
      continue;

    // A leak on some paths only may be tied to a mode, unless one return has it on all of its own.
    const Term usually = terms.both(made, usual);
    const bool always = terms.implies(terms.satisfiable(usually) ? usually : made, lost);
    const auto leaksAt = [&](const std::pair<Term, SiteId> &where) {
      const Term there = terms.both(where.first, object.exists);
      if (!terms.satisfiable(there, lost))
        return false;
      return always || (terms.implies(there, lost) &&
                        llvm::none_of(terms.atomsOf(terms.restrict(object.exists, where.first)),
                                      [&](Term atom) { return terms.isSelective(atom); }));
    };
    const auto end = llvm::find_if(returns, leaksAt);
    // A program that gives up needs no tidying, and a broken body may have lost a return.
    if (end == returns.end() || (!always && (isMain || routine.is(ir::Function::Damaged))))
      continue;

    Pointer pointer = live(base);
    const SiteId site = object.via != kNoSite ? object.via : object.origin;
    if (std::optional<LostInParameter> inParameter = lostInParameter(state, base);
        inParameter && always) {
      inParameter->pointer = pointer;
      context.findings.add(site, rules::byValueAllocation(*inParameter));
      continue;
    }
    pointer.name =
        object.name.empty() || object.via != kNoSite ? "" : context.findings.quote(object.name);
    bool overwritten = true;
    memory.forEachRegion(state, [&](Term, const Region &region) {
      region.forEachValue([&](Term value) {
        memory.forEachTarget(terms.assuming(value, usually), [&](const Address &address, Term) {
          overwritten &= address.base != base;
        });
      });
    });
    // What only a failure leads to is a retry, which is taken to fail until its last attempt.
    if (overwritten && !terms.satisfiable(terms.succeed(object.exists)))
      continue;
    Verdict verdict = judge(Leak{pointer, overwritten ? "before its last pointer is lost"
                                          : always    ? ""
                                                      : "on an early return"});
    if (verdict && !overwritten)
      verdict->note(end->second, cat("'", routine.name(), "' returns here"));
    if (verdict)
      record.leaks.push_back({{*verdict, site}, object.field});
  }
}

} // namespace cuvet::analysis
