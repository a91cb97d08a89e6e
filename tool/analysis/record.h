// All that comes of analysing one function, in a form that a later run can use in its place.
#pragma once

#include "tool/analysis/findings.h"
#include "tool/analysis/members.h"
#include "tool/analysis/summary.h"

namespace cuvet::analysis {

/// A leak that waits to see whether its class is to blame.
struct PendingLeak {
  Charge charge;
  FieldId field = 0;
};

struct Record {
  std::vector<Charge> charges;
  std::vector<PendingLeak> leaks;
  /// What the function does with members, and those that its held events depend on.
  std::vector<std::pair<FieldId, Member>> members;
  std::vector<FieldId> usedMembers;
  bool whole = true;    ///< It stayed within its budgets.
  bool mayFail = false; ///< As its summary says.
  /// The functions that it reached through pointers, which its key cannot cover, as they were then.
  std::vector<std::pair<RoutineId, ir::Hash>> reached;
  /// It rests on what a whole file does, so no later run may use it.
  bool provisional = false;
  ir::Hash summaryHash = 0;
  /// Compressed. Most are never read again.
  cache::Blob summary;

  void setSummary(const Program &program, Summary &made);
  Summary readSummary(const Program &program) const;

  std::string encode(const Program &program);
  static Record decode(const Program &program, const cache::Blob &blob);
};

} // namespace cuvet::analysis
