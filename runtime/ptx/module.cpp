#include "runtime/ptx/module.h"

#include "runtime/ptx/arithmetic.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace cuvet::ptx {
namespace {

class EntryReader {
public:
  explicit EntryReader(std::string_view text) : text(text), lexer(text) {}

  std::optional<Entry> read(size_t limit) {
    if (!readHead())
      return std::nullopt;
    const char *begin = lexer.since(text.data()).end();
    int depth = 1;
    while (depth > 0 && entry.body.size() < limit && !lexer.peek().empty()) {
      if (lexer.accept("{"))
        ++depth;
      else if (lexer.accept("}"))
        --depth;
      else if (lexer.accept(".loc"))
        readLocation();
      else if (lexer.peek().starts_with('.'))
        readDirective();
      else if (!readStatement())
        break;
    }
    if (depth == 0)
      entry.code = {begin, lexer.since(begin).end() - 1};
    countUnused();
    return std::move(entry);
  }

private:
  void countUnused() {
    std::vector<bool> used(entry.names.size());
    for (const Instruction &instruction : entry.body)
      for (const Operand &operand : instruction.operands)
        for (const Term &term : operand.terms)
          if (term.name && (operand.isAddress || &operand != instruction.operands.data()))
            used[*term.name] = true;
    for (Instruction &instruction : entry.body)
      forEachResult(instruction,
                    [&](NameId name, size_t) { instruction.unusedResults += !used[name]; });
  }

  NameId intern(std::string_view name) {
    const auto [found, added] = ids.try_emplace(name, static_cast<NameId>(entry.names.size()));
    if (added)
      entry.names.push_back(name);
    return found->second;
  }

  bool readHead() {
    while (!lexer.accept("{")) {
      const std::string_view word = lexer.take();
      // With .blocksareclusters, the launch's grid is not the kernel's.
      if (word.empty() || word == ";" || word == ".blocksareclusters")
        return false;
      if (word != ".param")
        continue;
      while (lexer.peek().starts_with('.') || integerOf(lexer.peek()))
        lexer.take();
      entry.parameters.push_back(intern(lexer.take()));
    }
    return true;
  }

  SourceLine readSourceLine() {
    return {.file = lexer.takeNumber(), .line = lexer.takeNumber(), .column = lexer.takeNumber()};
  }

  /// Of inlined code, keeps the caller's line, as the callee is often in CUDA's own headers.
  void readLocation() {
    source = readSourceLine();
    while (lexer.accept(",")) {
      if (lexer.take() == "inlined_at") {
        source = readSourceLine();
        continue;
      }
      lexer.take();
      if (lexer.accept("+"))
        lexer.take();
    }
  }

  void readDirective() {
    if (const Declaration variable = readDeclaration(lexer); !variable.name.empty())
      entry.variables[intern(variable.name)] = variable;
  }

  Term readTerm() {
    Term term{.negated = lexer.accept("!")};
    const bool minus = lexer.accept("-");
    const std::string_view word = lexer.take();
    if (word.empty() || !isWordByte(word.front()))
      unreadable = true;
    else if (!isDigit(word.front()))
      term.name = intern(word);
    else if (const std::optional<uint64_t> number = integerOf(word))
      term.number = minus ? 0 - *number : *number;
    return term;
  }

  Operand readOperand() {
    Operand operand{.isAddress = lexer.peek() == "["};
    const char *begin = lexer.peek().data();
    int depth = 0;
    const auto opens = [&] { return lexer.accept("[") || lexer.accept("{") || lexer.accept("("); };
    const auto closes = [&] { return lexer.accept("]") || lexer.accept("}") || lexer.accept(")"); };
    while (!unreadable && lexer.peek() != ";" && (depth > 0 || lexer.peek() != ",")) {
      if (opens()) {
        ++depth;
      } else if (closes()) {
        --depth;
      } else if (lexer.accept("+") || (lexer.peek() == "-" && operand.isAddress)) {
        const Term offset = readTerm();
        unreadable |= !offset.number;
        operand.offset = static_cast<int64_t>(offset.number.value_or(0));
      } else if (!lexer.accept(",") && !lexer.accept("|")) {
        operand.terms.push_back(readTerm());
      }
    }
    operand.text = lexer.since(begin);
    return operand;
  }

  bool readStatement() {
    Instruction instruction{.source = source};
    const char *begin = lexer.peek().data();
    if (lexer.accept("@"))
      unreadable |= !instruction.guard.emplace(readTerm()).name;
    std::string_view word = lexer.take();
    if (lexer.accept(":")) {
      const auto [label, added] = entry.labels.try_emplace(intern(word), entry.body.size());
      if (!added)
        label->second.reset();
      labelled = true;
      return true;
    }
    instruction.opcode = word.substr(0, word.find('.'));
    for (word.remove_prefix(instruction.opcode.size()); !word.empty();) {
      instruction.modifiers.push_back(word.substr(1, word.find('.', 1) - 1));
      word.remove_prefix(instruction.modifiers.back().size() + 1);
    }
    while (!unreadable && !lexer.accept(";")) {
      instruction.operands.push_back(readOperand());
      lexer.accept(",");
    }
    instruction.text = lexer.since(begin);
    instruction.labelled = std::exchange(labelled, false);
    if (!unreadable)
      entry.body.push_back(std::move(instruction));
    return !unreadable;
  }

  std::string_view text;
  Lexer lexer;
  Entry entry;
  std::unordered_map<std::string_view, NameId> ids;
  SourceLine source;
  bool labelled = false;
  bool unreadable = false;
};

/// Calls `visit` with a lexer placed after each `directive` in the text.
template <class Visitor>
void forEach(std::string_view text, std::string_view directive, Visitor visit) {
  while (const void *found =
             memmem(text.begin(), text.size(), directive.begin(), directive.size())) {
    text.remove_prefix(static_cast<const char *>(found) - text.data() + directive.size());
    visit(Lexer(text));
  }
}

} // namespace

Module::Module(std::string source) : text(std::move(source)) {
  forEach(text, ".entry", [&](const Lexer &lexer) {
    // A later one of the same name is the definition that follows a declaration.
    entries[lexer.peek()] = lexer.peek().end() - text.data();
  });
  forEach(text, ".extern .shared", [&](Lexer lexer) {
    while (lexer.peek().starts_with('.') || integerOf(lexer.peek()))
      lexer.take();
    const std::string_view name = lexer.take();
    if (lexer.accept("[") && lexer.accept("]"))
      dynamicShared.insert(name);
  });
  forEach(text, ".file", [&](Lexer lexer) {
    const uint32_t index = lexer.takeNumber();
    if (const std::string_view name = lexer.take(); name.size() > 2 && name.starts_with('"'))
      files[index] = name.substr(1, name.size() - 2);
  });
}

std::optional<Entry> Module::read(std::string_view name, size_t limit) const {
  const auto found = entries.find(name);
  if (found == entries.end())
    return std::nullopt;
  std::optional<Entry> entry =
      EntryReader(std::string_view(text).substr(found->second)).read(limit);
  for (NameId id = 0; entry && id < entry->names.size(); ++id)
    if (dynamicShared.contains(entry->names[id]))
      entry->dynamicShared.push_back(id);
  return entry;
}

const Outline &Module::outline() { return outlined ? *outlined : outlined.emplace(text); }

std::optional<Entry> readFunction(const Declaration &function) {
  return EntryReader(function.text).read(SIZE_MAX);
}

std::string_view Module::fileName(uint32_t index) const {
  const auto found = files.find(index);
  return found == files.end() ? std::string_view() : found->second;
}

} // namespace cuvet::ptx
