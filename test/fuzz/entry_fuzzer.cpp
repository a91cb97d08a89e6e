// No bytes upset the readers of cache entries, even if they pass the checksums.
#include "tool/analysis/aftermath.h"
#include "tool/analysis/record.h"
#include "tool/cache/bytes.h"
#include "tool/frontend/layer.h"
#include "tool/frontend/parsed.h"
#include "tool/ir/pack.h"
#include "tool/lint/remembered.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, size_t size) {
  using namespace cuvet;
  const std::string bytes(data, data + size);
  if (const auto parsed = frontend::Parsed::decode({nullptr, bytes}))
    if (frontend::Parsed::decode({nullptr, parsed->encode()})->encode() != parsed->encode())
      llvm::report_fatal_error("an entry changed on its way");
  frontend::Layer::decode({nullptr, bytes});
  lint::decodeOutcome(bytes);
  const analysis::Program nothing({}, {});
  analysis::Record::decode(nothing, {nullptr, bytes});
  analysis::Aftermath::decode(nothing, bytes);

  const std::string part = cache::compress(bytes);
  if (auto module = ir::unpack(cache::Blob::of(cache::Writer().text(part).text(part).bytes)))
    std::ignore = ir::loadBodies(*module);

  cache::InputChecker checker(llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>());
  checker.unchanged(cache::compress(bytes), {cache::Reader(bytes).texts(), {"/a", "/a/b"}});
  return 0;
}
