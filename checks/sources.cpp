#include "checks/sources.h"

#include "checks/wording.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sys/stat.h>

namespace cuvet {
namespace {

constexpr size_t kMaxSourceBytes = size_t{256} << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Bytes that are not UTF-8 count as one character each, as they do in Latin-1.
uint32_t utf16Length(std::string_view text) {
  uint32_t units = 0;
  int pending = 0;
  for (const unsigned char byte : text) {
    if (pending > 0 && (byte & 0xc0) == 0x80) {
      units += --pending == 2;
      continue;
    }
    pending = byte >= 0xf0 ? 3 : byte >= 0xe0 ? 2 : byte >= 0xc0 ? 1 : 0;
    ++units;
  }
  return units;
}

} // namespace

Contents readContents(const std::string &file, size_t limit) {
  const auto failure = [&](std::string_view cause) {
    return Contents{.error = cat("cannot read '", printable(file), "': ", cause)};
  };
  struct stat status{};
  if (stat(file.c_str(), &status) != 0)
    return failure(std::strerror(errno));
  if (!S_ISREG(status.st_mode))
    return failure("it is not a regular file");
  if (static_cast<size_t>(status.st_size) > limit)
    return failure(cat("it is larger than ", limit >> 20, " MiB"));
  std::string bytes(status.st_size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), status.st_size))
    return failure(std::strerror(errno));
  return {std::move(bytes)};
}

Contents readDocument(const std::string &file, size_t limit) {
  Contents contents = readContents(file, limit);
  if (contents.bytes.find('\0') != std::string::npos)
    contents.error = cat("'", printable(file), "' is UTF-16 or binary; save it as UTF-8");
  return contents;
}

Source::Source(std::string text) : bytes(std::move(text)) {
  for (size_t at = 0; at < bytes.size(); ++at)
    if (bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n'))
      starts.push_back(at + 1);
}

std::string_view Source::line(uint32_t number) const {
  if (number == 0 || number > lines())
    return {};
  const std::string_view rest = std::string_view(bytes).substr(starts[number - 1]);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

size_t Source::offsetOf(const Location &location) const {
  if (location.line == 0 || location.line > lines())
    return bytes.size();
  return std::min(starts[location.line - 1] + std::max(location.column, 1U) - 1, bytes.size());
}

Location Source::locate(const std::string &file, size_t offset, size_t length) const {
  const size_t line = std::ranges::upper_bound(starts, offset) - starts.begin();
  return {file, static_cast<uint32_t>(line), static_cast<uint32_t>(offset - starts[line - 1] + 1),
          static_cast<uint32_t>(length)};
}

Position Source::positionOf(size_t offset) const {
  const Location place = locate({}, std::min(offset, bytes.size()), 0);
  std::string_view before = line(place.line).substr(0, place.column - 1);
  if (place.line == 1 && before.starts_with(kByteOrderMark))
    before.remove_prefix(kByteOrderMark.size());
  return {place.line, utf16Length(before) + 1};
}

Sources::Sources(const std::map<std::string, std::string> &buffers) {
  for (const auto &[file, text] : buffers)
    files[file].emplace(text);
}

const Source *Sources::find(const std::string &file) {
  const auto [entry, added] = files.try_emplace(file);
  if (added)
    if (Contents contents = readContents(file, kMaxSourceBytes); contents.error.empty())
      entry->second.emplace(std::move(contents.bytes));
  return entry->second ? &*entry->second : nullptr;
}

std::pair<Position, Position> Sources::rangeOf(const Location &location) {
  const Source *source = find(location.file);
  if (!source || location.line == 0 || location.line > source->lines()) {
    const Position start{std::max(location.line, 1U), std::max(location.column, 1U)};
    return {start, {start.line, start.column + location.length}};
  }
  const size_t offset = source->offsetOf(location);
  return {source->positionOf(offset), source->positionOf(offset + location.length)};
}

} // namespace cuvet
