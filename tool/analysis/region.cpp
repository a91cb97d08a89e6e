#include "tool/analysis/region.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace cuvet::analysis {
namespace {

constexpr size_t kMostCells = 256;

/// Rebuilds a run with each `Bytes` in it replaced.
Term mapRun(Terms &terms, Term run, llvm::function_ref<Term(Term address)> replace) {
  Node node = terms[run];
  switch (node.kind) {
  case Kind::Bytes:
    return replace(node.a);
  case Kind::Tag:
    node.a = mapRun(terms, node.a, replace);
    return terms.build(node);
  case Kind::Select:
    node.b = mapRun(terms, node.b, replace);
    node.c = mapRun(terms, node.c, replace);
    return terms.build(node);
  case Kind::Symbol:
    return replace(run);
  default:
    return run;
  }
}

/// Whether two stretches of bytes can meet, when either may move by any multiple of `period`.
bool meet(int64_t first, int64_t size, int64_t otherFirst, int64_t otherSize, int64_t period) {
  if (period == 0)
    return first < otherFirst + otherSize && otherFirst < first + size;
  const int64_t ahead = ((otherFirst - first) % period + period) % period;
  return ahead < size || period - ahead < otherSize;
}

const Cell *runAt(const Region &region, int64_t offset) {
  const Cell *cell = region.find(offset, 1);
  return cell && cell->run ? cell : nullptr;
}

} // namespace

Term peek(Terms &terms, Term run, Term offset, int64_t size) {
  return mapRun(terms, run, [&](Term address) {
    if (const std::optional<int64_t> number = terms.valueOf(offset))
      offset = terms.constant(*number);
    return terms.build(Kind::Initial, terms.offset(address, offset), size);
  });
}

Term shiftRun(Terms &terms, Term run, Term by) {
  return mapRun(terms, run,
                [&](Term address) { return terms.build(Kind::Bytes, terms.offset(address, by)); });
}

Footprint Footprint::of(Terms &terms, Term offset, int64_t size) {
  Footprint footprint{.size = size, .window = size};
  for (const auto &[factors, coefficient] : terms.polynomial(offset)) {
    if (coefficient > kEndless || coefficient < -kEndless)
      return {.size = size, .stride = 1, .window = size, .period = 1};
    if (factors == kTrue) {
      footprint.first = coefficient;
    } else if (const Node node = terms[factors]; node.kind == Kind::Index) {
      const Footprint inner = of(terms, node.a, size);
      const int64_t stride = std::gcd(inner.stride, inner.first);
      footprint.stride = std::gcd(footprint.stride, stride);
      footprint.window += std::max<int64_t>(node.number - stride, 0);
    } else {
      footprint.stride = std::gcd(footprint.stride, coefficient);
      footprint.period = std::gcd(footprint.period, coefficient);
    }
  }
  return footprint;
}

bool Footprint::overlaps(const Footprint &other) const {
  return meet(first, size, other.first, other.size, std::gcd(stride, other.stride)) &&
         meet(first, window, other.first, other.window, std::gcd(period, other.period));
}

void Region::put(Terms &terms, const Cell &cell) {
  const int64_t end = cell.offset + cell.size;
  auto *first = llvm::partition_point(
      cells, [&](const Cell &old) { return old.offset + old.size <= cell.offset; });
  auto *last =
      std::partition_point(first, cells.end(), [&](const Cell &old) { return old.offset < end; });
  // What is left of a scalar is not known.
  const auto part = [&](Cell old, int64_t from, int64_t to) {
    if (!old.run)
      old.value = unknownRun(terms);
    return Cell{from, to - from, old.value, true, to >= kEndless ? old.end : kAbsent};
  };
  llvm::SmallVector<Cell, 3> replacement;
  if (first != last && first->offset < cell.offset)
    replacement.push_back(part(*first, first->offset, cell.offset));
  replacement.push_back(cell);
  if (first != last && last[-1].offset + last[-1].size > end)
    replacement.push_back(part(last[-1], end, last[-1].offset + last[-1].size));
  cells.insert(cells.erase(first, last), replacement.begin(), replacement.end());

  const Footprint touched{.first = cell.offset, .size = cell.size, .window = cell.size};
  for (Spread &spread : spreads)
    spread.latest &= !spread.footprint.overlaps(touched);
  if (cells.size() > kMostCells) {
    forEachValue([&](Term value) { terms.lost.push_back(value); });
    clear(unknownRun(terms));
  }
}

const Cell *Region::find(int64_t offset, int64_t size) const {
  const Cell *cell = llvm::partition_point(
      cells, [&](const Cell &old) { return old.offset + old.size <= offset; });
  return cell != cells.end() && cell->offset < offset + size ? cell : nullptr;
}

Term Region::get(Terms &terms, int64_t offset, int64_t size) const {
  const Cell *cell = find(offset, size);
  if (!cell)
    return peek(terms, rest, terms.constant(offset), size);
  if (cell->run && cell->offset <= offset && offset + size <= cell->offset + cell->size)
    return peek(terms, cell->value, terms.constant(offset), size);
  return !cell->run && cell->offset == offset && cell->size == size ? cell->value : terms.symbol();
}

bool Region::spreadOver(const Footprint &footprint) const {
  return llvm::any_of(spreads,
                      [&](const Spread &spread) { return spread.footprint.overlaps(footprint); });
}

