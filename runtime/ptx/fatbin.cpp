#include "runtime/ptx/fatbin.h"

#include <algorithm>
#include <cstring>
#include <lz4.h>
#include <zstd.h>

namespace cuvet::ptx {
namespace {

constexpr uint32_t kWrapperMagic = 0x466243b1;
constexpr uint32_t kFatbinMagic = 0xba55ed50;
constexpr uint32_t kElfMagic = 0x464c457f;
constexpr uint16_t kPtxKind = 1;
constexpr uint16_t kCubinKind = 2;
constexpr uint64_t kLz4Flag = 0x2000;
constexpr uint64_t kZstdFlag = 0x8000;
constexpr uint64_t kExactFlag = 0x100000;
constexpr uint64_t kFamilyFlag = 0x200000;
constexpr size_t kLargestPtx = size_t{1} << 30;
/// A damaged header must not cost a gigabyte. Only a short text, of tables, packs better than this.
constexpr size_t kBestRatio = 1024;
constexpr size_t kSmallPtx = size_t{16} << 20;

struct Wrapper {
  uint32_t magic;
  uint32_t version;
  const void *fatbin;
};

struct FatbinHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t headerBytes;
  uint64_t entryBytes;
};

struct EntryHeader {
  uint16_t kind;
  uint16_t version;
  uint32_t headerBytes;
  uint64_t payloadBytes;
  uint32_t packedBytes;
  uint32_t optionsOffset;
  uint32_t codeVersion;
  uint32_t architecture;
  uint32_t nameOffset;
  uint32_t nameBytes;
  uint64_t flags;
  uint64_t reserved;
  uint64_t unpackedBytes;
};

template <class Header> Header load(const void *bytes) {
  Header header;
  std::memcpy(&header, bytes, sizeof header);
  return header;
}

Code codeOf(const EntryHeader &entry, std::string_view bytes) {
  const std::string_view payload = bytes.substr(entry.headerBytes, entry.payloadBytes);
  Code code{.isPtx = entry.kind == kPtxKind,
            .architecture = entry.architecture,
            .suffix = entry.flags & kExactFlag    ? Code::Suffix::Exact
                      : entry.flags & kFamilyFlag ? Code::Suffix::Family
                                                  : Code::Suffix::None,
            .header = bytes.substr(0, entry.headerBytes),
            .payload = payload,
            .unpackedBytes = payload.size()};
  if (entry.flags & (kLz4Flag | kZstdFlag)) {
    code.packing = entry.flags & kZstdFlag ? Code::Packing::Zstd : Code::Packing::Lz4;
    code.payload = payload.substr(0, entry.packedBytes);
    code.unpackedBytes = entry.unpackedBytes;
  }
  return code;
}

bool runsOn(const Code &code, unsigned architecture) {
  if (code.suffix == Code::Suffix::Exact)
    return code.architecture == architecture;
  const bool portable = code.isPtx && code.suffix == Code::Suffix::None;
  return code.architecture <= architecture &&
         (portable || code.architecture / 10 == architecture / 10);
}

} // namespace

bool isWrapper(const void *image) { return load<uint32_t>(image) == kWrapperMagic; }

std::string_view bytesOf(const void *image) {
  if (isWrapper(image))
    image = load<Wrapper>(image).fatbin;
  if (!image || load<uint32_t>(image) == kElfMagic)
    return {};
  const auto *bytes = static_cast<const char *>(image);
  if (load<uint32_t>(image) != kFatbinMagic)
    return bytes;
  const auto header = load<FatbinHeader>(image);
  return {bytes, header.headerBytes + header.entryBytes};
}

std::vector<Code> readImage(std::string_view image) {
  if (image.size() < sizeof(FatbinHeader))
    return {};
  const auto header = load<FatbinHeader>(image.data());
  if (header.magic == kElfMagic)
    return {};
  if (header.magic != kFatbinMagic)
    return {{.isPtx = true, .payload = image, .unpackedBytes = image.size()}};
  if (header.version != 1 || header.headerBytes > image.size())
    return {};

  std::vector<Code> forms;
  std::string_view rest = image.substr(header.headerBytes, header.entryBytes);
  while (rest.size() >= sizeof(EntryHeader)) {
    const auto entry = load<EntryHeader>(rest.data());
    if (entry.headerBytes < sizeof entry || entry.headerBytes > rest.size() ||
        entry.payloadBytes > rest.size() - entry.headerBytes)
      return {};
    if (entry.kind == kPtxKind || entry.kind == kCubinKind)
      forms.push_back(codeOf(entry, rest));
    rest.remove_prefix(entry.headerBytes + entry.payloadBytes);
  }
  return forms;
}

std::optional<Code> choosePtx(const std::vector<Code> &forms, unsigned architecture) {
  // The driver takes the latest machine code, or else the latest PTX. Under another target, the
  // same source may be another program.
  const auto rank = [](const Code &code) { return std::pair(!code.isPtx, code.architecture); };
  std::vector<Code> usable = forms;
  std::erase_if(usable, [&](const Code &code) { return !runsOn(code, architecture); });
  if (usable.empty())
    return std::nullopt;
  const Code taken = std::ranges::max(usable, {}, rank);
  std::optional<Code> source;
  for (const Code &code : usable)
    if (rank(code) == rank(taken) && code.suffix != taken.suffix)
      return std::nullopt;
    else if (!source && code.isPtx && code.architecture == taken.architecture &&
             code.suffix == taken.suffix)
      source = code;
  return source;
}

std::optional<std::string> unpack(const Code &code) {
  // The text is padded with zeros.
  if (code.packing == Code::Packing::Plain)
    return std::string(code.payload.substr(0, code.payload.find('\0')));
  const size_t believable = std::clamp(code.payload.size() * kBestRatio, kSmallPtx, kLargestPtx);
  if (code.unpackedBytes > believable || code.payload.size() > kLargestPtx)
    return std::nullopt;
  std::string text(code.unpackedBytes, '\0');
  const size_t bytes =
      code.packing == Code::Packing::Zstd
          ? ZSTD_decompress(text.data(), text.size(), code.payload.data(), code.payload.size())
          : LZ4_decompress_safe(code.payload.data(), text.data(),
                                static_cast<int>(code.payload.size()),
                                static_cast<int>(text.size()));
  if (bytes != text.size())
    return std::nullopt;
  text.resize(std::strlen(text.c_str()));
  return text;
}

std::string packLike(std::string_view header, std::string text) {
  if (header.empty())
    return text;
  constexpr size_t kAlignment = 8;
  text.resize((text.size() / kAlignment + 1) * kAlignment);
  auto entry = load<EntryHeader>(header.data());
  entry.flags &= ~(kLz4Flag | kZstdFlag);
  entry.payloadBytes = text.size();
  entry.packedBytes = entry.unpackedBytes = 0;
  const FatbinHeader outer{kFatbinMagic, 1, sizeof outer, header.size() + text.size()};
  return std::string(reinterpret_cast<const char *>(&outer), sizeof outer)
      .append(reinterpret_cast<const char *>(&entry), sizeof entry)
      .append(header.substr(sizeof entry))
      .append(text);
}

} // namespace cuvet::ptx
