#include "tool/analysis/memory.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

Space spaceOf(ir::Storage storage) {
  switch (storage) {
  case ir::Storage::Device:
    return Space::Symbol;
  case ir::Storage::Managed:
    return Space::Managed;
  case ir::Storage::Shared:
  case ir::Storage::DynamicShared:
    return Space::Device;
  default:
    return Space::Static;
  }
}

/// Whether a term is a base that a region can be kept for.
bool isBase(const Node &node) {
  return node.kind == Kind::Object || node.kind == Kind::Parameter || node.kind == Kind::Initial ||
         node.kind == Kind::Symbol;
}

std::optional<int64_t> knownOffset(const Terms &terms, const Address &address) {
  const std::optional<int64_t> offset = terms.valueOf(address.offset);
  return offset > -kEndless / 2 && offset < kEndless / 2 ? offset : std::nullopt;
}

} // namespace

Memory::Memory(const Program &program, Terms &terms, RoutineId routine)
    : program(program), terms(terms), routine(routine),
      startsProgram(program.routines[routine].is(ir::Function::Main) && !program.runsBeforeMain) {}

State Memory::fork(State &state) {
  state.stamp = ++stamps;
  State copy = state;
  copy.stamp = ++stamps;
  return copy;
}

void Memory::merge(State &state, const State &other) {
  const bool disjoint = terms.both(state.reach, other.reach) == kFalse;
  const Term reach = terms.either(state.reach, other.reach);
  const Term path = terms.either(state.path, other.path);
  const Term gate =
      disjoint ? terms.restrict(state.reach, reach) : terms.restrict(state.path, path);
  state.regions.resize(std::max(state.regions.size(), other.regions.size()));
  state.stamp = ++stamps;
  for (size_t slot = 0; slot < state.regions.size(); ++slot) {
    Region *theirs = slot < other.regions.size() ? other.regions[slot] : nullptr;
    Region *&ours = state.regions[slot];
    if (ours == theirs)
      continue;
    const Object *object = terms.objectOf(bases[slot]);
    // A local object that one side has not touched does not exist there.
    if (object && object->global == 0 && !(ours && theirs))
      ours = ours ? ours : theirs;
    else
      ours = &arena.emplace_back(
          Region::merge(terms, gate, region(state, bases[slot]), region(other, bases[slot])));
  }
  state.result = state.result == kAbsent   ? other.result
                 : other.result == kAbsent ? state.result
                                           : terms.select(gate, state.result, other.result);
  state.reset = terms.select(gate, state.reset, other.reset);
  if (state.status != other.status)
    state.status = kAbsent;
  if (state.epoch != other.epoch)
    state.epoch = terms.symbol();
  state.reach = reach;
  state.path = path;
  settle(state);
}

Term Memory::global(GlobalId id) {
  const auto &[unit, variable, declared, field] = program.globals[id];
  const Type &type = program.types[unit->types[variable.type]];
  const Term address = terms.object({.space = spaceOf(variable.storage),
                                     .name = unit->text(variable.name),
                                     .extent = type.size > 0 ? terms.constant(type.size) : kAbsent,
                                     .origin = declared,
                                     .element = unit->types[variable.type],
                                     .global = id,
                                     .storage = variable.storage});
  if (field != 0)
    label(address, field);
  return address;
}

const Region &Memory::initialRegion(Term base, Term epoch) {
  const Object *object = terms.objectOf(base);
  const ir::Variable *variable =
      object && object->global != 0 ? &program.globals[object->global].variable : nullptr;
  if (!variable || variable->constant)
    epoch = kFalse;
  const Region *&known = initialRegions[{base, epoch}];
  if (known)
    return *known;
  Region &made = arena.emplace_back();
  known = &made;
  if (object && !variable) {
    made.rest = unknownRun(terms);
    return made;
  }
  const bool preset = variable && startsProgram && epoch == kFalse;
  const Term source =
      epoch == kFalse && !(variable && program.routines[routine].is(ir::Function::Main))
          ? base
          : terms.symbol();
  made.rest = terms.build(Kind::Bytes, source);
  for (uint32_t mark = 0; mark < kMarks; ++mark)
    made.marks[mark] = preset ? kFalse : terms.build(Kind::Mark, source, mark);
  if (variable && variable->storage < ir::Storage::Shared)
    made.marks[Written] = kTrue;
  if (preset && variable->hasInitial && variable->initial == 0)
    made.rest = terms.build({.kind = Kind::Constant, .a = object->origin});
  else if (preset && variable->hasInitial)
    made.put(terms,
             {0, terms.valueOf(object->extent).value_or(1), terms.constant(variable->initial)});
  return made;
}

