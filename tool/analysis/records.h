// The record of each function that has been analysed, in this run or an earlier one.
//
// A record's key covers its function's own IR, and of its callees only their signatures and
// summaries. So an edit costs the functions that it changes, and their callers as far as summaries
// change. The record itself says what else it rests on.
#pragma once

#include "tool/analysis/record.h"
#include "tool/cache/shelf.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace cuvet::analysis {

ir::Hash hashOf(const Allocator &allocator);

class Records {
public:
  /// `version` changes with the analysis.
  Records(const Program &program, const cache::Store &store, std::string_view version);

  /// Takes an earlier run's record, if there is one that holds. Its callees come first.
  bool recall(RoutineId id);
  void add(RoutineId id, Record record, std::unique_ptr<Summary> summary);

  /// Whether its record is, and not from a function just like it in this run.
  bool isFromEarlierRun(RoutineId id) const { return !made.contains(entries[id].key); }

  /// These are null until the function has been analysed or recalled.
  const Record *recordOf(RoutineId id) const { return entries[id].record.get(); }
  const Summary *summaryOf(RoutineId id);
  /// Stands for all that a caller can see of a function at present.
  ir::Hash asCallee(RoutineId id) const;
  /// Frees a summary, until it is asked for again.
  void shelve(RoutineId id) { entries[id].summary.reset(); }

  /// Where all that is kept of a function goes: each parsed file has one.
  cache::Shelf &shelfOf(const Routine &routine);
  void save() const;

private:
  struct Entry {
    ir::Hash key = 0;
    std::unique_ptr<Record> record;
    std::unique_ptr<Summary> summary;
  };

  ir::Hash keyOf(const Routine &routine) const;

  const Program &program;
  const cache::Store &store;
  const std::string version;
  const ir::Hash habits;
  std::vector<Entry> entries;
  llvm::DenseSet<ir::Hash> made;
  std::map<std::string_view, cache::Shelf> shelves;
};

} // namespace cuvet::analysis
