#include "runtime/host/names.h"

#include <cstdlib>
#include <cxxabi.h>
#include <memory>

namespace cuvet::runtime {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// The last place of a mark outside all brackets. An opening bracket counts as outside its pair.
size_t findLastOutside(std::string_view text, char mark) {
  int depth = 0;
  for (size_t index = text.size(); index-- > 0;) {
    const char byte = text[index];
    depth += byte == ')' || byte == '>' || byte == '}';
    depth -= byte == '(' || byte == '<' || byte == '{';
    if (depth == 0 && byte == mark)
      return index;
  }
  return kNowhere;
}

/// What follows the last such mark, or everything.
std::string_view afterLast(std::string_view text, char mark) {
  return text.substr(findLastOutside(text, mark) + 1);
}

} // namespace

std::string demangle(const std::string &name) {
  if (!name.starts_with("_Z"))
    return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : name;
}

Signature splitSignature(std::string_view function) {
  Signature signature;
  if (const size_t open = findLastOutside(function, '(');
      open != kNowhere && function.substr(open) != "()" && function.ends_with(')')) {
    std::string_view list = function.substr(open + 1, function.size() - open - 2);
    for (size_t comma = 0; comma != kNowhere; list = list.substr(0, comma)) {
      comma = findLastOutside(list, ',');
      signature.parameters.insert(signature.parameters.begin(),
                                  list.substr(comma == kNowhere ? 0 : comma + 2));
    }
  }
  function = function.substr(0, findLastOutside(function, '('));
  signature.name = function.find("operator") == kNowhere ? afterLast(function, ' ') : function;
  signature.identifier = afterLast(signature.name, ':');
  signature.identifier = signature.identifier.substr(0, signature.identifier.find('<'));
  return signature;
}

} // namespace cuvet::runtime
