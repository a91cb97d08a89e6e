#include "tool/analysis/interpreter.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

using ir::Op;

constexpr size_t kMostEvents = 1500;
/// Further accesses through one pointer are held without their offsets.
constexpr uint32_t kMostOffsets = 8;
constexpr int kLongestChain = 3;
constexpr int kMostChoices = 2;
/// Through so many calls an event is held in full, and through so many at all.
constexpr size_t kExactCalls = 2;
constexpr size_t kMostCalls = 6;
constexpr size_t kMostCallsOfHostAccess = 3;

Kind kindOf(Op op) {
  constexpr Kind kKinds[] = {Kind::Add,       Kind::Add,       Kind::Multiply,   Kind::Divide,
                             Kind::Remainder, Kind::ShiftLeft, Kind::ShiftRight, Kind::And,
                             Kind::Or,        Kind::Xor};
  return kKinds[static_cast<size_t>(op) - static_cast<size_t>(Op::Add)];
}

/// A negative number is the largest of unsigned ones, which mathematics does not know.
Term lessUnsigned(Terms &terms, Term left, Term right) {
  if (terms.has(left, IsConstant) && terms.has(right, IsConstant))
    return static_cast<uint64_t>(terms[left].number) < static_cast<uint64_t>(terms[right].number);
  if (terms.valueOf(left).value_or(0) < 0 || terms.valueOf(right).value_or(0) < 0)
    return terms.less(terms.symbol(), kFalse);
  if (right == kFalse)
    return kFalse;
  // So `thread - 1 < count` tests both ends.
  const bool mayWrap =
      terms.has(left, HasThread) &&
      llvm::any_of(terms.polynomial(left), [](const auto &entry) { return entry.second < 0; });
  return terms.both(terms.less(left, right),
                    mayWrap ? terms.negate(terms.less(left, kFalse)) : kTrue);
}

} // namespace

Interpreter::Interpreter(Context &context, RoutineId id)
    : context(context), program(context.program), id(id), routine(program.routines[id]),
      unit(*routine.unit), memory(program, terms, id), trial(context, terms),
      hasCallers(routine.callSites != 0 ||
                 routine.is(ir::Function::Device | ir::Function::StaticDestructor)),
      values(routine.instructions().size(), kAbsent) {}

Term Interpreter::value(ir::Value index) {
  return values[index] == kAbsent ? terms.symbol() : values[index];
}

Term Interpreter::variable(ir::Id local, State &state) {
  if (const GlobalId global = unit.globals[local])
    return memory.global(global);
  Term &address = locals[local];
  if (address != kFalse)
    return address;
  const ir::Variable &declared = unit.module.variables[local];
  const int64_t size = program.types[unit.types[declared.type]].size;
  const Object object{.space =
                          declared.storage == ir::Storage::Local ? Space::Stack : Space::Literal,
                      .name = unit.text(declared.name),
                      .extent = size > 0 ? terms.constant(size) : kAbsent,
                      .origin = routine.site(declared.site),
                      .element = unit.types[declared.type]};
  return address = memory.create(state, object, unknownRun(terms));
}

Term Interpreter::load(State &state, Term pointer, int64_t size, SiteId site) {
  const Term loaded = memory.load(state, pointer, size);
  if (site != kNoSite && size == kPointerBytes)
    loadSites.try_emplace(loaded, site);
  return loaded;
}

