// A finding as users get it, from either half: plain text and numbers, with nothing left to look
// up.
#pragma once

#include "checks/catalogue.h"

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace cuvet {

/// An error is certain on some feasible path. A warning is likely, or hygiene.
enum class Severity : uint8_t { Error, Warning };

/// Lines and columns count from 1, columns in bytes. Zero, or an empty file, means not known.
struct Location {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t length = 0; ///< Bytes to underline.

  auto operator<=>(const Location &) const = default;
};

/// One frame of a running program's stack.
struct Frame {
  std::string function;
  Location location;
  std::string module;
  uint64_t offset = 0; ///< From the start of the module.

  auto operator<=>(const Frame &) const = default;
};

struct Note {
  Location location;
  std::string message;
  std::vector<Frame> stack;

  auto operator<=>(const Note &) const = default;
};

/// Puts `text` in place of the bytes that `location` covers.
struct Edit {
  Location location;
  std::string text;

  auto operator<=>(const Edit &) const = default;
};

/// Edits that remove a finding. They are made together or not at all.
struct Fix {
  std::string title;
  std::vector<Edit> edits; ///< Empty where there is no fix.
  bool safe = false;       ///< Whether `--fix` applies it, or only a user who has read it.
};

struct Finding {
  Check check{};
  Severity severity{};
  std::string message;
  Location location;
  std::string replacement; ///< What to write in place of the underlined text, if that is known.
  std::vector<Note> notes;
  std::vector<Frame> stack;
  uint64_t count = 1; ///< How often a running program did this at this site.
  /// The function around `location`: qualified, without template arguments or parameters.
  std::string function;
  Fix fix;
};

} // namespace cuvet
