#include "tool/analysis/program.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

using ir::Op;

constexpr uint32_t kAmbiguous = UINT32_MAX;

void define(llvm::StringMap<uint32_t> &definitions, std::string_view key, uint32_t id) {
  if (const auto [entry, added] = definitions.try_emplace(key, id); !added && entry->second != id)
    entry->second = kAmbiguous;
}

/// Tells functions apart by what they do, so that a header's function is analysed once however many
/// files include it, and twice if a macro changes it.
class Fingerprints {
public:
  explicit Fingerprints(const Unit &unit) : unit(unit), known(unit.module.functions.size()) {}

  uint64_t of(ir::Id id, int depth = 0) {
    constexpr int kDeepest = 200;
    if (known[id] != 0)
      return known[id];
    const ir::Function &function = unit.module.functions[id];
    const ir::Site &site = unit.module.sites[function.site];
    llvm::hash_code hash =
        llvm::hash_combine(unit.text(function.name), unit.text(site.file), site.line, site.column,
                           function.flags, function.maxThreads, unit.types[function.element],
                           function.is(ir::Function::External) ? unit.text(function.key) : "",
                           depth > kDeepest ? &unit : nullptr);
    for (const ir::Parameter &parameter : unit.module.parametersOf(function))
      hash = llvm::hash_combine(hash, unit.types[parameter.type]);
    known[id] = hash;
    if (depth > kDeepest)
      return hash;
    for (const ir::Instruction &instruction : unit.module.instructionsOf(function))
      hash = llvm::hash_combine(hash, instruction.op, operandsOf(instruction, depth));
    for (const ir::Block &block : unit.module.blocksOf(function))
      hash = llvm::hash_combine(hash, block.next, block.otherwise, block.condition);
    return known[id] = hash;
  }

private:
  llvm::hash_code operandsOf(const ir::Instruction &instruction, int depth) {
    switch (instruction.op) {
    case Op::Variable:
      return llvm::hash_combine(unit.globals[instruction.id],
                                unit.types[unit.module.variables[instruction.id].type]);
    case Op::Function:
    case Op::Clone:
    case Op::Call:
    case Op::Launch:
      return instruction.id == 0 ? 0 : of(instruction.id, depth + 1);
    default:
      return llvm::hash_combine(instruction.number, instruction.a, instruction.b, instruction.c);
    }
  }

  const Unit &unit;
  std::vector<uint64_t> known;
};

bool isCudaLibrary(const Routine &routine) {
  const std::string_view name = routine.name();
  return routine.is(ir::Function::Library) &&
         (name.starts_with("cu") || name.starts_with("nccl") || name.starts_with("thrust::"));
}

} // namespace

Program::Program(std::vector<ir::Module> modules, std::span<const Allocator> allocators) {
  SiteId sites = 0;
  for (ir::Module &module : modules) {
    Unit &unit = units.emplace_back(Unit{.module = std::move(module), .firstSite = sites});
    sites += unit.module.sites.size();
    runsBeforeMain |= unit.module.runsBeforeMain;
    linkTypes(unit);
    linkFields(unit);
  }
  linkGlobals();
  linkRoutines(allocators);
  linkCalls();
  for (const Routine &routine : llvm::drop_begin(routines))
    if (!routine.is(ir::Function::Library))
      noteRetyping(routine);
}

void Program::linkTypes(Unit &unit) {
  unit.types.push_back(0);
  // A type comes after the one that it points to.
  for (const ir::Type &own : llvm::drop_begin(unit.module.types)) {
    const Type type{unit.text(own.name), own.size, own.alignment, own.kind,
                    unit.types[own.element]};
    const auto [entry, added] =
        typeIds.try_emplace({type.name, type.size, type.kind, type.element}, types.size());
    if (added)
      types.push_back(type);
    unit.types.push_back(entry->second);
  }
}

void Program::linkFields(Unit &unit) {
  unit.fields.push_back(0);
  for (const ir::Field &own : llvm::drop_begin(unit.module.fields)) {
    const Field field{unit.text(own.name), unit.text(own.record)};
    const auto [entry, added] = fieldIds.try_emplace({field.record, field.name}, fields.size());
    if (added)
      fields.push_back(field);
    unit.fields.push_back(entry->second);
  }
}

