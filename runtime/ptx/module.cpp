#include "runtime/ptx/module.h"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace cuvet::ptx {
namespace {

bool isDigit(char byte) { return byte >= '0' && byte <= '9'; }

bool isWordByte(char byte) {
  return isDigit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_' ||
         byte == '$' || byte == '%' || byte == '.';
}

std::optional<uint64_t> integerOf(std::string_view word) {
  if (word.ends_with('U'))
    word.remove_suffix(1);
  int base = 10;
  if (word.starts_with("0x") || word.starts_with("0X")) {
    base = 16;
    word.remove_prefix(2);
  } else if (word.starts_with('0')) {
    base = 8;
  }
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value, base);
  return error == std::errc() && end == word.end() ? std::optional(value) : std::nullopt;
}

/// Splits text into words, strings and single marks. The token at the end is empty.
class Lexer {
public:
  explicit Lexer(std::string_view text) : rest(text) { take(); }

  std::string_view peek() const { return token; }

  std::string_view take() {
    const std::string_view taken = token;
    skipBlanks();
    token = rest.substr(0, tokenLength());
    rest.remove_prefix(token.size());
    return taken;
  }

  bool accept(std::string_view wanted) {
    if (token != wanted)
      return false;
    take();
    return true;
  }

  uint32_t takeNumber() { return static_cast<uint32_t>(integerOf(take()).value_or(0)); }

private:
  void skipPast(std::string_view mark) {
    const size_t found = rest.find(mark);
    rest.remove_prefix(found == std::string_view::npos ? rest.size() : found + mark.size());
  }

  void skipBlanks() {
    while (!rest.empty()) {
      if (rest.starts_with("//"))
        skipPast("\n");
      else if (rest.starts_with("/*"))
        skipPast("*/");
      else if (static_cast<unsigned char>(rest.front()) <= ' ')
        rest.remove_prefix(1);
      else
        return;
    }
  }

  size_t tokenLength() const {
    if (rest.starts_with('"'))
      return std::min(rest.find('"', 1), rest.size() - 1) + 1;
    size_t length = 0;
    while (length < rest.size()) {
      if (isWordByte(rest[length]))
        ++length;
      else if (rest.substr(length).starts_with("::"))
        length += 2;
      else
        break;
    }
    return std::max<size_t>(length, 1);
  }

  std::string_view rest;
  std::string_view token;
};

class EntryReader {
public:
  explicit EntryReader(std::string_view text) : lexer(text) {}

  std::optional<Entry> read(size_t limit) {
    if (!readHead())
      return std::nullopt;
    for (int depth = 1; depth > 0 && entry.body.size() < limit && !lexer.peek().empty();) {
      if (lexer.accept("{"))
        ++depth;
      else if (lexer.accept("}"))
        --depth;
      else if (lexer.accept(".loc"))
        readLocation();
      else if (lexer.peek().starts_with('.'))
        skipDirective();
      else if (!readStatement())
        break;
    }
    return std::move(entry);
  }

private:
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

  void skipDirective() {
    while (!lexer.peek().empty() && lexer.take() != ";") {
    }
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
    return operand;
  }

  bool readStatement() {
    Instruction instruction{.source = source};
    if (lexer.accept("@"))
      instruction.guard = readTerm();
    std::string_view word = lexer.take();
    if (lexer.accept(":")) {
      const auto [label, added] = entry.labels.try_emplace(intern(word), entry.body.size());
      if (!added)
        label->second.reset();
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
    if (!unreadable)
      entry.body.push_back(std::move(instruction));
    return !unreadable;
  }

  Lexer lexer;
  Entry entry;
  std::unordered_map<std::string_view, NameId> ids;
  SourceLine source;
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

std::string_view Module::fileName(uint32_t index) const {
  const auto found = files.find(index);
  return found == files.end() ? std::string_view() : found->second;
}

} // namespace cuvet::ptx