Term Interpreter::execute(const ir::Instruction &instruction, State &state) {
  const SiteId site = routine.site(instruction.site);
  memory.site = site != kNoSite ? site : memory.site;
  const auto a = [&] { return value(instruction.a); };
  const auto b = [&] { return value(instruction.b); };
  const auto bytes = [&] {
    return instruction.number > 0 ? terms.constant(instruction.number) : kAbsent;
  };
  const auto touch = [&](Term pointer, bool writes) {
    access(state, {.pointer = pointer,
                   .bytes = bytes(),
                   .writes = writes,
                   .atomic = instruction.isVolatile,
                   .site = site,
                   .alignment = program.types[unit.types[instruction.id]].alignment});
  };
  switch (instruction.op) {
  case Op::Unknown:
  case Op::Discard:
    return kAbsent;
  case Op::Constant:
    return terms.build({.kind = Kind::Constant, .a = site, .number = instruction.number});
  case Op::SizeOf:
    return terms.build(
        {.kind = Kind::SizeOf, .a = unit.types[instruction.id], .number = instruction.number});
  case Op::Parameter:
    return terms.build({.kind = Kind::Parameter, .number = instruction.number});
  case Op::Builtin:
    return terms.build({.kind = Kind::Builtin, .number = instruction.number});
  case Op::Function:
    return terms.build({.kind = Kind::Function, .number = unit.routines[instruction.id]});
  case Op::Variable:
    return variable(instruction.id, state);
  case Op::Field: {
    const Term address = terms.offsetBy(a(), instruction.number);
    if (instruction.id != 0)
      memory.label(address, unit.fields[instruction.id]);
    return address;
  }
  case Op::Offset:
    return terms.offset(a(), b());
  case Op::Index:
    return terms.offset(a(),
                        terms.build({.kind = Kind::Index, .a = b(), .number = instruction.number}));
  case Op::Load:
    touch(a(), false);
    return load(state, a(), instruction.number, site);
  case Op::Store: {
    const Type &type = program.types[unit.types[instruction.id]];
    if (instruction.a == 0 || instruction.number == 0) {
      memory.giveAway(state, b(), Scrambled);
      return kAbsent;
    }
    touch(a(), true);
    memory.store(state, a(), instruction.number, b());
    // Untyped memory takes the type of the first pointer that holds it.
    if (Object *object = type.isAddress() ? terms.objectOf(b()) : nullptr;
        object && program.types[object->element].size == 0 && object->family != Family::None)
      object->element = type.element;
    return kAbsent;
  }
  case Op::Copy:
    touch(b(), false);
    touch(a(), true);
    memory.write(state, a(), memory.read(state, b()), 0, bytes());
    return kAbsent;
  case Op::Zero:
    memory.fill(state, a(), bytes(), kFalse);
    return kAbsent;
  case Op::Declare:
    memory.fill(state, a(), bytes(), terms.build(Kind::Unset, site));
    return kAbsent;
  case Op::Clone:
    clone(state, instruction);
    return kAbsent;
  case Op::Subtract:
    return terms.subtract(a(), b());
  case Op::Less:
    return instruction.number == 0 ? terms.less(a(), b()) : lessUnsigned(terms, a(), b());
  case Op::Equal:
    return terms.equal(a(), b());
  case Op::Not:
    return terms.negate(terms.truth(a()));
  case Op::Wrap:
    return terms.build(
        {.kind = Kind::Wrap, .a = a(), .b = static_cast<uint32_t>(instruction.number), .c = site});
  case Op::Select: {
    const Term condition = terms.truth(terms.assuming(a(), state.path));
    if (terms.implies(state.path, condition))
      return b();
    const Term otherwise = value(instruction.c);
    return terms.satisfiable(state.path, condition) ? terms.select(condition, b(), otherwise)
                                                    : otherwise;
  }
  case Op::Call:
    return call(state, callOf(instruction));
  case Op::Launch:
    state.status = kAbsent;
    launch(state, callOf(instruction));
    return kAbsent;
  case Op::Result:
    state.result = a();
    return kAbsent;
  default:
    return terms.build(kindOf(instruction.op), a(), b());
  }
}

Use Interpreter::useOf(State &state, const Argument &argument) {
  Use use{.pointer = argument.value, .given = argument.given};
  if (use.pointer == kAbsent)
    return use;
  use.released = memory.mark(state, use.pointer, Released);
  use.registered = program.registersMemory ? memory.mark(state, use.pointer, Registered) : kFalse;
  use.written = terms.select(terms.truth(memory.mark(state, use.pointer, Shared)), kTrue,
                             memory.mark(state, use.pointer, Written));
  return use;
}

void Interpreter::access(State &state, const Access &made) {
  const auto &[pointer, bytes, writes, atomic, site, alignment, by, given] = made;
  const Argument operand{pointer, given.value_or(Given{site})};
  const Object *object = terms.objectOf(terms.split(pointer).base);
  if (site == kNoSite) {
    // It may be a store that a directive moves to the device.
    if (writes && !routine.is(ir::Function::Constructor | ir::Function::Library) &&
        (!object || object->space == Space::Device))
      memory.setMark(state, pointer, Written, kTrue);
    return;
  }
  const bool mayBeDevice = routine.is(ir::Function::Device);
  // Polling a flag that the device sets is a way to wait.
  if (atomic && !writes)
    note(state, {Step::SyncsDevice});
  if (program.overlapsWork && routine.is(ir::Function::Host) &&
      !(object && object->space == Space::Stack))
    note(state, stepOf(useOf(state, operand), bytes, kFalse,
                       {.name = by, .written = writes, .atomic = atomic, .site = site}));
  // Host memory is safe from the host, and a device function's own arrays only from their bounds.
  if (object && isPageable(object->space) &&
      !(mayBeDevice && program.types[object->element].kind == ir::TypeKind::Array &&
        object->space == Space::Stack))
    return;

  Event event{
      .kind = Event::Access,
      .alignment = static_cast<uint8_t>(std::clamp(alignment, 1U, 16U)),
      .flags = static_cast<uint16_t>((writes ? Event::Writes : 0) | (atomic ? Event::Atomic : 0)),
      .site = site,
      .name = by};
  event.uses[0] = useOf(state, operand);
  if (writes || !mayBeDevice)
    event.uses[0].written = kAbsent;
  event.numbers[Event::Width] = mayBeDevice ? bytes : kAbsent;
  happen(state, std::move(event));
  if (mayBeDevice)
    memory.setMark(state, pointer, writes ? Written : Output, writes ? kTrue : kFalse);
}