void Program::linkGlobals() {
  const auto add = [&](const Unit &unit, const ir::Variable &variable) {
    Global global{&unit, &variable};
    if (types[unit.types[variable.type]].isAddress() && variable.storage == ir::Storage::Static) {
      global.field = fields.size();
      fields.push_back({.name = unit.text(variable.name)});
    }
    globals.push_back(global);
    return static_cast<GlobalId>(globals.size() - 1);
  };
  llvm::StringMap<GlobalId> definitions;
  llvm::StringMap<GlobalId> byPlace;
  for (Unit &unit : units) {
    unit.globals.resize(unit.module.variables.size());
    for (const auto [id, variable] : llvm::enumerate(unit.module.variables)) {
      if (variable.key == 0 || !variable.defined)
        continue;
      const ir::Site &site = unit.module.sites[variable.site];
      const std::string place = std::string(unit.text(variable.key)) + '@' +
                                std::string(unit.text(site.file)) + std::to_string(site.line);
      GlobalId &global = byPlace[place];
      if (global == 0)
        global = add(unit, variable);
      unit.globals[id] = global;
      define(definitions, unit.text(variable.key), global);
    }
  }
  llvm::StringMap<GlobalId> undefined;
  for (Unit &unit : units)
    for (const auto [id, variable] : llvm::enumerate(unit.module.variables)) {
      if (variable.key == 0 || variable.defined)
        continue;
      GlobalId global = definitions.lookup(unit.text(variable.key));
      if (global == 0 || global == kAmbiguous) {
        GlobalId &shared = undefined[std::string(unit.text(variable.key)) + ':' +
                                     std::to_string(unit.types[variable.type])];
        global = shared = shared != 0 ? shared : add(unit, variable);
      }
      unit.globals[id] = global;
    }
}

