#include "tool/lint/other_macros.h"

#include "checks/lexing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace cuvet::lint {
namespace {
using llvm::StringRef;
using project::Scan;

struct Macro {
  std::optional<std::string> value;
  Suspects kind = Suspects::Switches;
};

std::map<std::string, Macro> macrosNow(const BuildChange &change, const Reading &reading) {
  std::map<std::string, Macro> macros;
  for (const StringRef word : change.words.keys())
    macros[word.str()].kind = Suspects::Named;
  for (StringRef argument : reading.arguments)
    if (argument.consume_front("-U"))
      macros[argument.str()].value.reset();
    else if (argument.consume_front("-D"))
      macros[argument.take_while(isIdentifierLetter).str()].value =
          argument.contains('=') ? argument.split('=').second : "1";
  for (const std::string &text : reading.generated)
    for (const StringRef line : llvm::split(text, '\n')) {
      llvm::SmallVector<StringRef> words;
      // What is off is written as "/* #undef NAME */".
      llvm::SplitString(line, words, " \t\r#/*");
      if (words.size() < 2 || (words[0] != "define" && words[0] != "undef") ||
          !llvm::all_of(words[1], isIdentifierLetter) ||
          (words.size() > 2 && !llvm::all_of(words[2], llvm::isDigit)))
        continue;
      Macro &macro = macros[words[1].str()] = {.kind = Suspects::Generated};
      if (words[0] == "define")
        macro.value = words.size() > 2 ? words[2] : "1";
    }
  return macros;
}

} // namespace

std::optional<Macros> otherMacros(const BuildChange &change, Suspects suspects,
                                  const Reading &reading) {
  Macros other;
  for (const auto &[name, macro] : macrosNow(change, reading)) {
    // Those of the compiler itself start with "__".
    if (macro.kind != suspects || name.empty() || name.starts_with("__") || llvm::isDigit(name[0]))
      continue;
    const project::Word word = project::firstWordOf(name);
    bool isUsed = false, isTested = false, turnsCudaOn = false;
    for (const Scan *scan : reading.code) {
      isUsed |= std::ranges::binary_search(scan->words, word);
      isTested |= llvm::is_contained(scan->tested, word);
      turnsCudaOn |= llvm::is_contained(scan->switches, name);
    }
    const bool isSwitch = macro.value == "0" || macro.value == "1";
    if (!(macro.value ? isUsed : isTested) ||
        (suspects == Suspects::Switches && (!isSwitch || turnsCudaOn)))
      continue;

    std::optional<std::string> &value = other[name];
    if (const auto earlier = change.earlierValues.find(name);
        earlier != change.earlierValues.end() && earlier->second != macro.value)
      value = earlier->second;
    else if (!macro.value || macro.value == "0")
      value = "1";
    // #if takes a missing value for 0. Elsewhere it is an error, which marks what depends on it.
    else if (!isSwitch && isTested)
      return std::nullopt;
  }
  return other;
}

} // namespace cuvet::lint
