#include "tool/fix/outline.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace cuvet::fix {
namespace {

Location locate(const ir::Module &module, ir::Id id) {
  const ir::Site &site = module.sites[id];
  return {module.strings[site.file], site.line, site.column, site.length};
}

void addDeclarators(Parameter &parameter, const ir::Module &module, const ir::Parameter &from) {
  for (const ir::Id site :
       std::span(module.declarators).subspan(from.declarators.begin, from.declarators.size))
    parameter.declarators.insert(locate(module, site));
}

} // namespace

Outline::Outline(std::span<const ir::Module *const> modules) {
  // Another file may declare a function for itself, so they are joined by key.
  llvm::StringMap<std::map<size_t, Parameter *>> byKey;
  for (const ir::Module &module : llvm::make_pointee_range(modules))
    for (const ir::Function &function : module.functions) {
      if (function.is(ir::Function::Library) || function.site == 0)
        continue;
      files.insert(module.strings[module.sites[function.site].file]);
      damaged += function.is(ir::Function::Damaged);
      for (const auto [index, from] : llvm::enumerate(module.parametersOf(function))) {
        if (from.site == 0 || from.declarators.size == 0)
          continue;
        const std::string &name = module.strings[function.name];
        Parameter &parameter = parameters[locate(module, from.site)];
        parameter.function = name.substr(name.rfind(':') + 1);
        parameter.name = module.strings[from.name];
        parameter.external = function.is(ir::Function::External);
        parameter.pointsToPointer = module.types[module.types[from.type].element].isAddress();
        addDeclarators(parameter, module, from);
        if (function.key != 0)
          byKey[module.strings[function.key]][index] = &parameter;
      }
    }
  for (const ir::Module &module : llvm::make_pointee_range(modules))
    for (const ir::Function &function : module.functions)
      if (const auto defined = byKey.find(module.strings[function.key]);
          defined != byKey.end() && function.blocks.size == 0)
        for (const auto &[index, parameter] : defined->second)
          if (index < function.parameters.size)
            addDeclarators(*parameter, module, module.parametersOf(function)[index]);
  for (const auto &[place, parameter] : parameters)
    for (const Location &declarator : parameter.declarators)
      files.insert(declarator.file);
}

} // namespace cuvet::fix
