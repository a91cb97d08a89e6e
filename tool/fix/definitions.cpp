#include "tool/fix/definitions.h"

#include "tool/fix/body.h"
#include "tool/project/scan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace cuvet::fix {
namespace {

/// Whether a name is called there, with no qualifier but `std::` or `::`.
bool isPlainCall(const Tokens &tokens, size_t name) {
  const size_t before = tokens.wholeCall(name).begin - 1;
  return tokens[name + 1] == "(" && !tokens.is(before, {".", "->", "::"}) &&
         !tokens.endsType(before);
}

/// The function, with parameters, that is defined at the token `name`.
std::optional<Definition> functionAt(const Code &code, size_t name) {
  const Tokens &tokens = code.tokens();
  const Range parameters = tokens.inside(name + 1);
  size_t brace = parameters.end + 1;
  if (tokens.is(brace, {"noexcept", "throw"}))
    brace = tokens[brace + 1] == "(" ? tokens.inside(brace + 1).end + 1 : brace + 1;
  if (tokens[name + 1] != "(" || parameters.size() == 0 || tokens[brace] != "{")
    return std::nullopt;
  return Definition{.tokens = &tokens,
                    .head = {Body(code, brace + 1).startOfStatement(name), name},
                    .parameters = parameters,
                    .body = tokens.inside(brace),
                    .conditional = code.hasDirective({brace, tokens.inside(brace).end})};
}

/// Whether an #if or #undef names it.
bool isTested(const Code &code, llvm::StringRef name) {
  return llvm::any_of(code.directives(), [&](llvm::StringRef directive) {
    if (!directive.contains(name))
      return false;
    const Tokens tokens(directive);
    return (tokens[1].contains("if") || tokens[1] == "undef") && tokens.has(tokens.all(), {name});
  });
}

/// Whether a parameter has a `&`, or a type whose name could hide one.
bool mayTakeReference(const Tokens &tokens, Range parameters) {
  return llvm::any_of(tokens.split(parameters, ","), [&](Range one) {
    return tokens.has(one, {"&", "&&"}) ||
           !tokens.has(one, {"*", "bool", "char", "int", "long", "unsigned", "float", "double",
                             "size_t", "cudaStream_t"});
  });
}

/// Whether an #if chooses between a #define of it and a header.
bool hasMacroOrHeader(const Code &code, llvm::StringRef name) {
  return llvm::any_of(llvm::enumerate(code.directives()), [&](const auto &directive) {
    if (!llvm::StringRef(directive.value()).contains(name))
      return false;
    const Tokens tokens(directive.value());
    return tokens[1] == "define" && tokens[2] == name &&
           code.hasIncludeInstead(code.offsetOfDirective(directive.index()));
  });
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

std::vector<Definition> Definitions::findMacros(const std::string &file, llvm::StringRef name) {
  std::vector<Definition> found;
  for (const Code *code : seenFrom(file))
    llvm::append_range(found, macrosOf(*code).lookup(name));
  return found;
}

std::vector<Definition> Definitions::findFunctions(const std::string &file, llvm::StringRef name) {
  std::vector<Definition> found;
  if (llvm::is_contained({"if", "for", "while", "switch", "catch", "constexpr"}, name))
    return found;
  for (const Code *code : seenFrom(file))
    for (const size_t at : code->usesOf(name))
      if (const std::optional<Definition> function = functionAt(*code, at))
        found.push_back(*function);
  return found;
}

bool Definitions::anyMacroUses(const std::string &file, llvm::StringRef name,
                               llvm::function_ref<bool(const Definition &, size_t)> test) {
  for (const Code *code : seenFrom(file))
    for (const auto &entry : macrosOf(*code))
      for (const Definition &macro : entry.second)
        for (size_t at = macro.body.begin; at < macro.body.end; ++at)
          if ((*macro.tokens)[at] == name && !macro.tokens->has(macro.parameters, {name}) &&
              test(macro, at))
            return true;
  return false;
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

/// Whether an #if kept one of the user's headers out of the parse. It might define anything.
bool Definitions::missesHeader(const std::string &file) {
  const auto [entry, added] = headerMissed.try_emplace(file);
  if (!added)
    return entry->second;
  const auto isMissed = [&](const project::Include &include) {
    const auto isIt = [&](llvm::StringRef path) {
      return llvm::sys::path::filename(path) == llvm::sys::path::filename(include.name);
    };
    return llvm::none_of(seenFrom(file), [&](const Code *code) { return isIt(code->path()); }) &&
           (!include.angled || llvm::any_of(outline.files, isIt));
  };
  return entry->second = llvm::any_of(seenFrom(file), [&](const Code *code) {
           return llvm::any_of(code->optionalIncludes(), [&](const auto &line) {
             const project::Scan scan = project::scanText(line.second + '\n');
             // Any header that stands in for CUDA's, or for the user's, counts as the user's.
             const bool matters = scan.usesCuda || llvm::StringRef(line.second).contains('"');
             return scan.hasUnknownInclude || llvm::any_of(scan.includes, isMissed) ||
                    (matters && code->hasIncludeInstead(line.first));
           });
         });
}

bool Definitions::anyFile(llvm::function_ref<bool(const Code &)> test) {
  return llvm::any_of(outline.files, [&](const std::string &file) {
    const Code *code = codes.find(file);
    return code && test(*code);
  });
}

/// Whether any file of the program has a function that the linker may take for the library's.
bool Definitions::replacesAtLink(llvm::StringRef name) {
  return programMentions({"__wrap_" + name.str()}) || anyFile([&](const Code &code) {
           return llvm::any_of(code.usesOf(name), [&](size_t use) {
             const Tokens &tokens = code.tokens();
             const size_t scope = tokens.parentOf(use);
             const bool global = scope == Tokens::kNone || tokens[scope - 1] == "\"";
             return global && tokens[use - 1] != "::" && functionAt(code, use);
           });
         });
}

bool Definitions::hasOtherMeaning(const std::string &file, llvm::StringRef name,
                                  llvm::ArrayRef<Definition> functions) {
  const auto isNotCall = [](const Definition &macro, size_t at) {
    const Tokens &tokens = *macro.tokens;
    return tokens[at + 1] != "(" || (at != macro.body.begin && tokens.endsType(at - 1));
  };
  return missesHeader(file) || anyMacroUses(file, name, isNotCall) ||
         llvm::any_of(seenFrom(file), [&](const Code *code) {
           const Tokens &tokens = code->tokens();
           const auto isOther = [&](size_t use) {
             return !isPlainCall(tokens, use) &&
                    llvm::none_of(functions, [&](const Definition &one) {
                      return !one.isMacro && one.tokens == &tokens && one.head.end == use &&
                             !tokens.has(one.head, {"virtual", "weak"}) &&
                             !code->hasIncludeInstead(tokens.offsetOf(use));
                    });
           };
           return isTested(*code, name) || hasMacroOrHeader(*code, name) ||
                  llvm::any_of(code->usesOf(name), isOther);
         });
}

bool Definitions::mayRedefine(const std::string &file, llvm::StringRef name) {
  const auto [entry, added] = redefined.try_emplace({file, name.str()});
  if (added)
    entry->second =
        !findMacros(file, name).empty() || hasOtherMeaning(file, name, {}) || replacesAtLink(name);
  return entry->second;
}

bool Definitions::namesOnlyFunctions(const std::string &file, llvm::StringRef name) {
  return findMacros(file, name).empty() && llvm::all_of(seenFrom(file), [&](const Code *code) {
           const Tokens &tokens = code->tokens();
           return llvm::all_of(code->usesOf(name), [&](size_t use) {
             return tokens[use + 1] == "(" &&
                    !(tokens.endsType(use - 1) && code->isOptional(tokens.offsetOf(use)) &&
                      (code->hasIncludeInstead(tokens.offsetOf(use)) ||
                       mayTakeReference(tokens, tokens.inside(use + 1))));
           });
         });
}

bool Definitions::mayStandForType(const std::string &file, llvm::StringRef name) {
  return !findMacros(file, name).empty() || llvm::any_of(seenFrom(file), [&](const Code *code) {
    const Tokens &tokens = code->tokens();
    return llvm::any_of(code->usesOf(name), [&](size_t use) {
      return tokens[use - 1] == "using" || tokens[use + 1] == ";" ||
             (isIdentifier(tokens[use - 1]) && tokens.is(use + 1, {",", ">", "="}));
    });
  });
}

bool Definitions::programCalls(Words names, llvm::function_ref<bool(const Tokens &, Range)> test) {
  const auto calls = [&](const Tokens &tokens, size_t at) {
    return tokens.is(at, names) && tokens[at + 1] == "(" && !tokens.is(at - 1, {".", "->"}) &&
           test(tokens, tokens.inside(at + 1));
  };
  return anyFile([&](const Code &code) {
    for (const llvm::StringRef name : names)
      if (llvm::any_of(code.usesOf(name), [&](size_t at) { return calls(code.tokens(), at); }))
        return true;
    for (const auto &entry : macrosOf(code))
      for (const Definition &macro : entry.second)
        for (size_t at = macro.body.begin; at < macro.body.end; ++at)
          if (calls(*macro.tokens, at))
            return true;
    return false;
  });
}

bool Definitions::programMentions(Words words) {
  return llvm::any_of(words, [&](llvm::StringRef word) {
    const auto [entry, added] = mentioned.try_emplace(word);
    if (added)
      entry->second = anyFile([&](const Code &code) {
        return !code.usesOf(word).empty() ||
               llvm::any_of(code.directives(),
                            [&](llvm::StringRef line) { return line.contains(word); });
      });
    return entry->second;
  });
}

bool Definitions::programDefinesNew() {
  return anyFile([](const Code &code) {
    return llvm::any_of(code.usesOf("operator"),
                        [&](size_t use) { return code.tokens()[use + 1] == "new"; });
  });
}

} // namespace cuvet::fix
