#include "tool/ir/module.h"

#include "llvm/Support/xxhash.h"

#include <cstring>
#include <type_traits>

namespace cuvet::ir {
namespace {

/// Visits each table of plain records, in the order of the byte form.
template <class AnyModule, class Visit> void forEachTable(AnyModule &module, Visit visit) {
  visit(module.sites);
  visit(module.types);
  visit(module.variables);
  visit(module.fields);
  visit(module.functions);
  visit(module.parameters);
  visit(module.declarators);
  visit(module.arguments);
  visit(module.blocks);
  visit(module.instructions);
}

template <class Sequence> void write(std::string &bytes, const Sequence &items) {
  static_assert(std::has_unique_object_representations_v<typename Sequence::value_type>);
  const uint64_t count = items.size();
  bytes.append(reinterpret_cast<const char *>(&count), sizeof count);
  bytes.append(reinterpret_cast<const char *>(items.data()), count * sizeof items[0]);
}

template <class Sequence> void read(std::string_view &bytes, Sequence &items) {
  uint64_t count = 0;
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char *>(&count), sizeof count));
  count = std::min<uint64_t>(count, bytes.size() / sizeof items[0]);
  items.resize(count);
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char *>(items.data()), count * sizeof items[0]));
}

uint64_t checksum(std::string_view bytes) { return llvm::xxh3_64bits(llvm::StringRef(bytes)); }

} // namespace

std::string serialize(const Module &module) {
  size_t size = sizeof(uint64_t) * (module.strings.size() + 32);
  for (const std::string &text : module.strings)
    size += text.size();
  forEachTable(module, [&](const auto &table) { size += std::span(table).size_bytes(); });
  std::string bytes;
  bytes.reserve(size);
  write(bytes,
        std::vector<uint64_t>{module.devicePass, module.runsBeforeMain, module.strings.size()});
  for (const std::string &text : module.strings)
    write(bytes, text);
  forEachTable(module, [&](const auto &table) { write(bytes, table); });
  const uint64_t sum = checksum(bytes);
  return bytes.append(reinterpret_cast<const char *>(&sum), sizeof sum);
}

std::optional<Module> deserialize(std::string_view bytes) {
  uint64_t sum = 0;
  if (bytes.size() <= sizeof sum)
    return std::nullopt;
  std::memcpy(&sum, bytes.data() + bytes.size() - sizeof sum, sizeof sum);
  bytes.remove_suffix(sizeof sum);
  if (sum != checksum(bytes))
    return std::nullopt;

  std::vector<uint64_t> header;
  read(bytes, header);
  if (header.size() != 3 || header[2] > bytes.size())
    return std::nullopt;
  Module module{.devicePass = header[0] != 0, .runsBeforeMain = header[1] != 0};
  module.strings.resize(header[2]);
  for (std::string &text : module.strings)
    read(bytes, text);
  forEachTable(module, [&](auto &table) { read(bytes, table); });
  return module;
}

} // namespace cuvet::ir
