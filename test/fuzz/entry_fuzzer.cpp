// No bytes upset the readers of cache entries, even if they pass the checksums.
#include "tool/cache/bytes.h"
#include "tool/frontend/layer.h"
#include "tool/frontend/parsed.h"
#include "tool/lint/remembered.h"

#include "llvm/Support/xxhash.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, size_t size) {
  using namespace cuvet;
  const std::string bytes(data, data + size);
  if (const auto parsed = frontend::Parsed::decode(bytes))
    if (frontend::Parsed::decode(parsed->encode())->modules != parsed->modules)
      llvm::report_fatal_error("an entry changed on its way");
  frontend::Layer::decode({nullptr, bytes});
  lint::decodeOutcome(bytes);

  const std::uint64_t sum = llvm::xxh3_64bits(bytes);
  frontend::unpack(cache::compress(bytes + std::string(reinterpret_cast<const char *>(&sum), 8)));

  cache::InputChecker checker(llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>());
  checker.unchanged(cache::compress(bytes), {cache::Reader(bytes).texts(), {"/a", "/a/b"}});
  return 0;
}
