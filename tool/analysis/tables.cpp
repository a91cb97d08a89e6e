// The part of Memory that copes with what it cannot tell apart: the elements of a table under an
// unknown index, and the passes of a loop.
#include "tool/analysis/memory.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace cuvet::analysis {
namespace {

constexpr size_t kMostSpreads = 12;

bool isBlank(const Terms &terms, Term value) {
  return terms[value].kind == Kind::Unset || terms.valueOf(value) == 0;
}

Footprint footprintOf(const Cell &cell) {
  return {.first = cell.offset, .size = cell.size, .window = cell.size};
}

/// A pointer that stands for any of several into one variable, as in a table of its members.
Term withinOneBase(Terms &terms, llvm::ArrayRef<Term> values) {
  const Term base = terms.split(values.front()).base;
  const Object *object = terms.objectOf(base);
  llvm::SmallVector<int64_t> offsets;
  for (const Term value : values)
    if (const Address address = terms.split(value);
        address.base == base && address.tags.empty() && terms.has(address.offset, IsConstant))
      offsets.push_back(terms[address.offset].number);
  if (offsets.size() != values.size() || llvm::all_equal(offsets) ||
      !(object ? isPageable(object->space) : terms.has(base, HasInput)))
    return kAbsent;
  const auto [first, last] = std::ranges::minmax(offsets);
  int64_t stride = 0;
  for (const int64_t offset : offsets)
    stride = std::gcd(stride, offset - first);
  return terms.offset(terms.offsetBy(base, first),
                      terms.build({.kind = Kind::Index,
                                   .a = terms.multiply(terms.symbol(), terms.constant(stride)),
                                   .number = last - first + stride}));
}

} // namespace

/// What a lost pointer points to may now be written unseen, which matters if it is a variable.
void Memory::lose(State &state, Term value) {
  terms.lost.push_back(value);
  forEachTarget(value, [&](const Address &address, Term) {
    const Object *object = terms.objectOf(address.base);
    if (!onDevice && object && object->family == Family::None && isPageable(object->space))
      escape(state, address.base, Scrambled);
  });
}

/// An object that stands for any of those that the values point to, if they are all of one kind.
Term Memory::sibling(State &state, llvm::ArrayRef<Term> values) {
  std::optional<Address> model;
  Term released = kAbsent;
  bool alike = true;
  bool sameShape = true;
  for (const Term value : values) {
    forEachTarget(value, [&](const Address &address, Term) {
      if (isBlank(terms, address.base))
        return;
      const Object *object = terms.objectOf(address.base);
      const Object *first = model ? terms.objectOf(model->base) : object;
      alike &= object && object->space == first->space && object->family == first->family;
      if (!alike)
        return;
      sameShape &= object->extent == first->extent && address.offset == kFalse;
      const Term mark = region(state, address.base).marks[Released];
      released =
          !model || (terms.valueOf(mark) > 0 && terms.valueOf(released) > 0) ? mark : kAbsent;
      model = model.value_or(address);
    });
  }
  if (!model || !alike)
    return terms.symbol();

  Object like = *terms.objectOf(model->base);
  like.vague = true;
  like.global = 0;
  like.rowBytes = kAbsent;
  // An extent that a loop's counter went into differs from one element to the next.
  if (!sameShape || !terms.has(like.extent, IsConstant) || values.size() == 1)
    like.extent = kAbsent;
  Region contents{.rest = unknownRun(terms)};
  contents.marks.fill(terms.symbol());
  contents.marks[Shared] = contents.marks[Kept] = kTrue;
  contents.marks[Registered] = program.registersMemory ? terms.symbol() : kFalse;
  if (terms.valueOf(released) > 0 && onDevice)
    contents.marks[Released] = released;
  Term made = terms.object(like);
  adopt(state, made, contents);
  for (const Term tag : model->tags)
    made = terms.tag(made, static_cast<Tag>(terms[tag].b), terms[tag].c);
  return sameShape ? made : terms.offset(made, terms.symbol());
}

Term Memory::gather(State &state, const Region &source, Term offset, int64_t size) {
  const Footprint footprint = Footprint::of(terms, offset, size);
  llvm::SmallVector<Term> values;
  bool exact = true;
  for (const Spread &spread : llvm::reverse(source.spreads)) {
    if (!spread.footprint.overlaps(footprint))
      continue;
    if (spread.latest && spread.footprint.size == size && spread.offset == offset)
      return spread.value;
    exact &= spread.footprint.size == size;
    values.push_back(spread.value);
  }
  Term run = source.rest;
  bool oneRun = true;
  for (const Cell &cell : source.cells) {
    if (!footprintOf(cell).overlaps(footprint))
      continue;
    if (cell.run) {
      oneRun &= run == source.rest && cell.offset == 0;
      run = cell.value;
    } else {
      exact &= cell.size == size;
      values.push_back(cell.value);
    }
  }
  if (values.empty() && oneRun)
    return peek(terms, run, offset, size);
  if (size != kPointerBytes)
    return terms.symbol();
  // The caller's pointers that are still in the table may be the one that was loaded.
  terms.lost.push_back(run);
  if (const Term within = exact && !values.empty() ? withinOneBase(terms, values) : kAbsent;
      within != kAbsent)
    return within;
  for (const Term value : values)
    lose(state, value);
  const Term made = sibling(state, values);
  return exact ? made : terms.symbol();
}

