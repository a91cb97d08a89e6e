#include "tool/analysis/aftermath.h"
#include "tool/analysis/interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuvet::analysis {
namespace {

/// One store of a callee, with its terms already in the caller's.
struct Store {
  Term pointer = kAbsent;
  int64_t size = 0;
  Term value = kAbsent;
  /// For a run: the bytes, and the offsets from the pointer at which they start and end.
  std::optional<Region> contents;
  int64_t first = 0;
  Term end = kAbsent;
};

/// Whether a mark is made of those that `base` had on entry.
bool mentions(const Terms &terms, Term mark, Term base) {
  bool found = false;
  terms.forEachPart(mark, [&](Term part) {
    found |= terms[part].kind == Kind::Mark && terms[part].a == base;
    return true;
  });
  return found;
}

bool wrote(const Region &region) { return !region.cells.empty() || !region.spreads.empty(); }

} // namespace

const Routine *Interpreter::routineAt(Term pointer) {
  const Node node = terms[pointer];
  if (node.kind != Kind::Function)
    return nullptr;
  if (const auto target = static_cast<RoutineId>(node.number);
      !llvm::is_contained(llvm::make_first_range(record.reached), target))
    record.reached.emplace_back(target, context.records.asCallee(target));
  return &program.routines[node.number];
}

Interpreter::Call Interpreter::callOf(const ir::Instruction &instruction) {
  Call made{.site = routine.site(instruction.site), .type = unit.types[instruction.number]};
  if (instruction.id != 0)
    made.callee = &program.routines[unit.routines[instruction.id]];
  else
    made.callee = routineAt(value(instruction.c));
  for (const ir::Argument &argument : unit.module.argumentsOf(instruction))
    made.arguments.push_back(
        {value(argument.value),
         {routine.site(argument.site), unit.types[argument.type], argument.flags}});
  return made;
}

Term Interpreter::call(State &state, const Call &made) {
  const Term earlier = std::exchange(state.status, kAbsent);
  const Term result = dispatchCall(state, made);
  if (!made.callee || !made.callee->is(ir::Function::Library) ||
      program.types[made.type].kind != ir::TypeKind::RuntimeStatus)
    return result;
  // A query just after a call is how some programs learn whether that call failed.
  if (isErrorQuery(*made.callee))
    return earlier != kAbsent && terms.satisfiable(state.path, terms.truth(earlier)) ? earlier
                                                                                     : result;
  return state.status = result;
}

Term Interpreter::dispatchCall(State &state, const Call &made) {
  if (!made.callee)
    return callUnknown(state, made);
  if (made.callee->allocator)
    return callAllocator(state, made);
  if (made.callee->api && !(routine.is(ir::Function::Device) && !routine.is(ir::Function::Host)))
    return callCuda(state, made);
  const Summary *summary = context.records.summaryOf(program.idOf(*made.callee));
  if (const size_t declared = made.callee->parameters().size();
      summary && made.arguments.size() >= declared) {
    // What va_arg gives is not followed.
    for (const Argument &further : llvm::drop_begin(made.arguments, declared))
      memory.giveAway(state, further.value, Scrambled);
    return apply(state, *summary, made);
  }
  return made.callee->is(ir::Function::Library) ? callLibrary(state, made)
                                                : callUnknown(state, made);
}

Term Interpreter::callUnknown(State &state, const Call &made) {
  for (const Argument &argument : made.arguments) {
    const Type &type = program.types[argument.given.type];
    const bool number = type.kind == ir::TypeKind::Float || (type.kind == ir::TypeKind::Integer &&
                                                             !terms.has(argument.value, HasObject));
    const bool readOnly = argument.given.flags & ir::Argument::ReadOnly;
    const bool slot = program.types[type.element].isAddress();
    if (slot && (argument.given.flags & ir::Argument::Doubtful)) {
      // It is passed by value, unless it holds nothing that a callee could use.
      const Term held = memory.load(state, argument.value, kPointerBytes);
      memory.giveAway(state, held, Scrambled);
      if (terms.objectOf(terms.split(held).base) && memory.mark(state, held, Released) == kFalse)
        continue;
    }
    if (slot && !readOnly)
      memory.expose(argument.value);
    if (!number)
      memory.giveAway(state, argument.value, readOnly ? Kept : Scrambled);
  }
  memory.clobber(state);
  clobbers = true;
  note(state, {});
  // It may be what ends a path that cleans up after an error.
  for (const auto &[pointer, reach] : std::exchange(releases, {}))
    if (reach == state.reach && reach != kTrue)
      memory.setMark(state, pointer, Released, terms.symbol());
  return terms.symbol();
}

