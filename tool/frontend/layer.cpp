#include "tool/frontend/layer.h"

#include "tool/cache/bytes.h"
#include "tool/project/files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <array>

namespace cuvet::frontend {
namespace {
using llvm::StringRef;

/// The macro that an argument defines or undefines, or nothing.
StringRef macroOf(StringRef argument) {
  if (!argument.consume_front("-D") && !argument.consume_front("-U"))
    return {};
  return argument.take_until([](char c) { return c == '=' || c == '('; });
}

/// The folder that an argument has searched before the libraries', or nothing.
StringRef folderOf(StringRef argument) {
  return argument.consume_front("-I") || argument.consume_front("-iquote") ? argument : StringRef();
}

/// The macros with which programs configure the C library and the toolkit.
bool isBaseMacro(StringRef name) {
  return name == "NDEBUG" ||
         llvm::any_of(std::array{"_", "CUDA_", "CCCL_", "CUB_", "THRUST_"},
                      [&](StringRef prefix) { return name.starts_with(prefix); });
}

bool hasAny(llvm::vfs::FileSystem &files, StringRef folder, llvm::ArrayRef<std::string> names) {
  StringRef absentFolder;
  for (const StringRef name : names) {
    const StringRef first = name.split('/').first;
    if (first == absentFolder)
      continue;
    if (!files.exists(project::join(folder, first)))
      absentFolder = first;
    else if (const auto status = files.status(project::join(folder, name));
             status && !status->isDirectory())
      return true;
  }
  return false;
}

constexpr size_t kSizeBytes = sizeof(std::uint64_t);

} // namespace

std::uint32_t hashOfName(StringRef name) { return llvm::xxh3_64bits(name); }

// Clang wants its bytes aligned, so they come first, and their size last.
std::string Layer::encode() const {
  cache::Writer writer{precompiled.str()};
  writer.text(source).texts(headers).texts(lookups).text(inputs).text(libraryError);
  writer.numbers(identifiers).number(isUsers).texts(files.paths).number(files.differOnDevice);
  writer.texts(libraryNames).texts(libraryPaths).numbers(declarations);
  std::array<char, kSizeBytes> size{};
  llvm::support::endian::write64le(size.data(), precompiled.size());
  return std::move(writer.bytes.append(size.data(), size.size()));
}

std::optional<Layer> Layer::decode(cache::Blob blob) {
  if (blob.bytes.size() < kSizeBytes)
    return std::nullopt;
  const StringRef bytes = blob.bytes.drop_back(kSizeBytes);
  const std::uint64_t size = llvm::support::endian::read64le(bytes.end());
  cache::Reader reader(bytes.substr(size));
  Layer layer{.blob = std::move(blob),
              .precompiled = bytes.take_front(size),
              .source = reader.text(),
              .headers = reader.texts(),
              .lookups = reader.texts(),
              .inputs = reader.text(),
              .libraryError = reader.text()};
  layer.identifiers = reader.numbers<std::uint32_t>();
  layer.isUsers = reader.number() != 0;
  layer.files = {reader.texts(), reader.number() != 0};
  layer.libraryNames = reader.texts();
  layer.libraryPaths = reader.texts();
  layer.declarations = reader.numbers<std::uint64_t>();
  return reader.finished() ? std::optional(std::move(layer)) : std::nullopt;
}

bool Layer::mentions(StringRef name) const {
  return std::ranges::binary_search(identifiers, hashOfName(name));
}

bool Layer::fits(const project::Unit &unit, llvm::vfs::FileSystem &files) const {
  return isUsers || llvm::none_of(unit.arguments, [&](StringRef argument) {
           if (const StringRef macro = macroOf(argument); !macro.empty())
             return !isBaseMacro(macro) && mentions(macro);
           const StringRef folder = folderOf(argument);
           return !folder.empty() && hasAny(files, folder, lookups);
         });
}

std::string describeLayer(llvm::ArrayRef<std::string> headers, bool isUsers) {
  if (isUsers)
    return '"' + llvm::sys::path::filename(headers.back()).str();
  return headers.empty() ? "prelude" : "<" + llvm::join(headers, " ") + ">";
}

project::Unit baseOf(const project::Unit &unit) {
  project::Unit base{.directory = "/", .language = unit.language, .arguments = unit.arguments};
  std::erase_if(base.arguments, [](StringRef argument) {
    const StringRef macro = macroOf(argument);
    return (!macro.empty() && !isBaseMacro(macro)) || !folderOf(argument).empty() ||
           argument.starts_with("--include=");
  });
  return base;
}

project::Unit afterLayer(project::Unit unit, const Layer &layer) {
  std::erase_if(unit.arguments, [&](StringRef argument) {
    const StringRef macro = macroOf(argument);
    return layer.isUsers ? !macro.empty() : isBaseMacro(macro);
  });
  return unit;
}

} // namespace cuvet::frontend
