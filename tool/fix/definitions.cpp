#include "tool/fix/definitions.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::fix {
namespace {

/// Whether a name is called there, with no qualifier but `std::` or `::`.
bool isPlainCall(const Tokens &tokens, size_t name) {
  const size_t before = tokens.wholeCall(name).begin - 1;
  return tokens[name + 1] == "(" && !tokens.is(before, {".", "->", "::"}) && !tokens.endsType(before);
}

} // namespace

const std::vector<const Code *> &Definitions::seenFrom(const std::string &file) {
  const auto [entry, added] = seen.try_emplace(file);
  if (!added)
    return entry->second;
  std::set<std::string> files{file};
  for (const std::set<std::string> &unit : outline.units)
    if (unit.contains(file))
      files.insert(unit.begin(), unit.end());
  for (const std::string &other : files)
    if (const Code *code = codes.find(other))
      entry->second.push_back(code);
  return entry->second;
}

const Definitions::Macros &Definitions::macrosOf(const Code &code) {
  const auto [entry, added] = macros.try_emplace(&code);
  if (!added)
    return entry->second;
  for (const std::string &directive : code.directives()) {
    const Tokens &tokens = directives.emplace_back(directive);
    const size_t name = tokens.find(tokens.all(), {"#"}) + 2;
    if (tokens[name - 1] != "define" || !isIdentifier(tokens[name]))
      continue;
    Definition macro{.tokens = &tokens, .body = {name + 1, tokens.all().end}, .isMacro = true};
    if (tokens.partnerOf(name + 1) != Tokens::kNone && *tokens[name].end() == '(') {
      macro.parameters = tokens.inside(name + 1);
      macro.body.begin = macro.parameters.end + 1;
    }
    entry->second[tokens[name]].push_back(macro);
  }
  return entry->second;
}

std::vector<Definition> Definitions::findMacros(const std::string &file,
                                                       llvm::StringRef name) {
  std::vector<Definition> found;
  for (const Code *code : seenFrom(file))
    llvm::append_range(found, macrosOf(*code).lookup(name));
  return found;
}

std::vector<Definition> Definitions::findFunctions(const std::string &file,
                                                          llvm::StringRef name) {
  std::vector<Definition> found;
  if (llvm::is_contained({"if", "for", "while", "switch", "catch", "constexpr"}, name))
    return found;
  for (const Code *code : seenFrom(file))
    for (const size_t at : code->usesOf(name)) {
      const Tokens &tokens = code->tokens();
      const Range parameters = tokens.inside(at + 1);
      const size_t brace = parameters.end + (tokens[parameters.end + 1] == "noexcept" ? 2 : 1);
      if (tokens[at + 1] == "(" && parameters.size() != 0 && tokens[brace] == "{")
        found.push_back({.tokens = &tokens,
                         .parameters = parameters,
                         .body = tokens.inside(brace),
                         .conditional = code->hasDirective({brace, tokens.inside(brace).end})});
    }
  return found;
}

std::optional<llvm::StringSet<>> Definitions::expandedNames(const Code &code, Range range) {
  llvm::StringSet<> names;
  llvm::StringSet<> visited;
  for (std::vector<Definition> work{{.tokens = &code.tokens(), .body = range}}; !work.empty();) {
    const Definition next = work.back();
    work.pop_back();
    for (size_t at = next.body.begin; at < next.body.end; ++at) {
      const llvm::StringRef name = (*next.tokens)[at];
      if (name == "##")
        return std::nullopt;
      if (!isIdentifier(name) || next.tokens->has(next.parameters, {name}))
        continue;
      if (next.isMacro)
        names.insert(name);
      if (visited.insert(name).second)
        llvm::append_range(work, findMacros(code.path(), name));
    }
  }
  return names;
}

bool Definitions::mayRedefine(const std::string &file, llvm::StringRef name) {
  const auto [entry, added] = redefined.try_emplace({file, name.str()});
  if (added)
    entry->second = !findMacros(file, name).empty() ||
                    llvm::any_of(seenFrom(file), [&](const Code *code) {
                      return llvm::any_of(code->usesOf(name), [&](size_t use) {
                        return !isPlainCall(code->tokens(), use);
                      });
                    });
  return entry->second;
}

} // namespace cuvet::fix