Region Region::shifted(Terms &terms, int64_t by) const {
  Region moved = *this;
  if (by == 0)
    return moved;
  const Term distance = terms.constant(by);
  moved.rest = shiftRun(terms, rest, distance);
  for (Cell &cell : moved.cells) {
    const bool endless = cell.offset + cell.size >= kEndless;
    cell.offset -= by;
    cell.size = endless ? kEndless - cell.offset : cell.size;
    cell.value = cell.run ? shiftRun(terms, cell.value, distance) : cell.value;
    cell.end = terms.subtract(cell.end, distance);
  }
  for (Spread &spread : moved.spreads) {
    spread.offset = terms.subtract(spread.offset, distance);
    spread.footprint.first -= by;
  }
  return moved;
}

void Region::paste(Terms &terms, const Region &source, int64_t offset, int64_t size, Term end) {
  const int64_t last = std::min(offset + size, kEndless);
  const Footprint range{.first = offset, .size = last - offset, .window = last - offset};
  // Cells hide spreads, so the source's survive only where it becomes the whole region.
  if (source.spreadOver(range) && offset == 0 && cells.size() <= 1 && spreads.empty() &&
      !find(last, kEndless - last + 1)) {
    clear(unknownRun(terms));
    spreads = source.spreads;
  } else if (source.spreadOver(range)) {
    for (const Spread &spread : source.spreads)
      terms.lost.push_back(spread.value);
    put(terms, {offset, last - offset, unknownRun(terms), true, end});
  } else {
    put(terms, {offset, last - offset, source.rest, true, end});
  }
  for (Cell cell : source.cells) {
    const int64_t from = std::max(cell.offset, offset);
    const int64_t to = std::min(cell.offset + cell.size, last);
    if (from >= to)
      continue;
    if (!cell.run && to - from != cell.size)
      cell = {.value = unknownRun(terms), .run = true};
    put(terms, {from, to - from, cell.value, cell.run, to == kEndless ? end : kAbsent});
  }
}

void Region::forEachValue(llvm::function_ref<void(Term)> visit) const {
  visit(rest);
  for (const Cell &cell : cells)
    visit(cell.value);
  for (const Spread &spread : spreads)
    visit(spread.value);
}

void Region::rewriteValues(llvm::function_ref<Term(Term)> rewrite) {
  rest = rewrite(rest);
  for (Cell &cell : cells)
    cell.value = rewrite(cell.value);
  for (Spread &spread : spreads)
    spread.value = rewrite(spread.value);
}

Region Region::merge(Terms &terms, Term condition, const Region &then, const Region &otherwise) {
  Region merged;
  for (size_t mark = 0; mark < kMarks; ++mark)
    merged.marks[mark] = terms.select(condition, then.marks[mark], otherwise.marks[mark]);
  merged.rest = terms.select(condition, then.rest, otherwise.rest);
  if (then.cells == otherwise.cells && then.rest == otherwise.rest) {
    merged.cells = then.cells;
  } else {
    llvm::SmallVector<int64_t> edges;
    Term end = kAbsent;
    for (const Cell &cell : llvm::concat<const Cell>(then.cells, otherwise.cells))
      if (cell.run) {
        edges.append({cell.offset, cell.offset + cell.size});
        end = cell.end != kAbsent ? cell.end : end;
      }
    llvm::sort(edges);
    edges.erase(llvm::unique(edges), edges.end());
    for (size_t edge = 1; edge < edges.size(); ++edge) {
      const int64_t from = edges[edge - 1];
      if (!runAt(then, from) && !runAt(otherwise, from))
        continue;
      // A cell hides the spreads under it, so it must not claim that the bytes there are untouched.
      const auto runOf = [&](const Region &side) {
        if (const Cell *cell = runAt(side, from))
          return cell->value;
        const int64_t size = edges[edge] - from;
        return side.spreadOver({.first = from, .size = size, .window = size}) ? unknownRun(terms)
                                                                              : side.rest;
      };
      const Term first = runOf(then);
      const Term run = terms.select(condition, first, runOf(otherwise));
      if (run != merged.rest || !then.spreads.empty() || !otherwise.spreads.empty())
        merged.put(terms,
                   {from, edges[edge] - from, run, true, edges[edge] >= kEndless ? end : kAbsent});
    }
    for (const Region *side : {&then, &otherwise})
      for (const Cell &cell : side->cells) {
        const Cell *done = merged.find(cell.offset, cell.size);
        if (cell.run ||
            (done && !done->run && done->offset == cell.offset && done->size == cell.size))
          continue;
        // A spread on the other side has taken the cell's place there.
        const Region &other = side == &then ? otherwise : then;
        if (!other.find(cell.offset, cell.size) &&
            other.spreadOver({.first = cell.offset, .size = cell.size, .window = cell.size})) {
          terms.lost.push_back(cell.value);
          if (done)
            merged.put(terms, {cell.offset, cell.size, terms.symbol()});
          continue;
        }
        const Term value = terms.select(condition, then.get(terms, cell.offset, cell.size),
                                        otherwise.get(terms, cell.offset, cell.size));
        merged.put(terms, {cell.offset, cell.size, value});
      }
  }
  for (const Region *side : {&then, &otherwise})
    for (Spread spread : side->spreads) {
      const bool shared = llvm::is_contained((side == &then ? otherwise : then).spreads, spread);
      spread.latest &= shared;
      if (!llvm::is_contained(merged.spreads, spread))
        merged.spreads.push_back(spread);
    }
  return merged;
}

} // namespace cuvet::analysis
