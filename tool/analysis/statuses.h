// Finds the statuses that nothing reads and the launches that no error query follows.
//
// Each function says what follows its own calls, and this joins that along the call graph.
#pragma once

#include "tool/analysis/aftermath.h"
#include "tool/analysis/context.h"

namespace cuvet::analysis {

class Statuses {
public:
  explicit Statuses(Context &context);

  /// Takes what it may need of a function, while its body is at hand.
  void prepare(RoutineId id);
  /// Runs once the records are made, which say whether a user's function can fail.
  void check();

private:
  const Aftermath &aftermathOf(RoutineId id);
  bool isQueried(RoutineId id, Fate fate, Question question, llvm::DenseSet<RoutineId> &seen);

  Context &context;
  const Program &program;
  /// By routine: whether it makes an error query, itself or through what it calls.
  std::vector<bool> queries;
  /// By callee; entry 0 has those with indirect calls.
  std::vector<std::vector<RoutineId>> callers;
  std::vector<std::optional<Aftermath>> aftermaths;
};

} // namespace cuvet::analysis
