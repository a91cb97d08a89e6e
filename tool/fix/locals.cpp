#include "tool/fix/locals.h"

#include "checks/api.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace cuvet::fix {
namespace {

/// Whether `range` has only built-in arithmetic types and stars.
bool isArithmetic(const Tokens &tokens, Range range) {
  for (size_t at = range.begin; at < range.end; ++at)
    if (!tokens.is(at, {"const", "signed", "unsigned", "bool", "char", "short", "int", "long",
                        "float", "double", "*"}))
      return false;
  return range.size() != 0;
}

/// Whether `range` has a `<<<`, and ends in `>>>`.
bool endsLaunchSettings(const Tokens &tokens, Range range) {
  const auto thrice = [&](size_t at, llvm::StringRef angle) {
    return tokens[at] == angle && tokens[at + 1] == angle && tokens[at + 2] == angle;
  };
  return thrice(range.end - 3, ">") && llvm::any_of(llvm::seq(range.begin, range.end),
                                                    [&](size_t at) { return thrice(at, "<"); });
}

/// Whether `range` could be a type that is no reference, with its specifiers.
bool isType(const Tokens &tokens, Range range) {
  int angles = 0;
  for (size_t at = range.begin; at < range.end; ++at) {
    angles += (tokens[at] == "<") - (tokens[at] == ">");
    if (angles < 0 || (!isIdentifier(tokens[at]) && !tokens.is(at, {"::", "<", ">", "*"})))
      return false;
  }
  return angles == 0 && range.size() != 0 && isIdentifier(tokens[range.begin]) &&
         tokens[range.end - 1] != "::" &&
         !tokens.has(range, {"return", "co_return", "co_yield", "co_await", "delete", "else", "do",
                             "goto", "throw", "case", "new", "sizeof", "typedef", "extern",
                             "__shared__", "__device__", "__constant__", "__managed__"});
}

/// Whether a statement of a block, a class or a namespace may declare the token `name`.
bool statementMayDeclare(const Tokens &tokens, size_t start, size_t name) {
  size_t end = name;
  while (end > start && tokens.is(end - 1, {"*", "&", "&&"}))
    --end;
  if (end == start)
    return tokens[start - 1] == "}" && tokens.is(name + 1, {";", ","});
  return !tokens.is(start, {"return", "else", "case"}) &&
         (tokens[end - 1] == "," ||
          (tokens.endsType(end - 1) && !tokens.has({start, end}, {"=", "+=", "-="})));
}

/// Whether a using-declaration brings the name at this token into a block.
bool isImported(const Body &body, size_t name) {
  return body.tokens[name - 1] == "::" && body.tokens.is(name + 1, {";", ","}) &&
         body.tokens.has({body.startOfStatement(name), name}, {"using"});
}

} // namespace

bool Locals::isPlainHostCode() const {
  // Like a directive, a _Pragma can make a variable stand for its copy on the device.
  const auto expanded = definitions.expandedNames(body.code, body.range);
  if (!expanded || expanded->contains("_Pragma") || tokens.has(body.range, {"_Pragma"}))
    return false;
  return body.isPlain() && llvm::none_of(body.heads(), [&](Range head) {
           const auto hidden = definitions.expandedNames(body.code, head);
           return !hidden || tokens.has(head, {"__device__", "__global__"}) ||
                  hidden->contains("__device__") || hidden->contains("__global__");
         });
}

std::vector<size_t> Locals::mentionsOf(llvm::StringRef name) const {
  std::vector<size_t> mentions;
  for (size_t at = body.head.begin; at < body.range.end; ++at)
    if (tokens[at] == name && (!tokens.is(at - 1, {".", "->", "::"}) || isImported(body, at)))
      mentions.push_back(at);
  return mentions;
}

