#include "tool/analysis/records.h"

#include "checks/wording.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

ir::Hash hashOfHabits(const Habits &habits) {
  static_assert(std::has_unique_object_representations_v<Habits>);
  return ir::hashOf(std::string_view(reinterpret_cast<const char *>(&habits), sizeof habits));
}

} // namespace

ir::Hash hashOf(const Allocator &allocator) {
  const auto &[function, space, out, size, deallocator, freed] = allocator;
  return ir::hashOf(function, space, out.value_or(SIZE_MAX), size.value_or(SIZE_MAX), deallocator,
                    freed);
}

Records::Records(const Program &program, const cache::Store &store, std::string_view version)
    : program(program), store(store), version(version), habits(hashOfHabits(program)),
      entries(program.routines.size()) {}

ir::Hash Records::asCallee(RoutineId id) const {
  if (id == 0)
    return 0;
  const Routine &callee = program.routines[id];
  return ir::hashOf(callee.function->signature, program.sites.anchorNames[callee.anchor],
                    callee.hasBody(), callee.usesCuda, callee.unit->module.devicePass,
                    callee.allocator ? hashOf(*callee.allocator) : 0,
                    recordOf(id) ? recordOf(id)->summaryHash : 0,
                    callee.onDevice != 0 ? asCallee(callee.onDevice) : 0);
}

ir::Hash Records::keyOf(const Routine &routine) const {
  const Unit &unit = *routine.unit;
  llvm::SmallVector<ir::Hash> parts{habits, routine.function->hash, routine.callSites,
                                    program.sites.anchorNames[routine.anchor],
                                    unit.asksAboutPageable};
  for (const ir::Mention &mention : routine.mentions()) {
    if (mention.kind == ir::Mention::Address)
      parts.push_back(program.routineNames[unit.routines[mention.id]]);
    parts.push_back(mention.isOfFunction() ? asCallee(unit.routines[mention.id])
                                           : program.nameOf(unit, mention));
  }
  return llvm::stable_hash_combine(parts);
}

bool Records::recall(RoutineId id) {
  Entry &entry = entries[id];
  entry.key = keyOf(program.routines[id]);
  const std::optional<cache::Blob> kept = shelfOf(program.routines[id]).find(entry.key);
  if (!kept)
    return false;
  Record record = Record::decode(program, *kept);
  const auto hasChanged = [&](const auto &then) { return asCallee(then.first) != then.second; };
  if (record.provisional || llvm::any_of(record.reached, hasChanged))
    return false;
  entry.record = std::make_unique<Record>(std::move(record));
  return true;
}

void Records::add(RoutineId id, Record record, std::unique_ptr<Summary> summary) {
  Entry &entry = entries[id];
  made.insert(entry.key);
  record.setSummary(program, *summary);
  const cache::Blob kept = shelfOf(program.routines[id]).add(entry.key, record.encode(program));
  entry.record = std::make_unique<Record>(Record::decode(program, kept));
  entry.summary = std::move(summary);
}

const Summary *Records::summaryOf(RoutineId id) {
  Entry &entry = entries[id];
  if (entry.record && !entry.summary)
    entry.summary = std::make_unique<Summary>(entry.record->readSummary(program));
  return entry.summary.get();
}

cache::Shelf &Records::shelfOf(const Routine &routine) {
  const std::string_view file = routine.unit->text(routine.unit->module.file);
  const auto known = shelves.find(file);
  return known != shelves.end()
             ? known->second
             : shelves.try_emplace(file, store, cat(version, file)).first->second;
}

void Records::save() const {
  for (const auto &[file, shelf] : shelves)
    shelf.save();
}

} // namespace cuvet::analysis