const Region &Memory::region(const State &state, Term base) {
  const auto slot = slots.find(base);
  if (slot != slots.end() && slot->second < state.regions.size() && state.regions[slot->second])
    return *state.regions[slot->second];
  return initialRegion(base, state.epoch);
}

void Memory::forEachRegion(const State &state,
                           llvm::function_ref<void(Term, const Region &)> visit) const {
  // A visit may add regions.
  for (size_t slot = 0, count = state.regions.size(); slot < count; ++slot)
    if (state.regions[slot])
      visit(bases[slot], *state.regions[slot]);
}

Region *&Memory::slotOf(State &state, Term base) {
  const auto [slot, added] = slots.try_emplace(base, bases.size());
  if (added)
    bases.push_back(base);
  if (slot->second >= state.regions.size())
    state.regions.resize(slot->second + 1);
  if (state.stamp == 0)
    state.stamp = ++stamps;
  return state.regions[slot->second];
}

Region &Memory::change(State &state, Term base) {
  Region *&own = slotOf(state, base);
  if (!own || own->owner != state.stamp) {
    own = &arena.emplace_back(own ? *own : initialRegion(base, state.epoch));
    own->owner = state.stamp;
  }
  return *own;
}

Term Memory::create(State &state, const Object &object, Term run) {
  const Term base = terms.object(object);
  adopt(state, base, {.rest = run});
  return base;
}

void Memory::adopt(State &state, Term object, Region contents) {
  Region *&own = slotOf(state, object);
  contents.owner = state.stamp;
  if (own && own->owner == state.stamp)
    *own = std::move(contents);
  else
    own = &arena.emplace_back(std::move(contents));
}

void Memory::forEachTarget(Term pointer, llvm::function_ref<void(const Address &, Term)> visit,
                           Term when) {
  const Address address = terms.split(pointer);
  const Node node = terms[address.base];
  if (node.kind != Kind::Select)
    return visit(address, when);
  for (const bool taken : {true, false})
    if (const Term narrowed = terms.both(when, taken ? node.a : terms.negate(node.a));
        narrowed != kFalse)
      forEachTarget(terms.offset(taken ? node.b : node.c, address.offset), visit, narrowed);
}

void Memory::update(State &state, Term pointer, Term when,
                    llvm::function_ref<void(Region &, const Address &)> apply) {
  forEachTarget(
      terms.assuming(pointer, state.path),
      [&](const Address &address, Term taken) {
        if (!isBase(terms[address.base]))
          return terms.lost.push_back(address.base);
        Region &target = change(state, address.base);
        if (taken == kTrue)
          return apply(target, address);
        Region changed = target;
        apply(changed, address);
        adopt(state, address.base, Region::merge(terms, taken, changed, target));
      },
      when);
}

Term Memory::loadFrom(State &state, const Address &address, int64_t size) {
  const Node node = terms[address.base];
  if (node.kind == Kind::Select) {
    const Term then = load(state, terms.offset(node.b, address.offset), size);
    return terms.select(node.a, then, load(state, terms.offset(node.c, address.offset), size));
  }
  if (!isBase(node))
    return terms.symbol();
  const Region &source = region(state, address.base);
  const std::optional<int64_t> offset = knownOffset(terms, address);
  const bool kept = source.marks[Kept] == kTrue;
  Term value = kAbsent;
  if (offset && (source.find(*offset, size) ||
                 !source.spreadOver({.first = *offset, .size = size, .window = size})))
    value = source.get(terms, *offset, size);
  else
    value = gather(state, source, address.offset, size);
  // Once track of a variable's address is lost, a store that sets it may have been missed.
  const Node loaded = terms[value];
  const bool blank =
      loaded.kind == Kind::Unset || (loaded.kind == Kind::Constant && loaded.a != kNoSite);
  return blank && kept ? terms.symbol() : value;
}

Term Memory::load(State &state, Term pointer, int64_t size) {
  const Term value = loadFrom(state, terms.split(terms.assuming(pointer, state.path)), size);
  if (const FieldId field = size == kPointerBytes ? fieldAt.lookup(pointer) : 0)
    noteHolder(value, field);
  return value;
}

bool Memory::outOfSight(const State &state, Term base) {
  const bool known = terms.objectOf(base) || terms.has(base, HasInput);
  return !known || terms.valueOf(region(state, base).marks[Kept]) == 1;
}

void Memory::store(State &state, Term pointer, int64_t size, Term value, Term when) {
  bool escapes = false;
  if (!isBase(terms[terms.split(pointer).base]) && !terms.has(pointer, HasSelect))
    terms.lost.push_back(value);
  update(state, pointer, when, [&](Region &target, const Address &address) {
    if (outOfSight(state, address.base))
      terms.lost.push_back(value);
    const Object *object = terms.objectOf(address.base);
    escapes |= !object || (object->space != Space::Stack && object->space != Space::Device);
    const std::optional<int64_t> offset = knownOffset(terms, address);
    if (offset)
      target.put(terms, {*offset, size, value});
    else
      scatter(target, address.offset, size, value);
  });
  if (size == kPointerBytes)
    noteStore(pointer, value, escapes);
}