/// What a callee's run of bytes is in the caller, with offset 0 where the callee's was.
Region Interpreter::instantiate(State &state, const Summary &summary, Term run, Rewriter &rewrite) {
  const Node node = summary.terms[run];
  if (node.kind == Kind::Bytes)
    return memory.read(state, rewrite(node.a));
  if (node.kind == Kind::Select) {
    const Term condition = rewrite(node.a);
    if (condition <= kTrue)
      return instantiate(state, summary, condition == kTrue ? node.b : node.c, rewrite);
    const Region then = instantiate(state, summary, node.b, rewrite);
    return Region::merge(terms, condition, then, instantiate(state, summary, node.c, rewrite));
  }
  if (node.kind != Kind::Tag)
    return {.rest = rewrite(run)};
  Region contents = instantiate(state, summary, node.a, rewrite);
  contents.rewriteValues(
      [&](Term value) { return terms.tag(value, static_cast<Tag>(node.b), node.c); });
  return contents;
}

void Interpreter::replay(State &state, const Summary &summary, Event event, Rewriter &rewrite,
                         const Call &made, const Dispatch *dispatch) {
  const Event *shape = dispatch ? &dispatch->shape : nullptr;
  // Most pointers turn out to be the host's own, or unknown, and then the rest does not matter.
  if (event.kind == Event::Access && !event.is(Event::Launched) && !shape &&
      !routine.is(ir::Function::Device)) {
    Term base = event.uses[0].pointer;
    if (summary.terms[base].kind == Kind::Offset)
      base = summary.terms[base].a;
    const Retrial retrial = trial.retrialOf(rewrite(base), rewrite(event.uses[0].released), true);
    if (retrial == Retrial::Never || (retrial == Retrial::InCallers && !hasCallers))
      return;
  }
  event.guard = rewrite(event.guard);
  if (event.guard == kFalse)
    return;
  event.proviso = rewrite(event.proviso);
  const bool library = made.callee->is(ir::Function::Library);
  const bool launches = shape && event.kind == Event::Access;
  const auto parameterOf = [&](Term term, bool offsets) -> const Argument * {
    while (summary.terms[term].kind == Kind::Wrap ||
           (offsets && summary.terms[term].kind == Kind::Offset))
      term = summary.terms[term].a;
    const Node &node = summary.terms[term];
    return node.kind == Kind::Parameter ? &made.arguments[node.number] : nullptr;
  };
  // A function that takes typed pointers takes a count too, unless it says otherwise.
  const llvm::StringRef size = program.spelling(event.settings[0].site);
  const bool takesCount = !size.contains_insensitive("byte") &&
                          !size.contains_insensitive("size") &&
                          trial.witness.elementOf(program.types[event.uses[0].given.type].element);
  for (Use &use : event.uses) {
    Term base = use.pointer;
    while (summary.terms[base].kind == Kind::Offset)
      base = summary.terms[base].a;
    if (summary.loads.lookup(base).first != 0)
      event.flags |= Event::Inherited;
    const Argument *argument = parameterOf(use.pointer, event.kind == Event::Access);
    // A function that takes `T**` or a vector asks for an address, so it is to blame for not
    // following it.
    const Type &taken = program.types[program.types[use.given.type].element];
    const bool asked = argument && (argument->given.flags & ir::Argument::AddressOf) && !launches &&
                       (taken.isAddress() || isContainer(taken));
    if (argument && argument->given.site != kNoSite && !asked && (use.given.direct || launches)) {
      // A wrapper that takes void* knows less about the elements than its caller does.
      use.given = argument->given;
    } else if (library) {
      use.given = {made.at(0).given.site};
    } else if (launches) {
      use.given.direct = false;
    }
  }
  const std::array settings = event.kind == Event::Shape || event.is(Event::Launched)
                                  ? std::array{Event::Grid, Event::Block, Event::SharedBytes}
                                  : std::array{Event::Width, Event::Value, Event::Direction};
  for (const auto [given, number] : llvm::zip(event.settings, settings))
    if (const Argument *argument = parameterOf(event.numbers[number], false);
        argument && argument->given.site != kNoSite && !(number == Event::Width && takesCount) &&
        program.types[given.type].kind != ir::TypeKind::Float)
      given = argument->given;
  const std::array inCallee{event.uses[0].written, event.uses[1].written};
  event.forEachOperand([&](Term &operand) { operand = rewrite(operand); });
  // The callee took its pointers to be distinct, but may have written this buffer through another.
  for (const auto [use, mark] : llvm::zip(event.uses, inCallee))
    if (use.written == kFalse && summary.terms[mark].kind != Kind::Constant)
      for (const auto &[base, region] : summary.regions)
        if ((region.marks[Written] != kAbsent || region.marks[Shared] != kAbsent) &&
            !mentions(summary.terms, mark, base) &&
            terms.split(rewrite(base)).base == terms.split(use.pointer).base)
          use.written = kAbsent;

  if (launches) {
    event.flags |= Event::Launched | (made.callee->unit->module.devicePass ? Event::ForOneArch : 0);
    event.access = std::exchange(event.site, shape->site);
    event.name = shape->name;
    event.settings = shape->settings;
    event.proviso = kTrue;
    std::copy(shape->numbers.begin() + Event::SharedBytes, shape->numbers.end(),
              event.numbers.begin() + Event::SharedBytes);
    event.calls.clear();
    // The cast of `&p` to a kernel's `T*` is the mistake; a table given as `T**` is another.
    if (const Argument *argument = llvm::find_if(
            made.arguments,
            [&](const Argument &one) { return one.given.site == event.uses[0].given.site; });
        argument != made.arguments.end() && (argument->given.flags & ir::Argument::AddressOf))
      event.uses[0].held = memory.load(state, argument->value, kPointerBytes);
    noteKernelUse(state, event, *dispatch);
  } else if (shape) {
    return;
  } else if (library) {
    event.site = made.site;
  } else if (!routine.is(ir::Function::Library)) {
    event.calls.push_back(made.site);
  }
  happen(state, std::move(event));
}

