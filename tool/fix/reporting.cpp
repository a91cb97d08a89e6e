#include "tool/fix/reporting.h"

#include "tool/fix/body.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace cuvet::fix {
namespace {

/// Whether the parenthesis at `open` calls something that has no plain name.
bool callsExpression(const Tokens &tokens, size_t open) {
  if (tokens[open - 1] != ">")
    return tokens.is(open - 1, {")", "]", "}"});
  size_t angle = open - 2;
  while (isIdentifier(tokens[angle]))
    --angle;
  return tokens[angle - 1] != "static_cast";
}

/// Whether the token starts a `<<` whose statement does not begin with a standard stream.
bool writesToObject(const Tokens &tokens, Range code, size_t at) {
  if (tokens[at] != "<" || tokens[at + 1] != "<")
    return false;
  size_t first = at;
  for (; at != code.begin && !tokens.is(at - 1, {";", "{", "}"}); --at)
    if (tokens[at] == "<" && tokens[at + 1] == "<")
      first = at;
  return !tokens.is(first - 1, {"cerr", "cout", "clog"});
}

/// Whether it is a word of a type that runs none of the user's code.
bool isPlainTypeWord(const Tokens &tokens, size_t at) {
  return tokens.is(at, {"const", "void", "bool", "char", "short", "int", "long", "signed",
                        "unsigned", "float", "double", "auto", "size_t", "std", "string",
                        "string_view", "FILE", "ostream", "basic_ostream"}) ||
         tokens.is(at, {"cudaError", "cudaError_t", "CUresult", "cublasStatus_t", "cudnnStatus_t",
                        "cufftResult", "cufftResult_t", "curandStatus_t", "cusolverStatus_t",
                        "cusparseStatus_t", "NppStatus", "nvjpegStatus_t", "nvrtcResult",
                        "ncclResult_t"});
}

/// The token that names a parameter, or else the end of its type.
size_t nameOf(const Tokens &tokens, Range parameter) {
  const size_t end = tokens.find(parameter, {"="});
  if (end == parameter.begin || !isIdentifier(tokens[end - 1]) || tokens[end - 2] == "::")
    return end;
  const bool hasType = llvm::any_of(llvm::seq(parameter.begin, end - 1), [&](size_t at) {
    return isIdentifier(tokens[at]) && !tokens.is(at, {"const", "struct", "class"});
  });
  return hasType ? end - 1 : end;
}

bool anyUse(Definitions &definitions, const std::string &file, llvm::StringRef name,
            llvm::function_ref<bool(const Code &, size_t)> test) {
  return llvm::any_of(definitions.seenFrom(file), [&](const Code *code) {
    return llvm::any_of(code->usesOf(name), [&](size_t use) { return test(*code, use); });
  });
}

/// Whether the operator declared at the token `keyword` may be chosen for plain operands. One that
/// needs a class loses to the built-in one.
bool takesPlainValues(Definitions &definitions, const std::string &file, const Code &code,
                      size_t keyword) {
  const Tokens &tokens = code.tokens();
  const Body body(code, keyword);
  if (const size_t scope = tokens.parentOf(keyword);
      tokens[keyword - 1] == "::" ||
      (scope != Tokens::kNone &&
       tokens.has({body.startOfStatement(scope), scope}, {"struct", "class", "union"}) &&
       !tokens.has({body.startOfStatement(keyword), keyword}, {"friend"})))
    return false;
  const Range parameters = tokens.inside(tokens.find({keyword, tokens.all().end}, {"("}));
  return llvm::all_of(tokens.split(parameters, ","), [&](Range parameter) {
    return tokens.has(parameter, {"auto", "decltype"}) ||
           llvm::all_of(llvm::seq(parameter.begin, nameOf(tokens, parameter)), [&](size_t at) {
             return !isIdentifier(tokens[at]) || tokens.is(at, {"enum", "typename"}) ||
                    isPlainTypeWord(tokens, at) || definitions.mayStandForType(file, tokens[at]);
           });
  });
}

/// Whether one of the operators in `range` may be the user's.
bool appliesOverload(Definitions &definitions, const std::string &file, const Tokens &tokens,
                     Range range) {
  const auto isApplied = [&](const Tokens &declaration, size_t keyword) {
    const llvm::StringRef symbol = declaration[keyword + 1];
    // A macro may be given the symbol as an argument.
    return symbol != "(" && (tokens.has(range, {symbol}) ||
                             (isIdentifier(symbol) && symbol != "new" && symbol != "delete"));
  };
  return definitions.anyMacroUses(file, "operator", [&](const Definition &macro, size_t at) {
    return isApplied(*macro.tokens, at);
  }) || anyUse(definitions, file, "operator", [&](const Code &code, size_t use) {
           return isApplied(code.tokens(), use) && takesPlainValues(definitions, file, code, use);
         });
}

} // namespace