std::optional<Locals::Declaration> Locals::declarationAt(size_t name) const {
  const bool isParameter = body.head.contains(name);
  if (tokens[tokens.parentOf(name)] != (isParameter ? "(" : "{"))
    return std::nullopt;
  // In a constructor's initializer, `rows * width` is a product.
  if (isParameter && tokens.has({tokens.find(body.head, {"("}), name}, {":"}))
    return std::nullopt;
  const std::vector<Range> parts = tokens.split({body.startOfStatement(name), name + 1}, ",");
  Range type{parts.back().begin, name};
  if (parts.size() > 1 && !isParameter) {
    for (size_t at = type.begin; at < type.end; ++at)
      if (!tokens.is(at, {"*", "const"}))
        return std::nullopt;
    type = {parts[0].begin,
            std::max(tokens.find(parts[0], {"=", "[", "(", "{"}) - 1, parts[0].begin)};
  }
  return isType(tokens, type) ? std::optional(Declaration{name, type, isParameter}) : std::nullopt;
}

bool Locals::mayDeclare(size_t mention) const {
  if (isImported(body, mention))
    return true;
  size_t before = mention - 1;
  while (tokens.is(before, {"*", "&", "&&"}))
    --before;
  if (const size_t open = tokens.parentOf(mention);
      tokens[open] == "[" && tokens.is(open - 1, {"auto", "const", "&", "&&"}))
    return true;
  if (tokens[before] == "(" && tokens[mention + 1] == ")")
    return tokens.is(mention + 2, {"[", "=", ":"});
  if (tokens.is(before, {",", ")", "]"}))
    return tokens.is(mention + 1, {"=", ":", "{", "("}) ||
           (tokens[before] == "," && tokens.is(mention + 1, {";", "["}) &&
            tokens[tokens.parentOf(mention)] == "{");
  // `scale * host[i]` is a product, and a statement that starts so is found as a declaration.
  return declarationAt(mention) || (tokens.endsType(before) && tokens[mention + 1] != "[" &&
                                    !tokens.is(before, {"sizeof", "delete"}));
}

std::optional<Locals::Declaration> Locals::declarationOf(size_t variable) const {
  const std::vector<size_t> mentions = mentionsOf(tokens[variable]);
  if (!isIdentifier(tokens[variable]) || mentions.empty() || !isPlainHostCode() ||
      !definitions.findMacros(body.code.path(), tokens[variable]).empty())
    return std::nullopt;
  // A macro may declare or change it out of sight.
  if (const auto hidden = definitions.expandedNames(body.code, body.range);
      !hidden || hidden->contains(tokens[variable]))
    return std::nullopt;
  const std::optional<Declaration> first = declarationAt(mentions.front());
  if (!first || !(first->isParameter || body.dominates(first->name, variable)))
    return std::nullopt;
  // Its specifiers may be in a macro, and another variable of that name may hide it.
  if (const auto specifiers = definitions.expandedNames(body.code, first->type);
      !specifiers || !specifiers->empty() ||
      llvm::any_of(llvm::drop_begin(mentions), [&](size_t other) { return mayDeclare(other); }))
    return std::nullopt;
  return first;
}

bool Locals::hasFixedType(size_t variable) const {
  const std::optional<Declaration> declaration = declarationOf(variable);
  return declaration &&
         llvm::all_of(llvm::seq(declaration->type.begin, declaration->type.end), [&](size_t at) {
           return !isIdentifier(tokens[at]) || isArithmetic(tokens, {at, at + 1}) ||
                  tokens.is(at, {"void", "size_t"}) ||
                  (tokens[at] != "auto" &&
                   !definitions.mayStandForType(body.code.path(), tokens[at]));
         });
}