Circumstances Interpreter::circumstancesOf(const State &state) const {
  return {state.reach, state.path, usual, hasCallers};
}

/// No thread is tried under a guard that has lost a condition, so the choices of grid and offset
/// would only be split in vain.
void Interpreter::forgetThreads(Event &event) {
  for (Term &length : llvm::drop_begin(event.numbers, Event::Grid))
    length = terms.has(length, IsConstant) ? length : kAbsent;
  Term &pointer = event.uses[0].pointer;
  const Node node = terms[pointer];
  const Object *object =
      terms.objectOf(node.kind == Kind::Offset ? terms.split(node.a).base : kAbsent);
  if (object && object->storage != ir::Storage::DynamicShared)
    event.numbers[Event::SharedBytes] = kAbsent;
  if (node.kind == Kind::Offset && terms.has(node.b, HasSelect) &&
      !trial.witness.mentions(node.b, Kind::Pitch))
    pointer = terms.offset(node.a, terms.symbol());
}

void Interpreter::happen(State &state, Event event) {
  ++steps;
  if (program.asksKinds && llvm::any_of(event.uses, [&](const Use &use) {
        return use.pointer != kAbsent &&
               terms.valueOf(memory.mark(state, use.pointer, Mode)) == kKindAsked;
      }))
    return;
  if (widened > 0) {
    const bool exact = event.hasExactOffsets() && counted == widened;
    event.flags = (event.flags & ~Event::Counted) | Event::Widened | (exact ? Event::Counted : 0);
  }
  if (event.is(Event::Launched) && event.is(Event::Partial))
    forgetThreads(event);
  event.flags |= unit.asksAboutPageable ? Event::MayReachPageable : 0;
  if (captured)
    capture(event);
  if (event.is(Event::Counted) && !event.is(Event::Partial) && event.kind == Event::Transfer)
    tryLastTrip(state, event);
  // Which side a device function's access is on is known only at a launch or in a host function.
  if (event.kind == Event::Access && !event.is(Event::Launched) && routine.is(ir::Function::Device))
    return holdForEitherSide(state, std::move(event));
  const bool waits = trial.decide(event, circumstancesOf(state));
  // What the whole program stores in a member is known only at the end.
  const auto isMember = [&](const Use &use) {
    const Term base = terms.split(use.pointer).base;
    return terms[base].kind == Kind::Initial && memory.fieldOf(base) != 0;
  };
  if (waits || (!event.is(Event::Inherited) && llvm::any_of(event.uses, isMember)))
    hold(state, std::move(event));
}

void Interpreter::holdForEitherSide(const State &state, Event event, int choices) {
  Use &use = event.uses[0];
  use.pointer = terms.assuming(use.pointer, state.path);
  // In `i < n ? a[i] : b` the choice is the bounds test, and so belongs in the guard.
  if (const Node choice = terms[use.pointer]; choice.kind == Kind::Select) {
    if (choices < kMostChoices) {
      for (const auto &[when, pointer] :
           {std::pair(choice.a, choice.b), std::pair(terms.negate(choice.a), choice.c)}) {
        Event arm = event;
        arm.guard = terms.both(event.guard, when);
        arm.forEachOperand([&](Term &operand) { operand = terms.assuming(operand, when); });
        arm.uses[0].pointer = pointer;
        holdForEitherSide(state, std::move(arm), choices + 1);
      }
      return;
    }
    event.flags |= Event::Partial;
  }
  const Address address = terms.split(use.pointer);
  const Object *object = terms.objectOf(address.base);
  const bool sized =
      object && (object->space == Space::Stack || object->storage >= ir::Storage::Shared);
  const bool useless = sized && object->storage != ir::Storage::DynamicShared &&
                       (!event.hasExactOffsets() || terms.has(address.offset, HasUnknown) ||
                        trial.witness.staysInside(event, terms.both(state.reach, event.guard)));
  if (terms.has(address.base, HasObject | HasInput) && !useless &&
      (event.guard == kTrue || terms.satisfiable(state.path, event.guard)))
    hold(state, std::move(event));
}

