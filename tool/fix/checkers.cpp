#include "tool/fix/checkers.h"

#include "tool/fix/reporting.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace cuvet::fix {
namespace {

/// Splits the inside of a block.
std::vector<Range> statementsOf(const Tokens &tokens, Range block) {
  std::vector<Range> statements;
  for (size_t begin = block.begin, at = begin; at < block.end; ++at) {
    const bool ends = tokens.parentOf(at) == tokens.parentOf(block.begin) &&
                      (tokens[at] == ";" || (tokens[at] == "}" && tokens[at + 1] != "while")) &&
                      tokens[at + 1] != "else";
    if (!ends && at + 1 != block.end)
      continue;
    if (const Range statement{begin, tokens[at] == ";" ? at : at + 1}; statement.size() != 0)
      statements.push_back(statement);
    begin = at + 1;
  }
  return statements;
}

/// The inside of `{ ... }` or of `do { ... } while (0)`, if the statement is one of them.
std::optional<Range> blockOf(const Tokens &tokens, Range statement) {
  const bool loop = tokens[statement.begin] == "do";
  const size_t close = tokens.partnerOf(statement.begin + loop);
  if (tokens[statement.begin + loop] != "{" || close == Tokens::kNone)
    return std::nullopt;
  const bool whole = loop ? close + 5 == statement.end && tokens.is(close + 3, {"0", "false"})
                          : close + 1 == statement.end;
  return whole ? std::optional(tokens.inside(statement.begin + loop)) : std::nullopt;
}

/// The token of a name that may be qualified.
size_t skipQualifiers(const Tokens &tokens, size_t at) {
  while (tokens[at] == "::" || tokens[at + 1] == "::")
    ++at;
  return at;
}

/// Zero, or the enumerator that CUDA or one of its libraries has for it.
bool isSuccess(llvm::StringRef token) {
  return llvm::is_contained({"0", "cudaSuccess", "CUDA_SUCCESS", "CUBLAS_STATUS_SUCCESS",
                             "CUDNN_STATUS_SUCCESS", "CUFFT_SUCCESS", "CURAND_STATUS_SUCCESS",
                             "CUSOLVER_STATUS_SUCCESS", "CUSPARSE_STATUS_SUCCESS",
                             "CUTENSOR_STATUS_SUCCESS", "NPP_SUCCESS", "NVJPEG_STATUS_SUCCESS",
                             "NVRTC_SUCCESS", "ncclSuccess"},
                            token);
}

/// A code from 64 up may be an answer, as 77 tells a harness that a test was skipped.
bool isPlainFailure(const Tokens &tokens, Range code) {
  code = tokens.withoutParentheses(code);
  code.begin += tokens[code.begin] == "-";
  uint8_t number = 0;
  return code.size() == 1 &&
         (tokens[code.begin] == "EXIT_FAILURE" ||
          (!tokens[code.begin].getAsInteger(0, number) && number != 0 && number < 64));
}

/// Whether the program may go on after an `exit`, an `abort` or a crash, as a death test does.
bool maySurviveExit(Definitions &definitions) {
  const auto any = [](const Tokens &, Range) { return true; };
  const auto mayPass = [](const Tokens &tokens, Range code) {
    return !isPlainFailure(tokens, code);
  };
  // The child that it starts, or waits for, may be itself.
  const bool watches =
      definitions.programMentions({"fork", "vfork", "popen", "_popen", "posix_spawn",
                                   "posix_spawnp", "CreateProcess", "CreateProcessA",
                                   "CreateProcessW", "ASSERT_EXIT", "EXPECT_EXIT", "ASSERT_DEATH",
                                   "EXPECT_DEATH", "ASSERT_DEBUG_DEATH", "EXPECT_DEBUG_DEATH",
                                   "ASSERT_DEATH_IF_SUPPORTED", "EXPECT_DEATH_IF_SUPPORTED"}) ||
      definitions.programMentions({"wait3", "wait4", "waitid", "waitpid", "SIGCHLD", "WIFEXITED",
                                   "WEXITSTATUS", "WIFSIGNALED", "WTERMSIG", "forkpty",
                                   "GetExitCodeProcess"}) ||
      definitions.programCalls({"system"}, any);
  // A handler, or the destructor of a static, can still change the outcome.
  return watches ||
         definitions.programMentions(
             {"SIGABRT", "sigaction", "set_terminate", "on_exit", "atexit", "at_quick_exit"}) ||
         definitions.programCalls({"signal"}, any) ||
         definitions.programCalls({"_exit", "_Exit", "quick_exit"}, mayPass);
}

} // namespace