bool Locals::isSymbol(llvm::StringRef name) const {
  const std::string &file = body.code.path();
  const auto hidden = definitions.expandedNames(body.code, body.range);
  if (!hidden || hidden->contains(name) || !definitions.findMacros(file, name).empty() ||
      llvm::any_of(body.heads(), [&](Range head) { return tokens.has(head, {name}); }) ||
      llvm::any_of(mentionsOf(name), [&](size_t mention) { return mayDeclare(mention); }))
    return false;
  const bool headersVary = llvm::any_of(definitions.seenFrom(file), [](const Code *code) {
    return llvm::any_of(code->optionalIncludes(),
                        [](const auto &line) { return llvm::is_contained(line.second, '"'); });
  });
  bool declared = false;
  for (const Code *code : definitions.seenFrom(file))
    for (const size_t use : code->usesOf(name)) {
      const Tokens &words = code->tokens();
      const size_t start = Body(*code, use).startOfStatement(use);
      if (words.is(words.parentOf(use), {"(", "["}))
        continue;
      const bool onDevice = words.has({start, use}, {"__device__", "__constant__", "__managed__"});
      // A function is no symbol, whatever its specifiers.
      if (onDevice ? words[use + 1] == "(" : statementMayDeclare(words, start, use))
        return false;
      // A symbol that was only named in a string need not have a definition to link to.
      if (onDevice && !words.has({start, use}, {"extern"}) &&
          !words.has(words.split({start, use}, ",").back(), {"="}))
        declared |= code == &body.code
                        ? !code->isOptional(words.offsetOf(use), tokens.offsetOf(body.range.begin))
                        : !code->isOptional(words.offsetOf(use)) && !headersVary;
    }
  return declared;
}

bool Locals::isScalar(const Declaration &declaration) const {
  const size_t last = declaration.name - 1;
  return tokens[last - tokens.is(last, {"const", "__restrict__"})] == "*" ||
         tokens[last] == "auto" || isArithmetic(tokens, declaration.type);
}

bool Locals::isLibraryCall(size_t name) const {
  return !definitions.mayRedefine(body.code.path(), tokens[name]);
}

bool Locals::isOnlyRead(size_t mention) const {
  const size_t before = mention - 1;
  const size_t after = mention + 1;
  if (tokens.is(after, {"[", "->"}))
    return true;
  if (tokens.is(after, {"++", "--"}) || tokens.is(before, {"&", "++", "--"}))
    return false;
  if (tokens[before] == "*")
    return true;
  if (tokens.is(after, {"=", "+=", "-="}))
    return false;
  // A lambda may return a reference.
  if (tokens[before] == "return")
    return Body(body.code, mention).range == body.range;
  if (tokens.is(after, {"+", "-", "==", "!=", "&&", "||", "?"}) ||
      tokens.is(before, {"+", "-", "==", "!=", "&&", "||", "!", "]", "delete", "sizeof"}))
    return true;
  // What is left could be bound to a reference.
  if (tokens[before] == "=")
    return tokens[before - 2] == "*" && declarationAt(before - 1);
  if (tokens[before] == ")")
    return tokens[before - 1] == "*";
  const size_t open = tokens.parentOf(mention);
  if (tokens[open] != "(" || !tokens.is(before, {"(", ","}))
    return false;
  const bool launch = endsLaunchSettings(tokens, {body.startOfStatement(open), open});
  size_t angle = open - 1;
  while (tokens.is(angle, {">", "*", "::"}) || (angle != open - 1 && isIdentifier(tokens[angle])))
    --angle;
  const bool pointerCast = tokens[angle] == "<" && tokens[open - 2] == "*" &&
                           tokens.is(angle - 1, {"static_cast", "reinterpret_cast"});
  return launch || pointerCast || tokens.is(open - 1, {"if", "while", "sizeof"}) ||
         (findApi(tokens[open - 1])
              ? isLibraryCall(open - 1)
              : !tokens.endsType(open - 2) &&
                    definitions.namesOnlyFunctions(body.code.path(), tokens[open - 1]) &&
                    callees.takesPointersByValue(tokens[open - 1]));
}

/// Empty unless `=` follows.
Range Locals::valueAssignedAt(size_t mention) const {
  if (tokens[mention + 1] == "{")
    return tokens.withoutCasts(tokens.inside(mention + 1));
  if (tokens[mention + 1] != "=")
    return {};
  size_t end = mention + 2;
  while (end < body.range.end &&
         tokens.parentOf(end) != tokens.parentOf(tokens.parentOf(mention)) &&
         !(tokens.is(end, {";", ","}) && tokens.parentOf(end) == tokens.parentOf(mention)))
    ++end;
  return tokens.withoutCasts({mention + 2, end});
}

