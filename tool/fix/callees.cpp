#include "tool/fix/callees.h"

#include "tool/ir/pack.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::fix {
namespace {

bool isNamed(const ir::Module &module, const ir::Function &function, llvm::StringRef name) {
  llvm::StringRef full = module.strings[function.name];
  return full.consume_back(name) && (full.empty() || full.ends_with("::"));
}

} // namespace

bool Callees::callsLibrary(llvm::StringRef name) const {
  return llvm::any_of(modules, [&](const ir::Module *module) {
    return llvm::any_of(module->functions, [&](const ir::Function &function) {
      return function.is(ir::Function::Library) && isNamed(*module, function, name);
    });
  });
}

bool Callees::takesPointersByValue(llvm::StringRef name) {
  const auto [entry, added] = byValue.try_emplace(name, false);
  if (!added)
    return entry->second;
  for (const ir::Module &module : llvm::make_pointee_range(modules))
    for (const ir::Function &function : module.functions) {
      if (!isNamed(module, function, name))
        continue;
      entry->second = llvm::none_of(module.parametersOf(function), [&](const ir::Parameter &one) {
        // A class may have a constructor that takes the pointer by reference.
        const ir::Type &referred = module.types[module.types[one.type].element];
        return (one.flags & ir::Parameter::ByValueRecord) ||
               ((one.flags & ir::Parameter::Reference) &&
                (referred.isAddress() || referred.kind == ir::TypeKind::Record));
      });
      if (!entry->second)
        return false;
    }
  return entry->second;
}

bool Callees::runsDestructor(const Location &place) const {
  for (const ir::Module &head : llvm::make_pointee_range(modules)) {
    if (!llvm::is_contained(head.strings, place.file))
      continue;
    std::optional<ir::Module> module = ir::unpack(head.packed);
    if (!module || !ir::loadBodies(*module))
      return true;
    for (const ir::Instruction &call : module->instructions)
      if (const ir::Site &site = module->sites[call.site];
          call.op == ir::Op::Call && site.line == place.line && site.column == place.column &&
          module->strings[site.file] == place.file &&
          (call.id == 0 || module->functions[call.id].is(ir::Function::Destructor)))
        return true;
  }
  return false;
}

} // namespace cuvet::fix