Region Memory::read(State &state, Term pointer) {
  const Address address = terms.split(terms.assuming(pointer, state.path));
  const Node node = terms[address.base];
  if (node.kind == Kind::Select) {
    const Region then = read(state, terms.offset(node.b, address.offset));
    return Region::merge(terms, node.a, then, read(state, terms.offset(node.c, address.offset)));
  }
  if (!isBase(node))
    return {.rest = unknownRun(terms)};
  const Region &source = region(state, address.base);
  const std::optional<int64_t> offset = knownOffset(terms, address);
  if (offset)
    return source.shifted(terms, *offset);
  if (source.cells.empty() && source.spreads.empty() && terms[source.rest].kind != Kind::Unset)
    return {.rest = shiftRun(terms, source.rest, address.offset)};
  source.forEachValue([&](Term value) { terms.lost.push_back(value); });
  return {.rest = unknownRun(terms)};
}

void Memory::write(State &state, Term pointer, const Region &contents, int64_t first, Term end) {
  const auto loseContents = [&] {
    contents.forEachValue([&](Term value) { terms.lost.push_back(value); });
  };
  const std::optional<int64_t> last = terms.valueOf(end);
  const bool bounded = last && *last >= first && *last < kEndless;
  if (last == first)
    return;
  if (!isBase(terms[terms.split(pointer).base]) && !terms.has(pointer, HasSelect))
    loseContents();
  update(state, pointer, kTrue, [&](Region &target, const Address &address) {
    if (outOfSight(state, address.base))
      loseContents();
    const std::optional<int64_t> offset = knownOffset(terms, address);
    if (offset) {
      const int64_t from = *offset + first;
      // An unknown number of bytes may stop short of the pointers that were there.
      if (!bounded)
        for (const Cell &cell : target.cells)
          if (cell.offset >= from)
            terms.lost.push_back(cell.value);
      return target.paste(terms, contents.shifted(terms, -*offset), from,
                          bounded ? *last - first : kEndless - from,
                          bounded ? kAbsent : terms.add(address.offset, end));
    }
    if (!bounded) {
      loseContents();
      target.forEachValue([&](Term value) { terms.lost.push_back(value); });
      return target.clear(unknownRun(terms));
    }
    // One element of an array of records.
    bool known = terms[contents.rest].kind == Kind::Unset && contents.spreads.empty();
    for (const Cell &cell : contents.cells)
      known &= !cell.run || terms[cell.value].kind == Kind::Unset;
    if (!known) {
      loseContents();
      return scatter(target, terms.add(address.offset, terms.constant(first)), *last - first,
                     terms.symbol());
    }
    for (const Cell &cell : contents.cells)
      if (!cell.run && cell.offset >= first && cell.offset < *last)
        scatter(target, terms.add(address.offset, terms.constant(cell.offset)), cell.size,
                cell.value);
  });
}

void Memory::fill(State &state, Term pointer, Term bytes, Term run) {
  const Address address = terms.split(pointer);
  const Object *object = terms.objectOf(address.base);
  // Filling a whole object leaves no cell, which keeps its later spreads in sight.
  if (object && object->global == 0 && address.offset == kFalse && bytes != kAbsent &&
      terms.polynomial(bytes) == terms.polynomial(object->extent))
    return change(state, address.base).clear(run);
  write(state, pointer, {.rest = run}, 0, bytes);
}

Term Memory::mark(const State &state, Term pointer, Mark which) {
  const Term base = terms.split(pointer).base;
  const Node node = terms[base];
  if (node.kind == Kind::Select)
    return terms.select(node.a, mark(state, node.b, which), mark(state, node.c, which));
  if (isBase(node))
    return region(state, base).marks[which];
  return terms.has(base, IsConstant) ? kFalse : terms.symbol();
}

void Memory::setMark(State &state, Term pointer, Mark which, Term value) {
  if (mark(state, pointer, which) == value)
    return;
  update(state, pointer, kTrue, [&](Region &target, const Address &address) {
    target.marks[which] = value;
    if (which == Released)
      for (const FieldId field : heldBy.lookup(address.base))
        members[field].merge({.released = site});
  });
}

void Memory::escape(State &state, Term value, Mark level) {
  llvm::SmallDenseSet<Term, 8> seen;
  escape(state, value, level, seen);
}

