#include "tool/frontend/reach.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace cuvet::frontend {

void Reach::add(llvm::StringRef qualifiedName) {
  if (qualifiedName.empty() || qualifiedName == "main" || !added.insert(qualifiedName).second)
    return;
  Name name;
  for (const llvm::StringRef part : llvm::split(qualifiedName.split("operator ").first, "::"))
    if (!part.empty())
      name.push_back(project::firstWordOf(part));
  if (name.empty())
    name.push_back(project::firstWordOf("operator"));
  const project::Word last = name.pop_back_val();
  scopes[last].push_back(std::move(name));
  hits.clear();
}

std::vector<std::string> sharedNames(const ir::Module &module) {
  std::set<std::string> names;
  // Sharing `stderr` with a file does not link the two.
  const auto isInUserFile = [&](const ir::Variable &variable) {
    const std::string &file = module.strings[module.sites[variable.site].file];
    return !file.starts_with("/usr/include/");
  };
  for (const ir::Function &function : module.functions)
    if (function.is(ir::Function::External) && !function.is(ir::Function::Library))
      names.insert(module.strings[function.name]);
  for (const ir::Variable &variable : module.variables)
    if (variable.external && (variable.defined || isInUserFile(variable)))
      names.insert(module.strings[variable.name]);
  return {names.begin(), names.end()};
}

llvm::ArrayRef<project::Word> Reach::hitsIn(const std::string &file) {
  const auto [entry, isNew] = hits.try_emplace(file);
  if (isNew)
    llvm::copy_if(tree.wordsOf(file), std::back_inserter(entry->second),
                  [&](project::Word word) { return scopes.contains(word); });
  return entry->second;
}

bool Reach::includes(const project::Unit &unit) {
  if (unit.language == project::Language::Cuda)
    return true;
  const auto [entry, isNew] = surveys.try_emplace(unit.file);
  if (isNew)
    entry->second = tree.survey(unit);
  const project::Survey &survey = entry->second;
  const auto files = llvm::concat<const std::string>(llvm::ArrayRef(unit.file), survey.included);
  const auto isWritten = [&](project::Word word) {
    return llvm::any_of(files, [&](const std::string &file) {
      return std::ranges::binary_search(tree.wordsOf(file), word);
    });
  };
  const auto isNamed = [&](project::Word last) {
    return llvm::any_of(scopes[last],
                        [&](const Name &name) { return llvm::all_of(name, isWritten); });
  };
  return survey.usesCuda || survey.hasUnknownInclude ||
         llvm::any_of(files, [&](const std::string &file) {
           return buffers.contains(file) || llvm::any_of(hitsIn(file), isNamed);
         });
}

} // namespace cuvet::frontend
