// No text upsets the reading, the tracing or the instrumenting of PTX.
#include "runtime/ptx/instrument.h"
#include "runtime/ptx/signals.h"
#include "runtime/ptx/tracer.h"

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, size_t size) {
  using namespace cuvet::ptx;
  Module module(std::string(data, data + size));
  for (const Declaration &declaration : module.outline().declarations) {
    const std::optional<Entry> entry = module.read(declaration.name, kTraceSteps);
    if (!entry)
      continue;
    std::vector<Parameter> parameters;
    while (parameters.size() < entry->parameters.size())
      parameters.push_back({16 * parameters.size(), 16});
    const std::vector<std::byte> arguments(16 * parameters.size(), std::byte{4});
    findSignals(*entry, &module.outline());
    trace(*entry, {.parameters = parameters,
                   .arguments = arguments,
                   .memory = [](uint64_t, size_t) { return std::nullopt; }});
    const bool every = size % 2 != 0;
    const auto result = instrument(module.outline(), declaration.name, parameters,
                                   {every, every, every, std::vector<uint32_t>(every, 0)});
    if (const auto *code = std::get_if<Instrumented>(&result))
      for (const Window &window : code->checks.windows)
        if (window.argumentOffset >= arguments.size())
          std::abort();
  }
  return 0;
}