Space Locals::allocationAt(size_t mention) const {
  if (tokens[mention - 1] == "&") {
    const size_t name = tokens.calleeAround(mention);
    const Api *api = findApi(tokens[name]);
    // A pool may be of host memory, and where the allocation can fail any release of null works.
    if (!api || api->effect != Effect::Allocate || api->has(Role::Stream) ||
        (api->family != Family::Device && api->family != Family::Pinned) ||
        !checkers.failureExits(body, name))
      return Space::Unknown;
    const Range out = tokens.withoutCasts(tokens.split(tokens.inside(name + 1), ",").front());
    return out.size() == 2 && out.end == mention + 1 ? api->space : Space::Unknown;
  }
  const Range value = valueAssignedAt(mention);
  if (value.size() < 2)
    return Space::Unknown;
  // Not `new`, which any file of the program may replace.
  const size_t name = value.begin + (tokens[value.begin] == "std" ? 2 : 0);
  return tokens.is(name, {"malloc", "calloc", "aligned_alloc"}) &&
                 tokens.partnerOf(name + 1) == value.end - 1 && isLibraryCall(name)
             ? Space::Heap
             : Space::Unknown;
}

Space Locals::allocationOf(size_t variable) const {
  const std::optional<Declaration> declaration = declarationOf(variable);
  if (!declaration || declaration->isParameter || !isScalar(*declaration) ||
      tokens.has(declaration->type, {"static", "thread_local"}))
    return Space::Unknown;
  Space space = Space::Unknown;
  size_t allocation = 0;
  for (const size_t mention : mentionsOf(tokens[variable])) {
    const bool declares = mention == declaration->name;
    if (declares ? tokens.is(mention + 1, {";", ","}) : isOnlyRead(mention))
      continue;
    if (const Range value = valueAssignedAt(mention);
        (declares && tokens[mention + 1] == "{" && value.size() == 0) ||
        (value.size() == 1 && tokens.is(value.begin, {"nullptr", "NULL", "0"}) &&
         (space == Space::Unknown ? Body(body.code, mention).range == body.range
                                  : body.onlyFollows(variable, mention, allocation))))
      continue;
    if (space != Space::Unknown || !body.dominates(mention, variable) ||
        (space = allocationAt(mention)) == Space::Unknown)
      return Space::Unknown;
    allocation = mention;
  }
  return space;
}

Space Locals::spaceOf(Range operand) const {
  operand = tokens.withoutCasts(operand);
  const bool address = tokens[operand.begin] == "&";
  const size_t name = operand.begin + address;
  const Range rest{name + 1, operand.end};
  const std::optional<Declaration> declaration =
      operand.contains(name) ? declarationOf(name) : std::nullopt;
  if (!declaration)
    return Space::Unknown;
  // In another instantiation, `auto` may be a class with its own `&`.
  if (address && rest.size() == 0)
    return isScalar(*declaration) && tokens[declaration->name - 1] != "auto" ? Space::Stack
                                                                             : Space::Unknown;
  const Range type = declaration->type;
  // The type has no comma, and so its allocator calls `new`.
  if (const size_t space = type.begin + (tokens[type.begin] == "const");
      !address && rest.size() == 4 && tokens[name + 1] == "." && tokens[name + 2] == "data")
    return tokens[space] == "std" && tokens[space + 2] == "vector" && tokens[type.end - 1] == ">" &&
                   !definitions.programDefinesNew()
               ? Space::Heap
               : Space::Unknown;
  const bool inside =
      address ? tokens[name + 1] == "[" && tokens.partnerOf(name + 1) == rest.end - 1
              : rest.size() == 0 || (tokens[name + 1] == "+" && !tokens.has(rest, {"?"}));
  if (!inside)
    return Space::Unknown;
  return tokens[declaration->name + 1] == "[" && !declaration->isParameter ? Space::Stack
                                                                           : allocationOf(name);
}

} // namespace cuvet::fix
