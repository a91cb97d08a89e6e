#include "tool/cache/bytes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/LEB128.h"

#include <array>

#include <zstd.h>

namespace cuvet::cache {
namespace {
/// Far above the IR of any real file. It keeps a false length from taking all memory.
constexpr std::uint64_t kLargestUnpacked = 1U << 30U;
/// LLVM shifts by more than 64 bits if zeros pad a number beyond this.
constexpr size_t kLongestNumber = 10;
} // namespace

Blob Blob::of(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {owner, *owner};
}

Writer &Writer::longNumber(std::uint64_t value) {
  std::array<std::uint8_t, 10> encoded{};
  bytes += llvm::toStringRef({encoded.data(), llvm::encodeULEB128(value, encoded.data())});
  return *this;
}

Writer &Writer::text(llvm::StringRef value) {
  number(value.size()).bytes += value;
  return *this;
}

std::uint64_t Reader::fail() {
  failed = true;
  rest = "";
  return 0;
}

std::uint64_t Reader::number() {
  unsigned length = 0;
  const char *error = nullptr;
  const auto value = llvm::decodeULEB128(rest.bytes_begin(), &length,
                                         rest.take_front(kLongestNumber).bytes_end(), &error);
  rest = rest.substr(length);
  return error ? fail() : value;
}

std::uint64_t Reader::count() {
  const std::uint64_t value = number();
  return value > rest.size() ? fail() : value;
}

llvm::StringRef Reader::text() {
  const std::uint64_t size = count();
  return std::exchange(rest, rest.drop_front(size)).take_front(size);
}

std::vector<std::string> Reader::texts() {
  std::vector<std::string> values(count());
  for (std::string &value : values)
    value = text();
  return values;
}

std::string compress(llvm::StringRef bytes) {
  // Making a context takes longer than a small entry does.
  thread_local ZSTD_CCtx *const context = ZSTD_createCCtx();
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(
      ZSTD_compressCCtx(context, packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  packed.shrink_to_fit();
  return packed;
}

std::optional<std::string> decompress(llvm::StringRef bytes) {
  const std::uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size > kLargestUnpacked)
    return std::nullopt;
  thread_local ZSTD_DCtx *const context = ZSTD_createDCtx();
  std::string unpacked(size, '\0');
  if (ZSTD_decompressDCtx(context, unpacked.data(), size, bytes.data(), bytes.size()) != size)
    return std::nullopt;
  return unpacked;
}

std::string digest(llvm::StringRef bytes) {
  return llvm::toStringRef(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes))).str();
}

} // namespace cuvet::cache
