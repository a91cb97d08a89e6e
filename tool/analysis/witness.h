// Reads facts off an event's terms, and asks the rules.
//
// witness.cpp has the pointers, witness_sizes.cpp the sizes and pitches, and witness_threads.cpp
// what depends on a launch's shape. An event's choices are resolved before it gets here.
#pragma once

#include "checks/source_rules.h"
#include "tool/analysis/context.h"

namespace cuvet::analysis {

/// Sets each trip to the last on which the guard holds. Says whether it holds on any.
bool lastTrips(const Terms &terms, Term guard, Coordinates &coordinates, bool onHost);

/// Whether a type is one of the libraries' that only point to their elements.
bool isContainer(const Type &type);

constexpr int64_t kPitchAlignment = 512;

class Witness {
public:
  Witness(Context &context, Terms &terms)
      : context(context), program(context.program), terms(terms), findings(context.findings) {}

  /// Once `settled`, no caller will say more about the event's inputs.
  std::optional<Charge> examine(const Event &event, bool settled);
  Pointer pointerOf(const Use &use, bool exact = true);
  std::optional<Element> elementOf(TypeId type) const;
  /// How far a launch's access reaches from where its first thread makes it, if that is known.
  std::optional<int64_t> spanOf(const Event &event);
  /// Whether an access is within its object, whatever the thread and the caller.
  bool staysInside(const Event &event, Term guard);
  bool mentions(Term term, Kind kind) const;

  /// What holds in the case that is being examined.
  Term given = kTrue;
  Term path = kTrue; ///< What is known where the event happens.

private:
  using Thread = Coordinates;

  Verdict examineAccess(const Event &event);
  Verdict examineTransfer(const Event &event, bool settled, size_t &blamed);
  Verdict examineRelease(const Event &event, SiteId &site);
  Verdict examineRegistration(const Event &event, Registration::Action action);
  std::optional<Held> heldBy(const Use &use, const Pointer &pointer);
  void forgetHostRelease(Pointer &pointer) const;
  Verdict forgotten(const Use &use, Verdict verdict);
  std::optional<bool> flagOf(Term mark) const;

  Verdict examineSize(const Event &event, size_t operand);
  Verdict examinePitch(const Event &event, size_t operand);
  std::optional<Element> elementOf(const Use &use, bool allocation = false);
  bool overruns(const Event &event, const Use &use);
  /// How many factors of a term are sizes in bytes; negative where that cannot be told.
  int degreeOf(Term term) const;
  bool mayCountBits(Term term) const;
  /// The one type whose `sizeof` is in a term.
  std::optional<Element> scaleOf(Term term) const;
  bool isPartlyScaled(const Event &event, const Element &element);
  bool isMultiple(Term whole, Term part, int64_t times);

  Verdict examineShape(const Event &event);
  Verdict examineThreads(const Event &event, KernelAccess access);
  Verdict examineAnyLength(const Event &event, const KernelAccess &access);
  Verdict examineCoverage(const Event &event, const KernelAccess &access);
  std::vector<Thread> threadsOf(const Event &event);
  Launch launchOf(const Event &event) const;

  Context &context;
  const Program &program;
  Terms &terms;
  Findings &findings;
};

} // namespace cuvet::analysis
