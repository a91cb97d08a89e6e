#include "tool/analysis/program.h"

#include "tool/ir/pack.h"
#include "tool/ir/survey.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

namespace cuvet::analysis {
namespace {

using ir::Mention;

/// The one definition of each key, if there is just one.
class Definitions {
public:
  void add(std::string_view key, uint32_t id) {
    if (const auto [entry, added] = ids.try_emplace(key, id); !added && entry->second != id)
      entry->second = 0;
  }
  uint32_t operator[](std::string_view key) const { return ids.lookup(key); }

private:
  llvm::DenseMap<llvm::StringRef, uint32_t> ids;
};

AnchorId anchorOf(Unit &unit, ir::Text name, ir::Id start, bool fixed = false) {
  const ir::Site &site = unit.module.sites[start];
  return unit.sites.add({unit.text(name), unit.text(site.file), site.line, site.column, fixed});
}

AnchorId anchorOf(Unit &unit, const ir::Function &function) {
  return anchorOf(unit, function.name, function.site, function.is(ir::Function::Library));
}

/// Tells functions apart by what they do, so that a header's function is analysed once however many
/// files include it, and twice if a macro changes it.
class Fingerprints {
public:
  Fingerprints(const Program &program, Unit &unit)
      : program(program), unit(unit), known(unit.module.functions.size()) {}