void Memory::scatter(Region &target, Term offset, int64_t size, Term value) {
  const Footprint footprint = Footprint::of(terms, offset, size);
  const auto isPointer = [&](Term held) {
    return size == kPointerBytes && terms.has(held, HasObject | HasInput);
  };
  const bool pointer = isPointer(value);
  // An older pointer still says what kind the table holds; an older number says nothing more.
  llvm::erase_if(target.spreads, [&](const Spread &old) {
    return old.footprint == footprint && ((old.latest && old.offset == offset) ||
                                          old.value == value || !(pointer || isPointer(old.value)));
  });
  for (Spread &spread : target.spreads)
    spread.latest &= !spread.footprint.overlaps(footprint);

  // A number stored under an unknown index is taken to leave the pointers beside it alone.
  std::vector<Cell> kept;
  for (const Cell &cell : target.cells) {
    const bool hit = footprintOf(cell).overlaps(footprint);
    const bool spared = !cell.run && size != kPointerBytes && terms.has(cell.value, HasObject);
    if (!hit || spared) {
      kept.push_back(cell);
    } else if (!cell.run && cell.size == size) {
      if (isPointer(cell.value))
        target.spreads.push_back({offset, cell.value, footprint, false});
    } else if (!cell.run || !isBlank(terms, cell.value) || footprint.window < cell.size) {
      terms.lost.push_back(cell.value);
      kept.push_back({cell.offset, cell.size, unknownRun(terms), true, cell.end});
    }
  }
  target.cells.assign(kept.begin(), kept.end());
  target.spreads.push_back({offset, value, footprint});

  while (target.spreads.size() > kMostSpreads) {
    const Spread oldest = target.spreads.front();
    terms.lost.push_back(oldest.value);
    target.spreads.erase(target.spreads.begin());
    if (llvm::none_of(target.spreads,
                      [&](const Spread &other) { return other.footprint == oldest.footprint; })) {
      target.forEachValue([&](Term held) { terms.lost.push_back(held); });
      target.clear(unknownRun(terms));
    }
  }
}

/// A value for a variable that a loop took from `before` to `after`, and may go on changing.
Term Memory::generalize(State &state, Term before, Term after) {
  const Address old = terms.split(before);
  const Address now = terms.split(after);
  if (old.base == now.base && (before != old.base || after != now.base) &&
      terms[after].kind == Kind::Offset) {
    const Footprint step = Footprint::of(terms, terms.subtract(now.offset, old.offset), 1);
    const int64_t stride = std::max<int64_t>(std::gcd(step.first, step.stride), 1);
    return terms.offset(after, terms.multiply(terms.symbol(), terms.constant(stride)));
  }
  terms.lost.push_back(after);
  return terms.has(after, HasObject) ? sibling(state, {before, after}) : terms.symbol();
}

void Memory::forgetChanges(State &state, const State &before, const State &after) {
  state.status = kAbsent;
  for (size_t slot = 0, count = after.regions.size(); slot < count; ++slot) {
    if (!after.regions[slot] ||
        (slot < before.regions.size() && before.regions[slot] == after.regions[slot]))
      continue;
    const Term base = bases[slot];
    const Region &now = *after.regions[slot];
    const Object *object = terms.objectOf(base);
    const bool madeInLoop =
        object && object->global == 0 && (slot >= before.regions.size() || !before.regions[slot]);
    const Region &old = region(before, base);
    if (madeInLoop) {
      if (slot >= state.regions.size() || !state.regions[slot])
        adopt(state, base, now);
      continue;
    }
    Region next = region(state, base);
    for (size_t mark = 0; mark < kMarks; ++mark)
      if (old.marks[mark] != now.marks[mark])
        next.marks[mark] = mark >= Shared ? kTrue : terms.symbol();
    if (old.rest != now.rest) {
      next.forEachValue([&](Term value) { terms.lost.push_back(value); });
      next.clear(unknownRun(terms));
    }
    for (const Spread &spread : now.spreads)
      if (!llvm::is_contained(old.spreads, spread) && !llvm::is_contained(next.spreads, spread))
        scatter(next, spread.offset, spread.footprint.size, spread.value);
    for (Spread &spread : next.spreads)
      spread.latest &= old.spreads == now.spreads;
    for (const Cell &cell : now.cells) {
      const Cell *was = old.find(cell.offset, cell.size);
      if (was && *was == cell)
        continue;
      if (cell.run) {
        terms.lost.push_back(cell.value);
        next.put(terms, {cell.offset, cell.size, unknownRun(terms), true, cell.end});
      } else if (const Term previous = old.get(terms, cell.offset, cell.size);
                 previous != cell.value) {
        const Term own = next.get(terms, cell.offset, cell.size);
        // A path out of the loop keeps what it set on its way.
        if (own == previous || own == cell.value)
          next.put(terms, {cell.offset, cell.size,
                           isBlank(terms, previous) && terms.objectOf(terms.split(cell.value).base)
                               ? cell.value
                               : generalize(state, previous, cell.value)});
      }
    }
    adopt(state, base, std::move(next));
  }
  if (before.epoch != after.epoch)
    state.epoch = terms.symbol();
  settle(state);
}

} // namespace cuvet::analysis