void Program::linkRoutines(std::span<const Allocator> allocators) {
  std::map<uint64_t, RoutineId> byFingerprint;
  std::array<llvm::StringMap<RoutineId>, 2> definitions; // Of the host pass, and of the device's.
  for (Unit &unit : units) {
    Fingerprints fingerprints(unit);
    unit.routines.resize(unit.module.functions.size());
    for (ir::Id id = 1; id < unit.routines.size(); ++id) {
      const ir::Function &function = unit.module.functions[id];
      unit.asksAboutPageable |= unit.text(function.name) == ir::kPageableQuery;
      const auto [entry, added] = byFingerprint.try_emplace(fingerprints.of(id), routines.size());
      if (added) {
        Routine &routine = routines.emplace_back(Routine{&unit, &function});
        routine.api = routine.is(ir::Function::Library) ? findApi(routine.name()) : nullptr;
        for (const Allocator &allocator : allocators)
          if (routine.name() == allocator.function ||
              (routine.name() == allocator.deallocator && !allocator.deallocator.empty()))
            routine.allocator = &allocator;
      }
      unit.routines[id] = entry->second;
      if (function.key != 0 && function.blocks.size != 0)
        define(definitions[unit.module.devicePass], unit.text(function.key), entry->second);
    }
  }
  // A host pass leaves the bodies of device code to the device pass that follows it.
  for (auto [host, device] : llvm::zip(units, llvm::drop_begin(units))) {
    if (!device.module.devicePass)
      continue;
    llvm::StringMap<ir::Id> inHostPass;
    for (const auto [id, function] : llvm::enumerate(host.module.functions))
      inHostPass[host.text(function.key)] = id;
    for (const auto [id, function] : llvm::enumerate(device.module.functions)) {
      const ir::Id twin = inHostPass.lookup(device.text(function.key));
      if (function.key == 0 || function.blocks.size == 0 || function.is(ir::Function::Host) ||
          host.module.functions[twin].blocks.size != 0)
        continue;
      define(definitions[false], device.text(function.key), device.routines[id]);
      if (twin != 0)
        host.routines[twin] = device.routines[id];
    }
  }
  const auto unique = [&](bool devicePass, std::string_view key) {
    const RoutineId found = definitions[devicePass].lookup(key);
    return found == kAmbiguous ? 0 : found;
  };
  for (Unit &unit : units)
    for (const auto [id, function] : llvm::enumerate(unit.module.functions)) {
      if (function.key == 0)
        continue;
      const std::string_view key = unit.text(function.key);
      if (function.blocks.size == 0) {
        const RoutineId onDevice = unit.module.devicePass ? unique(true, key) : 0;
        if (const RoutineId definition = onDevice != 0 ? onDevice : unique(false, key))
          unit.routines[id] = definition;
      } else if (function.is(ir::Function::Kernel) && unique(true, key) != unit.routines[id]) {
        routines[unit.routines[id]].onDevice = unique(true, key);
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
    for (const ir::Instruction &instruction : routine.instructions()) {
      const Op op = instruction.op;
      if (op == Op::Variable) {
        const ir::Storage storage = routine.unit->module.variables[instruction.id].storage;
        routine.usesCuda |= storage == ir::Storage::Device || storage == ir::Storage::Managed;
        overlapsWork |= storage == ir::Storage::Managed;
      }
      routine.usesCuda |= op == Op::Launch;
      if (instruction.id == 0 ||
          (op != Op::Call && op != Op::Launch && op != Op::Function && op != Op::Clone))
        continue;
      Routine &callee = routines[routine.unit->routines[instruction.id]];
      callee.calledIndirectly |= op == Op::Function;
      callee.callSites += op == Op::Call || op == Op::Launch;
      registersMemory |= callee.api && callee.api->effect == Effect::Register;
      overlapsWork |= callee.api &&
                      (callee.api->space == Space::Pinned || callee.api->space == Space::Managed ||
                       callee.api->space == Space::Handle || registersMemory);
      capturesGraphs |= callee.name().find("StreamBeginCapture") != std::string_view::npos;
      setsAttributes |= callee.name().find("SetAttribute") != std::string_view::npos;
      routine.callees.push_back(routine.unit->routines[instruction.id]);
    }
    llvm::sort(routine.callees);
    routine.callees.erase(llvm::unique(routine.callees), routine.callees.end());
    for (const RoutineId callee : routine.callees)
      callers[callee].push_back(id);
    if (routine.usesCuda)
      pending.push_back(id);
  }
  while (!pending.empty()) {
    const RoutineId callee = pending.back();
    pending.pop_back();
    for (const RoutineId caller : callers[callee])
      if (!std::exchange(routines[caller].usesCuda, true))
        pending.push_back(caller);
  }
}

/// A cast has no instruction. It shows as a pointer loaded as one type and used as another.
void Program::noteRetyping(const Routine &routine) {
  const Unit &unit = *routine.unit;
  const std::span<const ir::Instruction> all = routine.instructions();
  const auto typeOf = [&](ir::Id id) -> const Type & { return types[unit.types[id]]; };
  const auto usedAs = [&](ir::Value pointer, const Type &element) {
    while (all[pointer].op == Op::Offset)
      pointer = all[pointer].a;
    if (all[pointer].op != Op::Load || typeOf(all[pointer].id).kind != ir::TypeKind::Pointer)
      return;
    if (const Type &declared = types[typeOf(all[pointer].id).element]; &declared != &element)
      retypings.insert(
          {unit.text(unit.module.sites[routine.function->site].file), declared.name, element.name});
  };
  const auto passedAs = [&](ir::Value pointer, const Type &type) {
    if (type.kind == ir::TypeKind::Pointer)
      usedAs(pointer, types[type.element]);
  };
  for (const ir::Instruction &instruction : all) {
    if (instruction.op == Op::Load || instruction.op == Op::Store)
      usedAs(instruction.a, typeOf(instruction.id));
    if (instruction.op == Op::Store)
      passedAs(instruction.b, typeOf(instruction.id));
    if (instruction.op == Op::Call || instruction.op == Op::Launch)
      for (const ir::Argument &argument : unit.module.argumentsOf(instruction))
        passedAs(argument.value, typeOf(argument.type));
  }
}

bool Program::retypes(SiteId site, std::string_view from, std::string_view to) const {
  if (site == kNoSite)
    return false;
  const auto [unit, place] = find(site);
  return retypings.contains({unit->text(place->file), from, to});
}

std::vector<RoutineId> Program::bottomUp() const {
  // A method that only touches what its class allocated is a root too.
  std::vector<bool> cudaField(fields.size());
  const auto fieldOf = [&](const Routine &routine, const ir::Instruction &address) -> FieldId {
    if (address.op == Op::Variable)
      return globals[routine.unit->globals[address.id]].field;
    return address.op == Op::Field ? routine.unit->fields[address.id] : 0;
  };
  // Those are the members that code with CUDA in it stores to, or passes on to more such code.
  for (const Routine &routine : llvm::drop_begin(routines)) {
    const std::span<const ir::Instruction> all = routine.instructions();
    const auto mark = [&](ir::Value value) {
      const FieldId field = fieldOf(routine, all[all[value].op == Op::Load ? all[value].a : value]);
      cudaField[field] = field != 0;
    };
    for (const ir::Instruction &instruction : routine.usesCuda ? all : all.first(0))
      if (instruction.op == Op::Store && all[instruction.a].op != Op::Load)
        mark(instruction.a);
      else if (instruction.op == Op::Launch ||
               (instruction.op == Op::Call &&
                routines[routine.unit->routines[instruction.id]].usesCuda))
        for (const ir::Argument &argument : routine.unit->module.argumentsOf(instruction))
          mark(argument.value);
  }

  std::vector<RoutineId> order;
  std::vector<bool> seen(routines.size());
  std::vector<std::pair<RoutineId, size_t>> stack;
  for (RoutineId root = 1; root < routines.size(); ++root) {
    // Device code is judged at its launches.
    if (!routines[root].is(ir::Function::Host))
      continue;
    const bool wanted =
        routines[root].usesCuda ||
        llvm::any_of(routines[root].instructions(), [&](const ir::Instruction &instruction) {
          return cudaField[fieldOf(routines[root], instruction)];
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

std::pair<const Unit *, const ir::Site *> Program::find(SiteId site) const {
  const Unit &unit = *std::prev(std::ranges::upper_bound(units, site, {}, &Unit::firstSite));
  return {&unit, &unit.module.sites[site - unit.firstSite]};
}

Location Program::locate(SiteId site) const {
  const auto [unit, found] = find(site);
  return {std::string(unit->text(found->file)), found->line, found->column, found->length};
}

std::string_view Program::spelling(SiteId site) const {
  const auto [unit, found] = find(site);
  return unit->text(found->text);
}

} // namespace cuvet::analysis