Term Interpreter::apply(State &state, const Summary &summary, const Call &made,
                        const Dispatch *dispatch) {
  const Event *shape = dispatch ? &dispatch->shape : nullptr;
  const llvm::SaveAndRestore side(memory.onDevice, shape != nullptr);
  const size_t objectsBefore = allocations.size();

  Rewriter *self = nullptr;
  Rewriter rewrite(summary.terms, terms, [&](Term term) -> std::optional<Term> {
    const Node &node = summary.terms[term];
    switch (node.kind) {
    case Kind::Parameter:
      return made[node.number];
    case Kind::Builtin:
      if (!shape || node.number < ir::BlockSize || node.number >= ir::kBuiltins)
        return std::nullopt;
      return shape->numbers[node.number < ir::GridSize ? Event::Block + node.number - ir::BlockSize
                                                       : Event::Grid + node.number - ir::GridSize];
    case Kind::Initial: {
      const auto [field, site] = summary.loads.lookup(term);
      const Term address = (*self)(node.a);
      if (field != 0)
        memory.label(address, field);
      // What a kernel finds in memory depends on its other threads, unless it is a pointer.
      const Term loaded = load(state, address, node.b, site);
      const Node holder =
          summary
              .terms[summary.terms[node.a].kind == Kind::Offset ? summary.terms[node.a].a : node.a];
      const bool own =
          holder.kind == Kind::Parameter &&
          (made.callee->parameters()[holder.number].flags & ir::Parameter::ByValueRecord);
      return !shape || own || node.b == kPointerBytes ? loaded : terms.symbol();
    }
    case Kind::Mark: {
      const Term pointer = (*self)(node.a);
      return memory.mark(state, pointer, static_cast<Mark>(node.b));
    }
    case Kind::Object: {
      const Object &original = *summary.terms.objectOf(term);
      const Term copy =
          original.global != 0 ? memory.global(original.global) : self->copyObject(term);
      if (original.global == 0) {
        Object &object = *terms.objectOf(copy);
        object.exists = terms.both(state.reach, object.exists);
        object.via = object.family == Family::None ? kNoSite : made.site;
        object.origin = made.callee->is(ir::Function::Library) ? made.site : object.origin;
        memory.adopt(state, copy, {.rest = unknownRun(terms)});
      }
      return shape ? terms.tag(copy, Tag::DeviceView, kNoSite) : copy;
    }
    default:
      return std::nullopt;
    }
  });
  self = &rewrite;

  // Everything is read before anything is written, since it is all in terms of the entry.
  for (const Event &event : summary.events)
    replay(state, summary, event, rewrite, made, dispatch);
  splice(state, summary, made, rewrite);
  memory.settle(state);
  if (summary.opaque)
    return callUnknown(state, made);
  const Term result = shape ? kAbsent : rewrite(summary.result);
  const Term returnsWhen = shape ? kTrue : terms.succeed(rewrite(summary.returns));
  const Term resetAt = rewrite(summary.reset);

  std::vector<Store> stores;
  std::vector<std::tuple<Term, Mark, Term>> marks;
  llvm::SmallVector<Term> given;
  for (const auto &[base, region] : summary.regions) {
    const Node &node = summary.terms[base];
    const Object *object = summary.terms.objectOf(base);
    const bool own = object && object->global == 0;
    if (shape &&
        (own || (node.kind == Kind::Parameter &&
                 (made.callee->parameters()[node.number].flags & ir::Parameter::ByValueRecord))))
      continue;
    const Term pointer = rewrite(base);
    for (uint32_t mark = 0; mark < kMarks; ++mark)
      if (region.marks[mark] != kAbsent)
        marks.emplace_back(pointer, static_cast<Mark>(mark), rewrite(region.marks[mark]));
    // The callee has already accounted for the members that it loaded itself.
    if (!shape && region.marks[Kept] != kAbsent && !object && summary.loads.lookup(base).first == 0)
      given.push_back(pointer);
    if (shape) {
      // Many threads write, so only where they do is known.
      const bool writes = wrote(region) || region.rest != kAbsent;
      for (auto &[target, mark, value] : marks)
        if (target == pointer && (mark == Written || mark == Output))
          value = mark == Written ? kTrue : kFalse;
      if (writes || region.marks[Output] != kAbsent)
        marks.emplace_back(pointer, Replaced, kFalse);
      if (writes)
        marks.emplace_back(pointer, Output, terms.site(shape->site));
    }
    const auto contentsOf = [&](Term run) {
      return shape ? Region{.rest = unknownRun(terms)} : instantiate(state, summary, run, rewrite);
    };
    const auto valueOf = [&](Term value) {
      const Term rewritten = rewrite(value);
      if (shape)
        terms.lost.push_back(rewritten);
      return shape ? terms.symbol() : rewritten;
    };
    if (region.rest != kAbsent)
      stores.push_back(
          {.pointer = pointer, .size = own ? -1 : 0, .contents = contentsOf(region.rest)});
    for (const auto [index, spread] : llvm::enumerate(region.spreads)) {
      stores.push_back({terms.offset(pointer, rewrite(spread.offset)), spread.footprint.size,
                        valueOf(spread.value)});
      // The passes of a loop share one offset, where the last would seem to overwrite the others.
      if (llvm::any_of(llvm::drop_begin(region.spreads, index + 1),
                       [&](const Spread &later) { return later.offset == spread.offset; }))
        terms.lost.push_back(stores.back().value);
    }
    for (const Cell &cell : region.cells) {
      if (!cell.run) {
        stores.push_back({terms.offsetBy(pointer, cell.offset), cell.size, valueOf(cell.value)});
        continue;
      }
      const bool endless = cell.offset + cell.size >= kEndless;
      stores.push_back(
          {.pointer = pointer,
           .contents = contentsOf(cell.value),
           .first = cell.offset,
           .end = endless ? rewrite(cell.end) : terms.constant(cell.offset + cell.size)});
    }
  }
  steps += stores.size() + summary.events.size();

  if (summary.clobbers) {
    memory.clobber(state);
    clobbers = true;
  }
  for (const auto &[pointer, mark, value] : marks)
    if (mark >= Shared && value != kFalse) {
      if (mark == Scrambled && terms[pointer].kind == Kind::Offset)
        memory.expose(pointer);
      if (llvm::is_contained(given, pointer))
        memory.giveAway(state, pointer, mark);
      else
        memory.escape(state, pointer, mark);
    }
  for (Store &store : stores) {
    if (!store.contents) {
      memory.store(state, store.pointer, store.size, store.value);
    } else if (store.size < 0) {
      store.contents->marks = memory.region(state, store.pointer).marks;
      memory.adopt(state, store.pointer, *store.contents);
    } else {
      memory.write(state, store.pointer, *store.contents, store.first, store.end);
    }
  }
  for (const auto &[pointer, mark, value] : marks) {
    if (mark == Released && terms.valueOf(value) > 0)
      releases.emplace_back(pointer, state.reach);
    if (mark < Shared)
      markBuffer(state, pointer, mark, value);
  }
  memory.settle(state);
  if (shape)
    return kAbsent;

  deviceSwitches += summary.deviceSwitches * (widened > 0 ? 2 : 1);
  if (resetAt != kFalse)
    reset(state, resetAt, objectsBefore);
  // An object that only an event mentions has ended with the callee.
  for (const auto &[base, region] : summary.regions)
    if (const Object *object = summary.terms.objectOf(base);
        object && object->family >= Family::Device && !object->vague)
      allocations.push_back(rewrite(base));
  if (firstAllocation == kNoSite && allocations.size() > objectsBefore)
    firstAllocation = made.site;
  noteUnwritten(state, summary, made);
  state.path = terms.both(state.path, returnsWhen);
  if (returnsWhen != kTrue && !terms.satisfiable(state.path))
    state.path = kFalse;
  return result;
}

