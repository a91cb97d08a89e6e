// Something that a function does with memory, in terms that its callers can fill in.
//
// An event is judged where it happens. While its verdict depends on a caller it is held in the
// function's summary, and judged again at each call.
#pragma once

#include "tool/analysis/terms.h"

namespace cuvet::analysis {

/// An operand as the user wrote it. It moves to the caller's argument when a function only passes
/// its parameter on, since the mistake is then the caller's.
struct Given {
  SiteId site = kNoSite;
  TypeId type = 0;
  uint32_t flags = 0; ///< Of ir::Argument.
  bool direct = true; ///< A finding points at it, and not only names it.
};

struct Use {
  Term pointer = kAbsent;
  // The marks of what it points to, at the time.
  Term released = kAbsent;
  Term registered = kAbsent;
  Term written = kAbsent;
  Term held = kAbsent; ///< The pointer stored at its address.
  Term start = kFalse;
  Term pitch = kAbsent;
  std::optional<Side> side; ///< Where the direction does not give it.
  Given given;
};

struct Event {
  enum Kind : uint8_t {
    Access,   ///< A load or a store.
    Transfer, ///< A copy, a fill, or a library's use of a buffer.
    Allocation,
    Release,
    Register,
    Unregister,
    Map,
    Shape, ///< A launch's grid, block and shared memory.
  };
  enum Number : uint8_t {
    Width,
    Rows,
    Direction,
    Value,
    Output, ///< Of a release: the marks of that name.
    Replaced,
    SharedBytes,
    Grid,
    Block = Grid + 3,
    kNumbers = Block + 3,
  };
  enum Flag : uint16_t {
    Writes = 1,
    Launched = 2, ///< An access that a kernel makes.
    Unseen = 4,   ///< The kernel or the library may not follow the pointer at all.
    HasKind = 8,
    Widened = 16,    ///< In a loop's later passes, whose lifetimes and values are not exact.
    Partial = 32,    ///< The guard has lost a condition.
    Vague = 64,      ///< It has lost one that picks a mode.
    Sole = 128,      ///< A kernel's only store through that pointer, indexed by thread alone.
    Inherited = 256, ///< A callee held it with the same member as its pointer.
    Atomic = 512,    ///< Or volatile.
    Counted = 1024,  ///< Widened, but only by loops whose counters are known for each trip.
    MayReachPageable = 2048, ///< Its file asks whether the device can.
    ForOneArch = 4096, ///< The kernel's code depends on the architecture, and is seen for one.
    Described = 8192,  ///< A copy whose operands are members of a struct.
  };
  static constexpr size_t kDestination = 0;
  static constexpr size_t kSource = 1;

  Kind kind = Access;
  Family family = Family::Unknown;
  uint8_t unit = 1;
  uint8_t alignment = 1;
  uint16_t flags = 0;
  uint32_t maxThreads = 0;
  SiteId site = kNoSite;
  SiteId access = kNoSite; ///< Within the kernel, once `site` is its launch.
  std::string_view name;   ///< Of the call or the kernel.
  /// When it happens, within the callees that held it.
  Term guard = kTrue;
  /// The part of that from functions with several callers, which may well not hold for this one.
  Term proviso = kTrue;
  std::array<Use, 2> uses;
  std::array<Term, kNumbers> numbers = [] {
    std::array<Term, kNumbers> none{};
    none.fill(kAbsent);
    return none;
  }();
  /// The size, value and kind of a transfer; or the grid, block and shared bytes of a launch.
  std::array<Given, 3> settings;
  llvm::SmallVector<SiteId, 2> calls; ///< That it was held through, innermost first.

  bool is(uint16_t flag) const { return (flags & flag) != 0; }
  bool hasExactOffsets() const { return !is(Widened) || is(Counted); }

  /// Pointers come first, so that a split on choices spends its budget on them.
  template <class Visit> void forEachOperand(Visit visit) {
    for (Use &use : uses)
      visit(use.pointer);
    for (Use &use : uses)
      for (Term *term :
           {&use.released, &use.registered, &use.written, &use.held, &use.start, &use.pitch})
        visit(*term);
    for (Term &term : numbers)
      visit(term);
  }
};

} // namespace cuvet::analysis
