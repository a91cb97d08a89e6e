// The variables and functions that PTX declares, as pieces of its text.
#pragma once

#include "runtime/ptx/lexer.h"

#include <unordered_map>
#include <vector>

namespace cuvet::ptx {

struct Declaration {
  enum class Kind : uint8_t { Other, Function, Global, Constant, Shared, Local };

  Kind kind = Kind::Other;
  std::string_view name;
  uint64_t bytes = 0; ///< Of a variable. Zero for an array of no length: dynamic shared memory.
  uint64_t alignment = 1;
  std::string_view head; ///< Up to the initializer, the body or the semicolon.
  std::string_view text;

  bool hasBody() const { return kind == Kind::Function && text.ends_with('}'); }
};

/// Reads up to the end of the declaration or directive that the lexer is at.
Declaration readDeclaration(Lexer &lexer);

/// All that a module has outside its functions, but for its debug information.
struct Outline {
  explicit Outline(std::string_view text);

  std::string_view version;
  std::string_view target;
  bool debug = false; ///< Built with -G.
  std::vector<Declaration> declarations;
  /// An index into `declarations`: of the definition, where a declaration comes before it.
  std::unordered_map<std::string_view, size_t> byName;
};

} // namespace cuvet::ptx