void Memory::giveAway(State &state, Term value, Mark level) {
  if (level >= Kept)
    forEachTarget(value, [&](const Address &address, Term) {
      for (const FieldId field : heldBy.lookup(address.base))
        members[field].kept = true;
    });
  escape(state, value, level);
}

void Memory::expose(Term address) {
  if (const FieldId field = fieldAt.lookup(address))
    members[field].mixed = members[field].kept = true;
}

void Memory::escape(State &state, Term value, Mark level, llvm::SmallDenseSet<Term, 8> &seen) {
  terms.forEachPart(value, [&](Term part) {
    const Node node = terms[part];
    if (!seen.insert(part).second || (node.traits & IsConstant))
      return false;
    // Only the base of an address is a pointer, and a run holds what its source held.
    if (node.kind == Kind::Offset || node.kind == Kind::Bytes) {
      if (node.kind == Kind::Offset || (node.traits & HasInput))
        escape(state, node.a, node.kind == Kind::Bytes ? std::min(level, Kept) : level, seen);
      return false;
    }
    const bool tracked = (node.traits & (HasInput | HasObject)) || slots.contains(part);
    const Object *object = terms.objectOf(part);
    if (!isBase(node) || !tracked || (node.kind == Kind::Initial && node.b != kPointerBytes) ||
        (object && object->space == Space::Literal))
      return node.kind != Kind::Multiply && node.kind != Kind::Divide;
    if (level != Scrambled && region(state, part).marks[level] == kTrue)
      return false;

    Region &target = change(state, part);
    llvm::SmallVector<Term> held;
    target.forEachValue([&](Term inner) { held.push_back(inner); });
    std::fill(target.marks.begin() + Shared, target.marks.begin() + level + 1, kTrue);
    const bool constant =
        object && object->global != 0 && program.globals[object->global].variable.constant;
    if (level == Scrambled && !constant) {
      target.clear(unknownRun(terms));
      target.marks[Registered] = target.marks[Mode] = terms.symbol();
    }
    for (const Term inner : held)
      escape(state, inner, level, seen);
    return false;
  });
}

void Memory::clobber(State &state) {
  llvm::SmallDenseSet<Term, 8> seen;
  forEachRegion(state, [&](Term base, const Region &contents) {
    const Object *object = terms.objectOf(base);
    const bool emptied = contents.cells.empty() && contents.spreads.empty() && !object;
    if ((object && object->global != 0) || (contents.marks[Scrambled] == kTrue && !emptied))
      escape(state, base, Scrambled, seen);
  });
  state.epoch = terms.symbol();
}

void Memory::settle(State &state) {
  while (!terms.lost.empty()) {
    const Term value = terms.lost.back();
    terms.lost.pop_back();
    if (terms[value].kind == Kind::Offset)
      expose(value);
    // An object is lost along with whatever held it, but an input was loaded to be used.
    if (terms[value].kind == Kind::Initial)
      giveAway(state, value, onDevice ? Shared : Kept);
    else if (terms.has(value, HasObject | HasInput))
      escape(state, value, onDevice ? Shared : Kept);
  }
}

void Memory::noteHolder(Term value, FieldId field) {
  forEachTarget(value, [&](const Address &address, Term) {
    if (isBase(terms[address.base]) && !llvm::is_contained(heldBy[address.base], field))
      heldBy[address.base].push_back(field);
  });
}

void Memory::noteStore(Term pointer, Term value, bool escapes) {
  const FieldId field = fieldAt.lookup(pointer);
  if (onDevice || (field == 0 && (!escapes || heldBy.empty())))
    return;
  forEachTarget(value, [&](const Address &address, Term) {
    const llvm::SmallVector<FieldId, 1> holders = heldBy.lookup(address.base);
    for (const FieldId holder : holders)
      members[holder].kept |= escapes && holder != field;
    Object *object = terms.objectOf(address.base);
    const Kind kind = terms[address.base].kind;
    const Routine &storer = program.routines[routine];
    if (field != 0) {
      members[field].constructed |= object && storer.is(ir::Function::Constructor);
      members[field].cleared |= kind == Kind::Constant &&
                                !storer.is(ir::Function::Constructor | ir::Function::Destructor |
                                           ir::Function::StaticDestructor);
    }
    if (field == 0 || kind == Kind::Constant || kind == Kind::Unset ||
        (!object && llvm::is_contained(holders, field)))
      return;
    Member &member = members[field];
    if (!object || !address.tags.empty()) {
      member.mixed = true;
      return;
    }
    // An alias of what another holds is not the owner.
    member.kept |= address.offset != kFalse || (object->field != 0 && object->field != field);
    object->field = object->field != 0 ? object->field : field;
    member.merge({.holds = *object, .stored = site});
  });
  if (field != 0)
    noteHolder(value, field);
}

} // namespace cuvet::analysis
