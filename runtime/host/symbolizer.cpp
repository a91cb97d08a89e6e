#include "runtime/host/symbolizer.h"

#include "runtime/host/names.h"
#include "runtime/host/process.h"

#include <backtrace.h>
#include <filesystem>
#include <mutex>

namespace cuvet::runtime {
namespace {

std::mutex mutex;
backtrace_state *state = nullptr;
constinit std::optional<MemoryMap> known;

void ignoreError(void *, const char *, int) {}

/// libbacktrace knows only the files that were loaded when its state was made, and cannot free a
/// state. So a new one is made only on meeting a file that the last one may not know.
/// One thread at a time uses it, or each would read the same debug information into a copy of its
/// own.
template <class Use> void withState(const LoadedFile &file, uint64_t address, Use use) {
  const std::scoped_lock lock(mutex);
  const Mapping *mapping = known ? known->find(address) : nullptr;
  if (!mapping || (!file.writable && mapping->name.empty())) {
    known.emplace();
    state = backtrace_create_state("/proc/self/exe", 0, ignoreError, nullptr);
  }
  use();
}

} // namespace

std::optional<Variable> variableAt(uint64_t address) {
  const std::optional<LoadedFile> file = loadedFileAt(address);
  if (!file)
    return std::nullopt;
  std::optional<Variable> variable;
  withState(*file, address, [&] {
    backtrace_syminfo(
        state, address,
        [](void *data, uintptr_t, const char *name, uintptr_t base, uintptr_t bytes) {
          if (name)
            *static_cast<std::optional<Variable> *>(data) = {name, base, bytes};
        },
        ignoreError, &variable);
  });
  return variable;
}

std::vector<Frame> symbolize(std::span<const uint64_t> returnAddresses) {
  std::vector<Frame> frames;
  for (const uint64_t returnAddress : returnAddresses) {
    const uint64_t call = returnAddress - 1;
    const std::optional<LoadedFile> file = loadedFileAt(call);
    std::vector<Frame> inlined;
    if (file)
      withState(*file, call, [&] {
        backtrace_pcinfo(
            state, call,
            [](void *data, uintptr_t, const char *source, int line, const char *function) {
              static_cast<std::vector<Frame> *>(data)->push_back(
                  {.function = function ? demangle(function) : "",
                   .location = {.file =
                                    std::filesystem::path(source ? source : "").lexically_normal(),
                                .line = static_cast<uint32_t>(line)}});
              return 0;
            },
            ignoreError, &inlined);
      });
    if (inlined.empty())
      inlined.emplace_back();
    if (const std::optional<Variable> symbol =
            inlined.back().function.empty() ? variableAt(call) : std::nullopt)
      inlined.back().function = demangle(symbol->symbol);
    for (Frame &frame : inlined) {
      frame.module = file ? file->path : "";
      frame.offset = call - (file ? file->bias : 0);
      frames.push_back(std::move(frame));
    }
  }
  return frames;
}

} // namespace cuvet::runtime
