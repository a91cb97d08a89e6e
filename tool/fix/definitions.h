// Finds the macros and functions that a file can see, in the text of the user's files.
//
// Every definition counts, whatever #if it is under.
#pragma once

#include "tool/fix/code.h"
#include "tool/fix/outline.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <deque>

namespace cuvet::fix {

/// How many macros and functions a call is followed through.
constexpr int kDeepest = 4;

struct Definition {
  const Tokens *tokens = nullptr;
  Range head; ///< Of a function: from the start of its declaration up to its name.
  Range parameters;
  Range body;
  bool isMacro = false;
  bool conditional = false; ///< A directive stands in the function's body.
};

/// Keeps references to both of its arguments.
class Definitions {
public:
  Definitions(Codes &codes, const Outline &outline) : codes(codes), outline(outline) {}

  std::vector<Definition> findMacros(const std::string &file, llvm::StringRef name);
  /// Those that have parameters.
  std::vector<Definition> findFunctions(const std::string &file, llvm::StringRef name);

  /// Whether `test` holds for a token `name` in the body of a macro that `file` sees.
  bool anyMacroUses(const std::string &file, llvm::StringRef name,
                    llvm::function_ref<bool(const Definition &, size_t)> test);
  /// The identifiers that the macros in `range` bring in, directly or through others. None if one
  /// of them pastes tokens, and so could make any name.
  std::optional<llvm::StringSet<>> expandedNames(const Code &code, Range range);
  /// Whether a call of `name` in `file` may reach something other than `functions`, or than the
  /// macros of that name: the user's code declares another, or an #if may choose another.
  bool hasOtherMeaning(const std::string &file, llvm::StringRef name,
                       llvm::ArrayRef<Definition> functions);
  /// Whether the name of a library's function may mean something else in `file`.
  bool mayRedefine(const std::string &file, llvm::StringRef name);
  /// Whether no macro, variable or type that `file` sees has this name, and no #if may choose a
  /// function of that name that takes a reference.
  bool namesOnlyFunctions(const std::string &file, llvm::StringRef name);
  /// Whether it may be an alias, a macro or a template's parameter.
  bool mayStandForType(const std::string &file, llvm::StringRef name);
  /// The user's files in the units that have `file`.
  const std::vector<const Code *> &seenFrom(const std::string &file);
  /// These three look at every file of the program. `test` is given a call's arguments.
  bool programCalls(Words names, llvm::function_ref<bool(const Tokens &, Range)> test);
  bool programMentions(Words words);
  bool programDefinesNew();

private:
  using Macros = llvm::StringMap<std::vector<Definition>>;

  const Macros &macrosOf(const Code &code);
  bool anyFile(llvm::function_ref<bool(const Code &)> test);
  bool missesHeader(const std::string &file);
  bool replacesAtLink(llvm::StringRef name);

  Codes &codes;
  const Outline &outline;
  std::map<std::string, std::vector<const Code *>> seen;
  std::map<const Code *, Macros> macros;
  std::deque<Tokens> directives;
  std::map<std::string, bool> headerMissed;
  std::map<std::pair<std::string, std::string>, bool> redefined;
  llvm::StringMap<bool> mentioned;
};

} // namespace cuvet::fix