  ir::Hash of(ir::Id id, int depth = 0) {
    constexpr int kDeepest = 200;
    if (id == 0 || known[id] != 0)
      return known[id];
    const ir::Function &function = unit.module.functions[id];
    ir::Hash hash = known[id] =
        ir::hashOf(function.hash, program.sites.anchorNames[anchorOf(unit, function)],
                   unit.text(function.is(ir::Function::External) ? function.key : 0),
                   unit.text(depth > kDeepest ? unit.module.file : 0));
    if (depth > kDeepest)
      return hash;
    for (const Mention &mention : unit.module.mentionsOf(function))
      hash = ir::hashOf(hash, mention.isOfFunction() ? of(mention.id, depth + 1)
                                                     : program.nameOf(unit, mention));
    return known[id] = hash;
  }

private:
  const Program &program;
  Unit &unit;
  std::vector<ir::Hash> known;
};

bool isCudaLibrary(const Routine &routine) {
  const std::string_view name = routine.name();
  return routine.is(ir::Function::Library) &&
         (name.starts_with("cu") || name.starts_with("nccl") || name.starts_with("thrust::"));
}

void noteHabits(Habits &habits, const Routine &callee) {
  const Api *api = callee.api;
  const llvm::StringRef name = callee.name();
  habits.registersMemory |= api && api->effect == Effect::Register;
  habits.overlapsWork |= api && (api->space == Space::Pinned || api->space == Space::Managed ||
                                 api->space == Space::Handle || habits.registersMemory);
  habits.capturesGraphs |= name.contains("StreamBeginCapture");
  habits.setsAttributes |= name.contains("SetAttribute");
  habits.asksKinds |= asksKind(plainName(name));
}

} // namespace

bool asksKind(std::string_view function) {
  return function == "cudaPointerGetAttributes" || function == "cuPointerGetAttribute" ||
         function == "cuPointerGetAttributes";
}

SiteId Unit::site(ir::Id id, AnchorId anchor, ir::Id start) {
  if (id == 0)
    return kNoSite;
  knownSites.resize(module.sites.size());
  auto &[countedFrom, known] = knownSites[id];
  if (const ir::Site &site = module.sites[id]; std::exchange(countedFrom, anchor) != anchor)
    known = sites.add({anchor, text(site.file), ir::lineFrom(module.sites[start], site),
                       site.column, site.length, text(site.text)});
  return known;
}

const ir::Module &Unit::load() {
  if (module.blocks.empty()) {
    if (!ir::loadBodies(module))
      llvm::report_fatal_error(llvm::Twine("the IR of ") + text(module.file) + " is damaged");
    globals.resize(module.variables.size());
  }
  return module;
}

void Unit::unload() {
  ir::dropBodies(module);
  knownSites = decltype(knownSites)();
}

Program::Program(ir::Modules modules, std::span<const Allocator> allocators) {
  for (ir::Module &module : modules) {
    Unit &unit = units.emplace_back(Unit{.module = std::move(module), .sites = sites});
    runsBeforeMain |= unit.module.runsBeforeMain;
    linkTypes(unit);
    for (const ir::Field &field : llvm::drop_begin(unit.module.fields))
      anchorOf(unit, field.record, field.site);
    for (const ir::Function &function : llvm::drop_begin(unit.module.functions))
      anchorOf(unit, function);
    for (const ir::Variable &variable : llvm::drop_begin(unit.module.variables))
      anchorOf(unit, variable.name, variable.site);
  }
  sites.nameAnchors();
  for (Unit &unit : units)
    linkFields(unit);
  linkGlobals();
  linkRoutines(allocators);
  linkDefinitions();
  linkCalls();
}

void Program::linkTypes(Unit &unit) {
  unit.types.push_back(0);
  const std::vector<ir::Hash> names = ir::hashTypes(unit.module);
  for (const auto [own, name] : llvm::drop_begin(llvm::zip(unit.module.types, names))) {
    const auto [id, added] = typeNames.add(name);
    if (added)
      types.push_back(
          {unit.text(own.name), own.size, own.alignment, own.kind, unit.types[own.element]});
    unit.types.push_back(id);
  }
}

void Program::linkFields(Unit &unit) {
  unit.fields.push_back(0);
  for (const ir::Field &own : llvm::drop_begin(unit.module.fields)) {
    const Field field{unit.text(own.name), anchorOf(unit, own.record, own.site)};
    const auto [id, added] =
        fieldNames.add(ir::hashOf(sites.anchorNames[field.record], field.name));
    if (added)
      fields.push_back(field);
    unit.fields.push_back(id);
  }
}

void Program::linkGlobals() {
  // Those with the same key and `kin` are one.
  llvm::DenseMap<ir::Hash, GlobalId> known;
  const auto add = [&](Unit &unit, const ir::Variable &variable, ir::Hash kin) {
    const std::string_view key = unit.text(variable.key);
    GlobalId &id = known[ir::hashOf(key, kin)];
    if (id != 0)
      return id;
    const AnchorId anchor = anchorOf(unit, variable.name, variable.site);
    const TypeId type = unit.types[variable.type];
    const ir::Hash name =
        ir::hashOf(key, sites.anchorNames[anchor], unit.module.sites[variable.site].column,
                   typeNames[type], variable.storage, variable.initial, variable.hasInitial,
                   variable.defined, variable.external, variable.constant);
    Global global{&unit, variable, unit.site(variable.site, anchor, variable.site)};
    if (types[type].isAddress() && variable.storage == ir::Storage::Static) {
      global.field = fieldNames.add(name).first;
      fields.push_back({.name = unit.text(variable.name)});
    }
    globals.push_back(global);
    return id = globalNames.add(name).first;
  };
  Definitions definitions;
  for (Unit &unit : units) {
    unit.globals.resize(unit.module.variables.size());
    for (const auto [id, variable] : llvm::enumerate(unit.module.variables))
      if (const ir::Site &site = unit.module.sites[variable.site]; variable.defined) {
        unit.globals[id] = add(unit, variable, ir::hashOf(unit.text(site.file), site.line));
        definitions.add(unit.text(variable.key), unit.globals[id]);
      }
  }
  for (Unit &unit : units)
    for (const auto [id, variable] : llvm::enumerate(unit.module.variables))
      if (variable.key != 0 && !variable.defined) {
        const GlobalId defined = definitions[unit.text(variable.key)];
        unit.globals[id] =
            defined != 0 ? defined : add(unit, variable, typeNames[unit.types[variable.type]]);
      }
}

void Program::linkRoutines(std::span<const Allocator> allocators) {
  for (Unit &unit : units) {
    Fingerprints fingerprints(*this, unit);
    unit.routines.resize(unit.module.functions.size());
    for (const auto [own, function] : llvm::drop_begin(llvm::enumerate(unit.module.functions))) {
      unit.asksAboutPageable |= unit.text(function.name) == ir::kPageableQuery;
      const auto [id, added] = routineNames.add(fingerprints.of(own));
      unit.routines[own] = id;
      if (!added)
        continue;
      Routine &routine = routines.emplace_back(Routine{&unit, &function, anchorOf(unit, function)});
      routine.api = routine.is(ir::Function::Library) ? findApi(routine.name()) : nullptr;
      for (const Allocator &allocator : allocators)
        if (routine.name() == allocator.function ||
            (routine.name() == allocator.deallocator && !allocator.deallocator.empty()))
          routine.allocator = &allocator;
    }
  }
}

void Program::linkDefinitions() {
  std::array<Definitions, 2> definitions; // Of the host pass, and of the device's.
  for (const Unit &unit : units)
    for (const auto [function, id] : llvm::zip(unit.module.functions, unit.routines))
      if (function.key != 0 && function.blocks.size != 0)
        definitions[unit.module.devicePass].add(unit.text(function.key), id);
  // A host pass leaves the bodies of device code to the device pass that follows it.
  for (auto [host, device] : llvm::zip(units, llvm::drop_begin(units))) {
    if (!device.module.devicePass)
      continue;
    llvm::DenseMap<llvm::StringRef, ir::Id> inHostPass;
    for (const auto [id, function] : llvm::enumerate(host.module.functions))
      inHostPass[host.text(function.key)] = id;
    for (const auto [id, function] : llvm::enumerate(device.module.functions)) {
      const ir::Id twin = inHostPass.lookup(device.text(function.key));
      if (function.key == 0 || function.blocks.size == 0 || function.is(ir::Function::Host) ||
          host.module.functions[twin].blocks.size != 0)
        continue;
      definitions[false].add(device.text(function.key), device.routines[id]);
      if (twin != 0)
        host.routines[twin] = device.routines[id];
    }
  }
  for (Unit &unit : units)
    for (const auto [id, function] : llvm::enumerate(unit.module.functions)) {
      if (function.key == 0)
        continue;
      const std::string_view key = unit.text(function.key);
      const RoutineId onDevice = definitions[true][key];
      if (function.blocks.size == 0) {
        const bool isDevices = unit.module.devicePass && onDevice != 0;
        if (const RoutineId definition = isDevices ? onDevice : definitions[false][key])
          unit.routines[id] = definition;
      } else if (function.is(ir::Function::Kernel) && onDevice != unit.routines[id]) {
        routines[unit.routines[id]].onDevice = onDevice;
      }
    }
}

void Program::linkCalls() {
  std::vector<std::vector<RoutineId>> callers(routines.size());
  std::vector<RoutineId> pending;
  for (RoutineId id = 1; id < routines.size(); ++id) {
    Routine &routine = routines[id];
    routine.calledIndirectly |= routine.is(ir::Function::Virtual);
    routine.usesCuda =
        isCudaLibrary(routine) || routine.allocator || routine.is(ir::Function::Kernel);
    if (routine.onDevice != 0)
      routine.callees.push_back(routine.onDevice);
    for (const Mention &mention : routine.mentions()) {
      if (mention.kind == Mention::Global) {
        const ir::Storage storage = routine.unit->module.variables[mention.id].storage;
        routine.usesCuda |= storage == ir::Storage::Device || storage == ir::Storage::Managed;
        overlapsWork |= storage == ir::Storage::Managed;
      }
      routine.usesCuda |= mention.kind == Mention::Launch;
      if (mention.id == 0 || !mention.isOfFunction())
        continue;
      Routine &callee = routines[routine.unit->routines[mention.id]];
      callee.calledIndirectly |= mention.kind == Mention::Address;
      if (mention.kind == Mention::Call || mention.kind == Mention::Launch)
        callee.callSites = callee.callSites != 0 || (mention.flags & Mention::Repeated) ? 2 : 1;
      routine.callees.push_back(idOf(callee));
    }
    llvm::sort(routine.callees);
    routine.callees.erase(llvm::unique(routine.callees), routine.callees.end());
    for (const RoutineId callee : routine.callees)
      callers[callee].push_back(id);
    if (routine.usesCuda)
      pending.push_back(id);
  }
  for (const auto [callee, users] : llvm::zip(routines, callers))
    if (!users.empty())
      noteHabits(*this, callee);
  while (!pending.empty()) {
    const RoutineId callee = pending.back();
    pending.pop_back();
    for (const RoutineId caller : callers[callee])
      if (!std::exchange(routines[caller].usesCuda, true))
        pending.push_back(caller);
  }
}

ir::Hash Program::nameOf(const Unit &unit, const Mention &holder) const {
  return holder.kind == Mention::Global ? globalNames[unit.globals[holder.id]]
                                        : fieldNames[unit.fields[holder.id]];
}

std::vector<RoutineId> Program::bottomUp() const {
  // A method that only touches what its class allocated is a root too.
  std::vector<bool> cudaField(fields.size());
  const auto fieldOf = [&](const Routine &routine, const Mention &mention) -> FieldId {
    if (mention.kind == Mention::Global)
      return globals[routine.unit->globals[mention.id]].field;
    return mention.kind == Mention::Member ? routine.unit->fields[mention.id] : 0;
  };
  // Those are the members that code with CUDA in it stores to, or passes on to more such code.
  for (const Routine &routine : llvm::drop_begin(routines))
    for (const Mention &mention : routine.mentions())
      if (const FieldId field = routine.usesCuda ? fieldOf(routine, mention) : 0)
        if ((mention.flags & Mention::Stored) ||
            routines[routine.unit->routines[mention.receiver]].usesCuda)
          cudaField[field] = true;

  std::vector<RoutineId> order;
  std::vector<bool> seen(routines.size());
  std::vector<std::pair<RoutineId, size_t>> stack;
  for (RoutineId root = 1; root < routines.size(); ++root) {
    // Device code is judged at its launches.
    if (!routines[root].is(ir::Function::Host))
      continue;
    const bool wanted = routines[root].usesCuda ||
                        llvm::any_of(routines[root].mentions(), [&](const Mention &mention) {
                          return cudaField[fieldOf(routines[root], mention)];
                        });
    if (!wanted || seen[root])
      continue;
    seen[root] = true;
    stack.emplace_back(root, 0);
    while (!stack.empty()) {
      const auto [id, next] = stack.back();
      if (next == routines[id].callees.size()) {
        if (routines[id].hasBody())
          order.push_back(id);
        stack.pop_back();
        continue;
      }
      ++stack.back().second;
      if (const RoutineId callee = routines[id].callees[next]; !seen[callee]) {
        seen[callee] = true;
        stack.emplace_back(callee, 0);
      }
    }
  }
  return order;
}

} // namespace cuvet::analysis
