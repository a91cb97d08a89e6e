// No bytes make the fatbin reader look outside them.
#include "runtime/ptx/fatbin.h"

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, size_t size) {
  using namespace cuvet::ptx;
  const std::string_view image(reinterpret_cast<const char *>(data), size);
  const std::vector<Code> forms = readImage(image);
  for (const Code &code : forms) {
    if (!code.payload.empty() &&
        (code.payload.begin() < image.begin() || code.payload.end() > image.end()))
      std::abort();
    if (const std::optional<std::string> text = unpack(code);
        text && text->size() > code.unpackedBytes)
      std::abort();
  }
  choosePtx(forms, 90);
  return 0;
}
