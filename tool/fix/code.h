// A file's text without comments, literals or directives, and the tokens around a place in it.
#pragma once

#include "checks/sources.h"
#include "tool/fix/tokens.h"

#include "llvm/ADT/StringMap.h"

namespace cuvet::fix {

/// The bytes from `begin` up to `end`.
struct Span {
  size_t begin = 0;
  size_t end = 0;
};

/// `name(argument)`, with any number of arguments.
struct Call {
  Span whole;
  Span name;
  Span argument;
};

class Code {
public:
  Code(std::string file, const Source &source);
  Code(const Code &) = delete;

  const std::string &path() const { return file; }
  llvm::StringRef text() const { return code; }
  llvm::StringRef text(Span span) const { return text().slice(span.begin, span.end); }
  /// The preprocessor's directives, each joined into one line and without comments.
  const std::vector<std::string> &directives() const { return lines; }
  size_t offsetOfDirective(size_t index) const { return directiveOffsets[index]; }
  /// The #include lines, as written, that are under an #if other than the file's guard, by offset.
  const std::map<size_t, std::string> &optionalIncludes() const { return includes; }
  /// Whether an #if can leave out the text at `offset`, and yet keep that at `kept`.
  bool isOptional(size_t offset, std::optional<size_t> kept = std::nullopt) const;
  /// Whether the names that an #if around `offset` tests may choose an #include in its place.
  bool hasIncludeInstead(size_t offset) const;

  const Tokens &tokens() const;
  Range rangeOf(Span span) const;
  /// The tokens that are this identifier.
  const std::vector<size_t> &usesOf(llvm::StringRef name) const;
  /// Whether a directive stands between the starts of two tokens.
  bool hasDirective(Range between) const;

  Span spanOf(const Location &location) const;
  Edit replace(Span span, llvm::StringRef replacement) const;

  /// The identifier or single character that comes last before an offset, or first from it on.
  Span tokenBefore(size_t offset) const;
  Span tokenFrom(size_t offset) const;
  /// The call whose name starts at `offset`.
  std::optional<Call> callAt(size_t offset) const;
  /// The call whose only argument is `span`.
  std::optional<Call> callAround(Span span) const;
  /// Whether `span` and a semicolon are a statement of a block, not the body of an `if` or a loop.
  bool isStatement(Span span) const;

private:
  /// One branch of an #if.
  struct Arm {
    Span span;
    std::string condition; ///< The directives of its #if, up to its own.

    bool contains(size_t offset) const { return span.begin < offset && offset < span.end; }
  };

  void findArms();

  std::string file;
  const Source &source;
  std::string code;
  std::vector<std::string> lines;
  std::vector<size_t> directiveOffsets;
  std::vector<Arm> arms; ///< Without the file's guard.
  std::map<size_t, std::string> includes;
  mutable std::optional<Tokens> lexed;
  mutable llvm::StringMap<std::vector<size_t>> uses;
};

/// Lexes each file once.
class Codes {
public:
  explicit Codes(Sources &sources) : sources(sources) {}

  /// Null for a file that cannot be read.
  const Code *find(const std::string &file);

private:
  Sources &sources;
  std::map<std::string, Code> files;
};

} // namespace cuvet::fix