/// A template's parameter is plain because every argument is.
bool Reporting::isPlainType(size_t at) const {
  return isPlainTypeWord(tokens, at) ||
         llvm::any_of(llvm::seq(code.head.begin, code.head.end), [&](size_t name) {
           const size_t kind = name - (tokens[name - 1] == "." ? 4 : 1);
           return tokens[name] == tokens[at] && tokens.is(kind, {"class", "typename"}) &&
                  tokens.is(kind - 1, {"<", ","});
         });
}

bool Reporting::isParameter(llvm::StringRef name) const {
  if (code.isMacro)
    return name == "__VA_ARGS__" || tokens.has(code.parameters, {name});
  return llvm::any_of(tokens.split(code.parameters, ","),
                      [&](Range parameter) { return tokens[nameOf(tokens, parameter)] == name; });
}

bool Reporting::declaresPlainValue(size_t name) const {
  size_t type = name - 1;
  while (tokens.is(type, {"*", "const"}))
    --type;
  return code.body.contains(type) && isIdentifier(tokens[name]) && isPlainType(type);
}

bool Reporting::isPlainValue(size_t at) const {
  // A stream throws only if it is told to.
  if (tokens.is(at, {"cerr", "cout", "clog", "endl", "flush", "hex", "dec"}))
    return !definitions.programMentions({"exceptions"}) &&
           !anyUse(definitions, file, tokens[at],
                   [](const Code &other, size_t use) { return other.tokens().endsType(use - 1); });
  return tokens[at - 1] == "case" || isParameter(tokens[at]) ||
         tokens.is(at, {"stderr", "stdout", "true", "false", "nullptr", "NULL", "cudaSuccess",
                        "CUDA_SUCCESS", "__FILE__", "__LINE__", "__func__", "__FUNCTION__",
                        "__PRETTY_FUNCTION__"}) ||
         llvm::any_of(llvm::seq(code.body.begin, at + 1), [&](size_t name) {
           return tokens[name] == tokens[at] && declaresPlainValue(name);
         });
}

bool Reporting::nameOnlyReports(size_t at) const {
  const llvm::StringRef name = tokens[at];
  const bool called = tokens.is(at + 1, {"(", "{"});
  if (isParameter(name))
    return !called;
  std::vector<Definition> inner = definitions.findMacros(file, name);
  if (inner.empty()) {
    if (isPlainType(at) || tokens.is(at, {"if", "else", "do", "while", "switch", "case", "default",
                                          "break", "return", "sizeof", "static_cast"}))
      return true;
    if (!called)
      return isPlainValue(at);
    const bool prints = tokens.is(at, {"printf", "fprintf", "puts", "fputs", "fflush",
                                       "cudaGetErrorString", "cudaGetErrorName", "cuGetErrorString",
                                       "cuGetErrorName", "cudaDeviceReset"});
    if (!prints)
      inner = definitions.findFunctions(file, name);
    if ((!prints && inner.empty()) || definitions.hasOtherMeaning(file, name, inner))
      return false;
  }
  return llvm::all_of(inner, [&](const Definition &definition) {
    const Reporting callee(definitions, file, definition, depth + 1);
    return callee.hasPlainValues() && callee.onlyReports(definition.body);
  });
}

bool Reporting::onlyReports(Range part) const {
  // A jump would skip what follows, unless it only leaves a function that was called.
  const bool mayJump = depth != 0 && !code.isMacro;
  // A fix may remove the checker, and so change every later __COUNTER__.
  if (depth > kDeepest || tokens.has(part, {"throw", "asm", "__COUNTER__"}) ||
      (!mayJump && tokens.has(part, {"return", "co_return", "break", "continue", "goto"})))
    return false;
  return llvm::all_of(llvm::seq(part.begin, part.end), [&](size_t at) {
    // An assignment may turn the status, and so the exit code, into a success.
    if ((at != part.begin && tokens[at] == "(" && callsExpression(tokens, at)) ||
        writesToObject(tokens, part, at) || tokens.is(at, {"++", "--", "+=", "-="}) ||
        (tokens[at] == "=" && !declaresPlainValue(at - 1)))
      return false;
    return !isIdentifier(tokens[at]) || nameOnlyReports(at);
  });
}

bool Reporting::hasPlainValues() const {
  const auto isPlain = [&](Range type) {
    return llvm::all_of(llvm::seq(type.begin, type.end), [&](size_t at) {
      return !isIdentifier(tokens[at]) || isPlainType(at) ||
             tokens.is(at,
                       {"template", "class", "typename", "static", "inline", "constexpr", "extern",
                        "public", "protected", "private", "__host__", "__forceinline__"});
    });
  };
  const auto isPlainParameter = [&](Range parameter) {
    const size_t value = std::min(tokens.find(parameter, {"="}) + 1, parameter.end);
    return isPlain({parameter.begin, nameOf(tokens, parameter)}) &&
           onlyReports({value, parameter.end});
  };
  return !appliesOverload(definitions, file, tokens, code.body) &&
         (code.isMacro || (isPlain(code.head) &&
                           llvm::all_of(tokens.split(code.parameters, ","), isPlainParameter)));
}

} // namespace cuvet::fix
