// Decides whether an event is a fault, is not one, or must wait for a caller.
//
// An operand may be one thing on some paths and another on the rest, so each case is examined. A
// fault is reported when every case has it. One that only some have is reported only if no later
// test of a mode stands between the choice and the event, as the two may be tied out of sight.
#pragma once

#include "tool/analysis/witness.h"

namespace cuvet::analysis {

/// Where an event happens, in the function being analysed.
struct Circumstances {
  Term reach = kTrue;
  Term path = kTrue;
  /// What holds when CUDA calls succeed and loops go round.
  Term usual = kTrue;
  bool hasCallers = false;
};

/// When a use that a callee has judged is worth judging again.
enum class Retrial : uint8_t { Never, InCallers, Now };

class Trial {
public:
  Trial(Context &context, Terms &terms)
      : witness(context, terms), terms(terms), findings(context.findings) {}

  /// Reports the event's fault, if it has one. Says whether to hold it for the callers.
  bool decide(Event &event, const Circumstances &circumstances);

  /// A callee has judged all that can be told without knowing the memory. `byHost` is for the
  /// host's own loads and stores.
  Retrial retrialOf(Term pointer, Term released, bool byHost);

  /// Reports the grids that fall short of a buffer whose rest nothing else writes.
  void finish();

  Witness witness;

private:
  struct Case {
    Term when;
    std::optional<Charge> charge;
  };

  void split(Event event, Term when, Term where, bool settled, llvm::SmallVectorImpl<Case> &cases);
  bool isShown(Term condition, Term path, bool strictly);
  bool isIndependent(Term faulty, Term reach);
  bool weigh(const Event &event, const Circumstances &circumstances, llvm::ArrayRef<Case> cases,
             const Charge &charge);

  Terms &terms;
  Findings &findings;
  std::vector<std::pair<Term, Charge>> shortGrids;
  llvm::DenseSet<Term> writtenInParts;
};

} // namespace cuvet::analysis
