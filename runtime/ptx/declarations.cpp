#include "runtime/ptx/declarations.h"

#include "runtime/ptx/arithmetic.h"

namespace cuvet::ptx {
namespace {

using Kind = Declaration::Kind;

Kind kindOf(std::string_view word) {
  if (word == ".entry" || word == ".func")
    return Kind::Function;
  if (word == ".global")
    return Kind::Global;
  if (word == ".const")
    return Kind::Constant;
  if (word == ".shared")
    return Kind::Shared;
  return word == ".local" ? Kind::Local : Kind::Other;
}

/// Takes the rest of a bracket that is open.
void skipTo(Lexer &lexer, std::string_view open, std::string_view close) {
  for (int depth = 1; depth > 0 && !lexer.peek().empty();) {
    const std::string_view word = lexer.take();
    depth += (word == open) - (word == close);
  }
}

} // namespace

Declaration readDeclaration(Lexer &lexer) {
  const char *begin = lexer.peek().data();
  Declaration declaration{.bytes = 1};
  while (!lexer.peek().empty() && lexer.peek() != ";" && lexer.peek() != "=" &&
         lexer.peek() != "{") {
    const std::string_view word = lexer.take();
    if (word == "(")
      skipTo(lexer, "(", ")");
    else if (word == "[")
      declaration.bytes *= integerOf(lexer.peek()).value_or(0);
    else if (word == ".align")
      declaration.alignment = integerOf(lexer.peek()).value_or(1);
    else if (word == ".v2" || word == ".v4")
      declaration.bytes *= word.back() - '0';
    else if (declaration.kind == Kind::Other)
      declaration.kind = kindOf(word);
    else if (const Type type = typeOf(word.substr(1)); word.starts_with('.') && type.bits != 0)
      declaration.bytes *= type.bits / 8;
    else if (declaration.name.empty() && !word.starts_with('.') && !integerOf(word))
      declaration.name = word;
  }
  declaration.head = lexer.since(begin);
  if (lexer.accept("{"))
    skipTo(lexer, "{", "}");
  else
    skipTo(lexer, "", ";");
  declaration.text = lexer.since(begin);
  return declaration;
}

Outline::Outline(std::string_view text) {
  for (Lexer lexer(text); !lexer.peek().empty();) {
    if (lexer.accept(".version")) {
      version = lexer.take();
    } else if (lexer.accept(".target")) {
      for (target = lexer.take(); lexer.accept(",");)
        debug |= lexer.take() == "debug";
    } else if (lexer.accept(".address_size") || lexer.accept(",")) {
      lexer.take();
    } else if (lexer.accept(".file")) {
      lexer.take();
      lexer.take();
    } else if (const Declaration next = readDeclaration(lexer); next.kind != Kind::Other) {
      if (next.hasBody() || !byName.contains(next.name))
        byName[next.name] = declarations.size();
      declarations.push_back(next);
    }
  }
}

} // namespace cuvet::ptx
