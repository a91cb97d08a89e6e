// What one object, or whatever an unknown pointer points to, holds.
//
// A byte's value is that of the cell over it; else of any spread that may lie over it; else `rest`.
// A *run* is a term for many bytes: a constant or `Unset` for all alike, or `Bytes(p)`, by which
// the byte at offset x is the one that was at p + x.
#pragma once

#include "tool/analysis/terms.h"

namespace cuvet::analysis {

constexpr int64_t kEndless = INT64_MAX / 4;

/// What has happened to a region. Each is a term, so that it can depend on a condition or a caller.
enum Mark : uint8_t {
  Released,   ///< The site of the release, negated for a reset; or 0.
  Registered, ///< The site of the registration, or 0.
  Written,
  Output,    ///< The site of a launch whose writes nothing has read, or 0.
  Replaced,  ///< The site of an upload over such writes, that nothing has read either; or 0.
  Mode,      ///< Whether a handle's pointer operands are on the device; or `kKindAsked`.
  Shared,    ///< Code out of sight may read and write it.
  Kept,      ///< That code may also release it.
  Scrambled, ///< It may have changed the pointers in it, and what they point to.
  kMarks,
};

struct Cell {
  int64_t offset = 0;
  int64_t size = 0;
  Term value = kAbsent;
  bool run = false;
  Term end = kAbsent; ///< Where an endless run really ends, for a caller that knows.

  bool operator==(const Cell &) const = default;
};

/// The bytes that an access at an unknown offset may touch.
struct Footprint {
  int64_t first = 0;
  int64_t size = 0;
  int64_t stride = 0; ///< It starts at `first` plus a multiple of this.
  int64_t window = 0; ///< It lies within this many bytes of `first`,
  int64_t period = 0; ///< or of that plus a multiple of this.

  static Footprint of(Terms &terms, Term offset, int64_t size);
  bool overlaps(const Footprint &other) const;
  bool operator==(const Footprint &) const = default;
};

/// A store at an unknown offset.
struct Spread {
  Term offset = kAbsent;
  Term value = kAbsent;
  Footprint footprint;
  bool latest = true; ///< A load at the very same offset still gets the value.

  bool operator==(const Spread &) const = default;
};

struct Region {
  Term rest = kAbsent;
  llvm::SmallVector<Cell, 1> cells; ///< Sorted, and disjoint.
  std::vector<Spread> spreads;
  std::array<Term, kMarks> marks{};
  uint32_t owner = 0; ///< The one state that may change it in place.

  void clear(Term run) {
    rest = run;
    cells.clear();
    spreads.clear();
  }
  /// Replaces whatever the cell lies over.
  void put(Terms &terms, const Cell &cell);
  /// The first cell that lies over any of the bytes.
  const Cell *find(int64_t offset, int64_t size) const;
  /// The scalar there, leaving the spreads aside.
  Term get(Terms &terms, int64_t offset, int64_t size) const;
  bool spreadOver(const Footprint &footprint) const;
  /// The same contents, with the byte at `by` moved to 0.
  Region shifted(Terms &terms, int64_t by) const;
  /// Takes the bytes in [offset, offset + size) from a region with the same offsets.
  void paste(Terms &terms, const Region &source, int64_t offset, int64_t size, Term end = kAbsent);
  void forEachValue(llvm::function_ref<void(Term)> visit) const;
  void rewriteValues(llvm::function_ref<Term(Term)> rewrite);

  /// `condition ? then : otherwise`.
  static Region merge(Terms &terms, Term condition, const Region &then, const Region &otherwise);
};

/// A run of bytes that nothing is known about.
inline Term unknownRun(Terms &terms) { return terms.build(Kind::Bytes, terms.symbol()); }
/// The scalar at an offset of a run.
Term peek(Terms &terms, Term run, Term offset, int64_t size);
/// The run whose offset 0 is at `by` in this one.
Term shiftRun(Terms &terms, Term run, Term by);

} // namespace cuvet::analysis
