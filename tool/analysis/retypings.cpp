#include "tool/analysis/retypings.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {

using ir::Op;

/// A cast has no instruction. It shows as a pointer loaded as one type and used as another.
void Retypings::note(const Routine &routine, Pairs &pairs) const {
  const Unit &unit = *routine.unit;
  const std::span<const ir::Instruction> all = routine.instructions();
  const auto typeOf = [&](ir::Id id) -> const Type & { return program.types[unit.types[id]]; };
  const auto usedAs = [&](ir::Value pointer, const Type &element) {
    while (all[pointer].op == Op::Offset)
      pointer = all[pointer].a;
    if (all[pointer].op != Op::Load || typeOf(all[pointer].id).kind != ir::TypeKind::Pointer)
      return;
    if (const Type &declared = program.types[typeOf(all[pointer].id).element];
        &declared != &element)
      pairs.emplace(declared.name, element.name);
  };
  const auto passedAs = [&](ir::Value pointer, const Type &type) {
    if (type.kind == ir::TypeKind::Pointer)
      usedAs(pointer, program.types[type.element]);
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

bool Retypings::has(SiteId site, std::string_view from, std::string_view to) {
  if (site == kNoSite)
    return false;
  const auto [entry, added] = byFile.try_emplace(program.sites[site].file);
  if (added)
    for (const Routine &routine : llvm::drop_begin(program.routines))
      if (routine.hasBody() && !routine.is(ir::Function::Library) && routine.file() == entry->first)
        note(routine, entry->second);
  return entry->second.contains({from, to});
}

} // namespace cuvet::analysis