void Interpreter::noteUnwritten(State &state, const Summary &summary, const Call &made) {
  for (const uint32_t index : summary.unwritten) {
    const Term held = memory.load(state, made[index], kPointerBytes);
    if (terms[held].kind == Kind::Unset || terms.valueOf(held) == 0)
      memory.store(state, made[index], kPointerBytes,
                   terms.tag(held, Tag::Forgotten,
                             made.callee->site(made.callee->parameters()[index].site),
                             summary.allocation));
  }
}

/// Asks the destructor's summary what it would release in the copy.
void Interpreter::clone(State &state, const ir::Instruction &instruction) {
  const Summary *destructor = context.records.summaryOf(unit.routines[instruction.id]);
  if (!destructor)
    return;
  const auto inObject = [&](Term object, Term term) {
    Rewriter *self = nullptr;
    Rewriter rewrite(destructor->terms, terms, [&](Term part) -> std::optional<Term> {
      const Node &node = destructor->terms[part];
      if (node.kind == Kind::Parameter)
        return object;
      if (node.kind == Kind::Initial)
        return memory.load(state, (*self)(node.a), node.b);
      return node.kind == Kind::Object ? std::optional(terms.symbol()) : std::nullopt;
    });
    self = &rewrite;
    return rewrite(term);
  };
  const Term copy = value(instruction.a);
  const auto rewrite = [&](Term term) { return inObject(copy, term); };
  for (const Event &event : destructor->events) {
    const Node &member = destructor->terms[event.uses[0].pointer];
    if (event.kind != Event::Release || event.family < Family::Device ||
        member.kind != Kind::Initial || event.is(Event::Partial) ||
        destructor->terms.has(member.a, HasObject))
      continue;
    const Term pointer = rewrite(event.uses[0].pointer);
    // A member that has copy operations of its own may have made a new buffer.
    if (pointer != inObject(value(instruction.b), event.uses[0].pointer) ||
        !terms.implies(terms.both(state.path, terms.truth(pointer)), rewrite(event.guard)))
      continue;
    const SiteId site = routine.site(instruction.site);
    const Verdict verdict = rules::copiedOwner(
        {context.findings.quote(site),
         trial.witness.pointerOf({.pointer = terms.assuming(pointer, state.path)}), event.site});
    context.findings.add(site, verdict);
    // One mistake is reported once, and not again as the double free that it causes.
    if (verdict) {
      memory.escape(state, pointer, Kept);
      memory.store(state, rewrite(member.a), kPointerBytes, terms.symbol());
    }
  }
}

} // namespace cuvet::analysis
