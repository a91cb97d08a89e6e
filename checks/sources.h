// Reads users' files, and finds lines and columns in them.
#pragma once

#include "checks/finding.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuvet {

struct Contents {
  std::string bytes;
  std::string error; ///< For the user, with the file's name. Empty if it was read.
};

/// Reads a regular file of at most `limit` bytes. A pipe or a device might never end.
Contents readContents(const std::string &file, size_t limit);

/// The same for a file that has to be in UTF-8, such as TOML or JSON.
Contents readDocument(const std::string &file, size_t limit);

/// A place as editors and SARIF count it: from 1, in UTF-16 code units, after a byte order mark.
struct Position {
  uint32_t line = 0;
  uint32_t column = 0;
};

/// A file's bytes. As for Clang, a line ends with LF, CRLF or CR.
class Source {
public:
  explicit Source(std::string bytes);

  const std::string &text() const { return bytes; }
  uint32_t lines() const { return static_cast<uint32_t>(starts.size()); }
  /// Without its end. Empty for a line that is not there.
  std::string_view line(uint32_t number) const;
  size_t offsetOf(const Location &location) const;
  Location locate(const std::string &file, size_t offset, size_t length) const;
  Position positionOf(size_t offset) const;

private:
  std::string bytes;
  std::vector<size_t> starts{0};
};

/// Reads each file once.
class Sources {
public:
  Sources() = default;
  /// `buffers` stand in for files, by the paths that findings use.
  explicit Sources(const std::map<std::string, std::string> &buffers);

  /// Null for a file that cannot be read.
  const Source *find(const std::string &file);
  /// Where a location starts and ends. Without the file, bytes are taken for characters.
  std::pair<Position, Position> rangeOf(const Location &location);

private:
  std::map<std::string, std::optional<Source>> files;
};

} // namespace cuvet
