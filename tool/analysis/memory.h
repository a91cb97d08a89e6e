// The memory of one function as it is analysed: a region for each base address, in each state.
//
// Different bases are taken not to alias. Whenever track of a pointer is lost, what it points to is
// marked `Kept`, so that no rule takes the absence of a write or a release for a fault.
#pragma once

#include "tool/analysis/members.h"
#include "tool/analysis/region.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace cuvet::analysis {

/// All the paths that reach one point. Copy it only through `Memory::fork`.
struct State {
  /// The branches taken to get here, less those whose other arm aborts.
  Term reach = kTrue;
  /// All that is known to hold here.
  Term path = kTrue;
  Term result = kAbsent;
  /// Changes whenever unknown code may have changed the globals.
  Term epoch = kFalse;
  Term reset = kFalse;   ///< The site of a device reset, or 0.
  Term status = kAbsent; ///< Of the latest call, if that was to the CUDA runtime.
  std::vector<Region *> regions;
  uint32_t stamp = 0;
};

class Memory {
public:
  /// In `main`, globals have their initial values.
  Memory(const Program &program, Terms &terms, RoutineId routine);

  State fork(State &state);
  /// Adds the paths of `other`.
  void merge(State &state, const State &other);
  /// Forgets, in `state`, what a loop changed between two visits of its head.
  void forgetChanges(State &state, const State &before, const State &after);

  Term global(GlobalId id);
  /// Makes an object whose bytes are `run`.
  Term create(State &state, const Object &object, Term run);
  void adopt(State &state, Term object, Region region);

  Term load(State &state, Term pointer, int64_t size);
  void store(State &state, Term pointer, int64_t size, Term value, Term when = kTrue);
  /// The contents from a pointer on, with it at offset 0.
  Region read(State &state, Term pointer);
  /// Writes the bytes of `contents` from `first` to `end`, as offsets from the pointer.
  void write(State &state, Term pointer, const Region &contents, int64_t first, Term end);
  void fill(State &state, Term pointer, Term bytes, Term run);

  Term mark(const State &state, Term pointer, Mark which);
  void setMark(State &state, Term pointer, Mark which, Term value);
  /// Sets `Shared`, `Kept` or `Scrambled`, and the ones before it, on all that a value leads to.
  void escape(State &state, Term value, Mark level);
  /// The same for a value that the program itself gives away, so that its member may not own it.
  void giveAway(State &state, Term value, Mark level);
  /// The address of a member goes where anything may be stored in it.
  void expose(Term address);
  /// Unknown code runs: it may change the globals, and whatever it was given before.
  void clobber(State &state);
  /// Keeps what the terms have lost track of since the last call.
  void settle(State &state);

  const Region &region(const State &state, Term base);
  const Region &initialRegion(Term base, Term epoch = kFalse);
  /// The regions that the state has changed.
  void forEachRegion(const State &state,
                     llvm::function_ref<void(Term, const Region &)> visit) const;
  /// Visits each base that a pointer may have, with its offset and when it does.
  void forEachTarget(Term pointer, llvm::function_ref<void(const Address &, Term when)> visit,
                     Term when = kTrue);

  /// Says that an address is that of a member, so that stores to it are noted.
  void label(Term address, FieldId field) { fieldAt[address] = field; }
  /// The member that a pointer was loaded from or stored in.
  FieldId fieldOf(Term base) const {
    const auto found = heldBy.find(base);
    return found == heldBy.end() ? 0 : found->second.back();
  }

  SiteId site = kNoSite; ///< Of the instruction being run.
  /// Set while a kernel's loads are replayed, as they take no ownership.
  bool onDevice = false;
  llvm::MapVector<FieldId, Member> members;

private:
  Region *&slotOf(State &state, Term base);
  Region &change(State &state, Term base);
  void update(State &state, Term pointer, Term when,
              llvm::function_ref<void(Region &, const Address &)> apply);
  Term loadFrom(State &state, const Address &address, int64_t size);
  Term gather(State &state, const Region &region, Term offset, int64_t size);
  void scatter(Region &region, Term offset, int64_t size, Term value);
  Term generalize(State &state, Term before, Term after);
  void lose(State &state, Term value);
  Term sibling(State &state, llvm::ArrayRef<Term> values);
  bool outOfSight(const State &state, Term base);
  void escape(State &state, Term value, Mark level, llvm::SmallDenseSet<Term, 8> &seen);
  void noteStore(Term pointer, Term value, bool escapes);
  void noteHolder(Term value, FieldId field);

  const Program &program;
  Terms &terms;
  RoutineId routine;
  bool startsProgram;
  uint32_t stamps = 0;
  std::deque<Region> arena;
  std::vector<Term> bases;
  llvm::DenseMap<Term, uint32_t> slots;
  llvm::DenseMap<std::pair<Term, Term>, const Region *> initialRegions;
  llvm::DenseMap<Term, FieldId> fieldAt;
  llvm::DenseMap<Term, llvm::SmallVector<FieldId, 1>> heldBy;
};

} // namespace cuvet::analysis