/// Reads one definition. A transparent one may store the status, and then either passes it to
/// another that is transparent, or has one `if` that only a failure enters.
class Checkers::Reader {
public:
  Reader(Checkers &checkers, const std::string &file, const Definition &definition,
         size_t arguments, int depth)
      : checkers(checkers), file(file), definition(definition), tokens(*definition.tokens),
        parameters(tokens.split(definition.parameters, ",")), arguments(arguments), depth(depth),
        reporting(checkers.definitions, file, definition) {
    if (!parameters.empty())
      status = tokens[parameters[0].end - 1];
    if (status == ".")
      status = "__VA_ARGS__";
  }

  Checker run() && {
    addEffects();
    checker.internal |= !definition.isMacro && isInternal();
    checker.transparent = isIdentifier(status) && readBlock(definition.body, !definition.isMacro);
    checker.exits &=
        checker.transparent && !checker.throws && !checker.jumps && !definition.conditional &&
        !converts && reporting.hasPlainValues() &&
        (definition.isMacro || holdsStatus({parameters[0].begin, parameters[0].end - 1}));
    return std::move(checker);
  }

private:
  void addEffects() {
    const Range body = definition.body;
    checker.throws = tokens.has(body, {"throw", "rethrow_exception", "longjmp", "siglongjmp"});
    checker.jumps = definition.isMacro &&
                    tokens.has(body, {"return", "co_return", "goto", "break", "continue"});
    llvm::StringSet<> declared;
    for (size_t at = body.begin; at < body.end; ++at) {
      if (!isIdentifier(tokens[at]))
        continue;
      if (tokens[at] == status) {
        if (definition.isMacro && tokens[at - 1] != "#")
          checker.variables.insert_range(declared.keys());
      } else if (isDeclared(at)) {
        declared.insert(tokens[at]);
      } else if (tokens[at + 1] == "(" ||
                 !checkers.definitions.findMacros(file, tokens[at]).empty()) {
        const Checker &inner = checkers.describe(file, tokens[at], 1, depth + 1);
        checker.throws |= inner.throws;
        checker.internal |= inner.internal;
        if (definition.isMacro) {
          checker.jumps |= inner.jumps;
          checker.variables.insert_range(inner.variables.keys());
        }
      }
    }
  }

  bool isInternal() const {
    for (size_t open = tokens.parentOf(definition.head.end); open != Tokens::kNone;
         open = tokens.parentOf(open))
      if (tokens[open - 1] == "namespace")
        return true;
    return tokens.has(definition.head, {"static"});
  }

  bool isDeclared(size_t name) const {
    return name != definition.body.begin && tokens.is(name + 1, {"=", ";", ",", "(", "{", "["}) &&
           tokens.endsType(name - 1);
  }

  bool isStatus(Range value) const {
    value = tokens.withoutParentheses(value);
    return value.size() == 1 && tokens[value.begin] == status;
  }

  /// Whether a variable of this type is zero just where the status is. A class may not be.
  bool holdsStatus(Range type) const {
    return llvm::all_of(llvm::seq(type.begin, type.end), [&](size_t at) {
      const auto isTemplateParameter = [&](size_t name) {
        return tokens[name] == tokens[at] && tokens.is(name - 1, {"class", "typename"});
      };
      return tokens.is(
                 at, {"const", "&", "::", "auto", "int", "cudaError", "cudaError_t", "CUresult"}) ||
             llvm::any_of(llvm::seq(definition.head.begin, definition.head.end),
                          isTemplateParameter);
    });
  }