/// A copy in a loop goes furthest on the last trip.
void Interpreter::tryLastTrip(const State &state, Event event) {
  Coordinates trips;
  const Term guard = terms.quantify(terms.both(state.reach, event.guard), [&](Term atom) {
    return terms.has(atom, HasThread) ? Terms::Quantifier::Keep : Terms::Quantifier::Exists;
  });
  if (guard == kTrue || !lastTrips(terms, guard, trips, true))
    return;
  Rewriter last(terms, terms, [&](Term term) -> std::optional<Term> {
    if (!terms.has(term, HasThread))
      return term;
    const Node node = terms[term];
    return node.kind == Kind::Builtin && trips[node.number]
               ? std::optional(terms.constant(*trips[node.number]))
               : std::nullopt;
  });
  event.forEachOperand([&](Term &operand) { operand = last(operand); });
  event.flags &= ~Event::Widened;
  if (const std::optional<Charge> charge = trial.witness.examine(event, false);
      charge && charge->fault.check == Check::CopyOutOfBounds)
    context.findings.add(charge->site, charge->fault);
}

void Interpreter::hold(const State &state, Event event) {
  const bool onDevice = routine.is(ir::Function::Device) || event.is(Event::Launched);
  const size_t depth = routine.is(ir::Function::Device) ? 0 : event.calls.size();
  if (depth >= (event.kind == Event::Shape || (event.kind == Event::Access && !onDevice)
                    ? kMostCallsOfHostAccess
                    : kMostCalls))
    return;
  event.guard = terms.both(state.reach, event.guard);
  if (routine.callSites > 1 && !routine.is(ir::Function::Device) && !event.is(Event::Launched))
    event.proviso = event.guard;
  else if (routine.is(ir::Function::Device) && routine.is(ir::Function::Host))
    event.proviso = event.guard;

  llvm::hash_code key = llvm::hash_combine(event.kind, event.flags, event.site, event.access);
  bool blurred = false;
  if (event.kind == Event::Access) {
    Use &use = event.uses[0];
    const Address address = terms.split(use.pointer);
    int chain = 0;
    for (Term link = address.base; terms[link].kind == Kind::Initial;
         link = terms.split(terms[link].a).base)
      ++chain;
    const Node base = terms[address.base];
    if (chain > kLongestChain ||
        (base.kind == Kind::Parameter && (routine.parameters()[base.number].flags &
                                          (ir::Parameter::ByValueRecord | ir::Parameter::Result))))
      return;
    if (const SiteId loaded = loadSites.lookup(address.base);
        loaded != kNoSite && routine.is(ir::Function::Device) && use.given.site == event.site)
      use.given = {.site = loaded, .direct = false};

    const bool exact =
        onDevice && depth < kExactCalls && event.hasExactOffsets() &&
        (!terms.has(address.offset, HasUnknown) || terms.has(address.offset, HasUnits));
    if (!exact || ++accessCounts[{address.base, event.is(Event::Writes)}] > kMostOffsets) {
      // All that is left to learn is where the pointer points, and one access will show that.
      key = llvm::hash_combine(address.base, event.is(Event::Writes), event.is(Event::Launched),
                               event.is(Event::Launched) && depth < kExactCalls ? event.site
                                                                                : kNoSite,
                               use.released, use.written);
      blurred = true;
      if (depth >= kExactCalls || !onDevice) {
        if (terms[use.pointer].kind == Kind::Offset)
          use.pointer = terms.offset(terms[use.pointer].a, terms.symbol());
        event.numbers.fill(kAbsent);
      }
    }
  } else if (depth > kExactCalls) {
    key = llvm::hash_combine(event.kind, event.family, event.numbers[Event::Direction]);
    for (const Use &use : event.uses)
      key = llvm::hash_combine(key, terms.split(use.pointer).base, use.released);
    blurred = true;
  }
  if (!blurred)
    event.forEachOperand([&](Term operand) { key = llvm::hash_combine(key, operand); });
  if (const auto known = heldIndex.find(key >> 2); known != heldIndex.end()) {
    Event &same = held[known->second];
    if (!blurred || (same.site == event.site && same.uses[0].pointer == event.uses[0].pointer)) {
      same.guard = terms.either(same.guard, event.guard);
      same.proviso = terms.either(same.proviso, event.proviso);
    }
  } else if (held.size() < kMostEvents) {
    heldIndex[key >> 2] = held.size();
    held.push_back(std::move(event));
  } else {
    eventsDropped = true;
  }
}

} // namespace cuvet::analysis
