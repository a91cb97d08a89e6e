// The byte form of cache entries and of workers' messages: numbers, strings and lists of them.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cuvet::cache {

/// Numbers below this take one byte.
constexpr unsigned kFirstLong = 0x80;

/// Bytes, and what keeps them in memory.
struct Blob {
  std::shared_ptr<const void> owner;
  llvm::StringRef bytes;

  static Blob of(std::string bytes);
};

class Writer {
public:
  Writer &number(std::uint64_t value) {
    if (value >= kFirstLong)
      return longNumber(value);
    bytes.push_back(static_cast<char>(value));
    return *this;
  }
  Writer &text(llvm::StringRef value);

  template <class Texts> Writer &texts(const Texts &values) {
    number(std::size(values));
    for (const auto &value : values)
      text(value);
    return *this;
  }

  template <class Numbers> Writer &numbers(const Numbers &values) {
    number(std::size(values));
    for (const auto value : values)
      number(value);
    return *this;
  }

  std::string bytes;

private:
  Writer &longNumber(std::uint64_t value);
};

/// Safe on any bytes: past the first that make no sense, it gives zeros and empty strings.
class Reader {
public:
  explicit Reader(llvm::StringRef bytes) : rest(bytes) {}

  std::uint64_t number();
  /// The length of a list, which cannot be more than there are bytes left.
  std::uint64_t count();
  llvm::StringRef text();
  std::vector<std::string> texts();

  template <class Number> std::vector<Number> numbers() {
    std::vector<Number> values(count());
    for (Number &value : values)
      value = number();
    return values;
  }

  /// Whether all that was read was there, and nothing is left.
  bool finished() const { return !failed && rest.empty(); }

private:
  std::uint64_t fail();

  llvm::StringRef rest;
  bool failed = false;
};

std::string compress(llvm::StringRef bytes);
/// Gives nothing for bytes that `compress` did not write.
std::optional<std::string> decompress(llvm::StringRef bytes);

/// A hash of 16 bytes that stands for its input.
std::string digest(llvm::StringRef bytes);

} // namespace cuvet::cache