  /// `TYPE name = status`, after which the status goes by that name.
  bool readDeclaration(Range statement) {
    const size_t equals = tokens.find(statement, {"="});
    if (equals == statement.end || equals < statement.begin + 2 ||
        !isStatus({equals + 1, statement.end}))
      return false;
    for (size_t at = statement.begin; at < equals; ++at)
      if (tokens.is(at, {"static", "thread_local"}) ||
          !(isIdentifier(tokens[at]) || (tokens[at] == "::" && at + 2 < equals)))
        return false;
    converts |= !holdsStatus({statement.begin, equals - 1});
    status = tokens[equals - 1];
    return true;
  }

  bool readBlock(Range block, bool scoped) {
    const std::vector<Range> all = statementsOf(tokens, block);
    llvm::ArrayRef<Range> statements = all;
    if (scoped && !statements.empty() && readDeclaration(statements.front()))
      statements = statements.drop_front();
    if (!definition.isMacro && !statements.empty() && tokens[statements.back().begin] == "return" &&
        isStatus({statements.back().begin + 1, statements.back().end}))
      statements = statements.drop_back();
    if (statements.size() != 1)
      return false;
    if (const std::optional<Range> inner = blockOf(tokens, statements[0]))
      return readBlock(*inner, true);
    return tokens[statements[0].begin] == "if" ? readTest(statements[0])
                                               : readCall(tokens.withoutParentheses(statements[0]));
  }

  bool readTest(Range statement) {
    const Range clause = tokens.inside(statement.begin + 1);
    const std::vector<Range> parts = tokens.split(clause, ";");
    if (parts.empty() || tokens.split(statement, "else").size() != 1)
      return false;
    const bool declares = readDeclaration(parts[0]);
    checker.exits = exits({clause.end + 1, statement.end});
    return declares ? parts.size() == 1 || isFailure(parts[1]) : isFailure(clause);
  }

  bool isFailure(Range condition) const {
    const std::vector<Range> sides = tokens.split(tokens.withoutParentheses(condition), "!=");
    const auto compares = [&](Range value, Range constant) {
      return isStatus(value) && skipQualifiers(tokens, constant.begin) + 1 == constant.end &&
             isSuccess(tokens[constant.end - 1]);
    };
    return isStatus(condition) ||
           (sides.size() == 2 && (compares(sides[0], sides[1]) || compares(sides[1], sides[0])));
  }

  bool readCall(Range call) {
    const size_t name = skipQualifiers(tokens, call.begin);
    const std::vector<Range> given = tokens.split(tokens.inside(name + 1), ",");
    if (tokens[name + 1] != "(" || tokens.partnerOf(name + 1) != call.end - 1 || given.empty() ||
        !isStatus(given[0]))
      return false;
    for (size_t at = given[0].end; at < call.end - 1; ++at)
      if (tokens.is(at, {"(", "=", "++", "--", "+=", "-=", "__COUNTER__"}) ||
          (tokens[at] == status && tokens[at - 1] != "#"))
        return false;
    // The arguments that a `...` took may all be passed on.
    const size_t passed = given.size() + arguments - std::min(arguments, parameters.size());
    const Checker &inner = checkers.describe(file, tokens[name], passed, depth + 1);
    // A macro among the arguments may stand for several.
    checker.exits = inner.exits && reporting.onlyReports({given[0].end, call.end - 1}) &&
                    llvm::all_of(llvm::seq(given[0].end, call.end), [&](size_t at) {
                      return checkers.definitions.findMacros(file, tokens[at]).empty();
                    });
    return inner.transparent;
  }

  /// Whether it is a parameter that is left to its default of true.
  bool isAlwaysTrue(Range condition) const {
    return condition.size() == 1 &&
           !tokens.has({definition.body.begin, condition.begin}, {tokens[condition.begin]}) &&
           llvm::any_of(llvm::drop_begin(parameters, std::min(arguments, parameters.size())),
                        [&](Range parameter) {
                          return tokens[parameter.end - 3] == tokens[condition.begin] &&
                                 tokens[parameter.end - 2] == "=" &&
                                 tokens[parameter.end - 1] == "true";
                        });
  }

  bool isFailingCode(Range code) const { return isStatus(code) || isPlainFailure(tokens, code); }

  bool exits(Range statement) const {
    if (const std::optional<Range> block = blockOf(tokens, statement)) {
      const std::vector<Range> statements = statementsOf(tokens, *block);
      return !statements.empty() &&
             reporting.onlyReports({block->begin, statements.back().begin}) &&
             exits(statements.back());
    }
    if (const Range clause = tokens.inside(statement.begin + 1); tokens[statement.begin] == "if")
      return isAlwaysTrue(clause) && exits({clause.end + 1, statement.end});
    const size_t name = skipQualifiers(tokens, statement.begin);
    const bool fails = tokens.is(name, {"exit", "_exit", "_Exit", "quick_exit"})
                           ? isFailingCode(tokens.inside(name + 1))
                           : tokens.is(name, {"abort", "terminate"});
    // A -D flag may have renamed it.
    return fails && tokens.wholeCall(name) == statement &&
           checkers.callees.callsLibrary(tokens[name]) &&
           !checkers.definitions.mayRedefine(file, tokens[name]);
  }

  Checkers &checkers;
  const std::string &file;
  const Definition &definition;
  const Tokens &tokens;
  const std::vector<Range> parameters;
  const size_t arguments;
  const int depth;
  const Reporting reporting;
  llvm::StringRef status;
  bool converts = false;
  Checker checker;
};

const Checker &Checkers::describe(const std::string &file, llvm::StringRef name) {
  return describe(file, name, 1, 0);
}

const Checker &Checkers::describe(const std::string &file, llvm::StringRef name, size_t arguments,
                                  int depth) {
  const auto [entry, added] = known.try_emplace({file, name.str(), arguments, depth});
  Checker &all = entry->second;
  if (!added || depth > kDeepest)
    return all;
  std::vector<Definition> found = definitions.findMacros(file, name);
  // `#define check(x) check(x, __FILE__, __LINE__)` calls the function of its own name.
  const auto namesItself = [&](const Definition &macro) {
    return macro.tokens->has(macro.body, {name});
  };
  const std::vector<Definition> functions = definitions.findFunctions(file, name);
  if (llvm::none_of(found, namesItself))
    llvm::append_range(found, functions);
  else if (depth != 0 && llvm::all_of(found, namesItself))
    found = functions;
  all.transparent = !found.empty();
  all.exits = all.transparent && !definitions.hasOtherMeaning(file, name, functions) &&
              !callees.callsLibrary(name);
  for (const Definition &definition : found) {
    const Checker one = Reader(*this, file, definition, arguments, depth).run();
    all.transparent &= one.transparent;
    all.exits &= one.exits;
    all.throws |= one.throws;
    all.jumps |= one.jumps;
    all.internal |= one.internal;
    all.variables.insert_range(one.variables.keys());
  }
  return all;
}

bool Checkers::failureExits(const Body &body, size_t call) {
  const Tokens &tokens = body.tokens;
  const Range whole = tokens.wholeCall(call);
  const size_t checker = whole.begin - 2;
  if (tokens[checker + 1] != "(" || tokens.partnerOf(checker + 1) != whole.end)
    return false;
  if (!survivesExit)
    survivesExit = maySurviveExit(definitions);
  return body.isStatement(tokens.wholeCall(checker)) &&
         describe(body.code.path(), tokens[checker]).exits &&
         !definitions.mayRedefine(body.code.path(), tokens[call]) && !*survivesExit;
}

bool Checkers::fits(llvm::StringRef name, const Body &body, Range call) {
  const Checker &checker = describe(body.code.path(), name);
  const std::optional<llvm::StringSet<>> expanded = definitions.expandedNames(body.code, call);
  for (const llvm::StringRef variable : checker.variables.keys())
    if (body.tokens.has(call, {variable}) || !expanded || expanded->contains(variable))
      return false;
  // A directive among the arguments of a macro is not portable.
  if (body.code.hasDirective(call) ||
      (body.forbidsExceptions() && (checker.throws || !checker.transparent)))
    return false;
  // An earlier use in the same function shows that the result type or the label is there.
  return !checker.jumps || llvm::any_of(llvm::seq(body.range.begin, call.begin), [&](size_t at) {
    return body.tokens[at] == name && Body(body.code, at).range.begin == body.range.begin &&
           !body.hasLabel({at, call.begin});
  });
}

} // namespace cuvet::fix
