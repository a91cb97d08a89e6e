#include "runtime/intercept/unknown.h"

#include "checks/wording.h"
#include "runtime/host/imports.h"
#include "runtime/intercept/hooks.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/session.h"

#include <algorithm>
#include <cerrno>

namespace cuvet::runtime {
namespace {

struct Unknown {
  std::string name;
  void *function;
};

constexpr size_t kMostUnknown = 128;
constinit std::array<std::atomic<const Unknown *>, kMostUnknown> unknown{};

bool hasAny(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return name.find(word) != std::string_view::npos; });
}

void dropConclusions(std::string_view name) {
  const std::string reason = cat(name, " is newer than this version of cuvet");
  hideOrder(reason);
  const bool owns =
      hasAny(name, {"Alloc", "Free", "Create", "Destroy", "Map", "Unmap", "Register", "Unregister",
                    "Open", "Close", "Import", "Release", "Reset", "Load", "Unload"});
  {
    const LockedState state;
    ++state->unseenWork;
    state->uploads.overwrite(0, UINT64_MAX);
    if (owns)
      state->forgetAll();
  }
  session().reporter.gap(
      cat(reason, owns ? ", so what was allocated before it was not checked after it"
                       : ", so its calls were not checked"));
}

void noteCall(const Unknown &function) noexcept {
  const int error = errno;
  if (!Call::current())
    shielded([&] { dropConclusions(function.name); });
  errno = error;
}

// Every register that can hold an argument. Those on the stack stay where they are.
#define PARAMETERS                                                                                 \
  Word a, Word b, Word c, Word d, Word e, Word f, double s, double t, double u, double v,          \
      double w, double x, double y, double z
using AnyFunction = Status (*)(PARAMETERS);

template <size_t Index> Status thunk(PARAMETERS) {
  const Unknown &function = *unknown[Index].load(std::memory_order_acquire);
  noteCall(function);
  [[clang::musttail]] return reinterpret_cast<AnyFunction>(function.function)(a, b, c, d, e, f, s,
                                                                              t, u, v, w, x, y, z);
}

constexpr auto kThunks = []<size_t... Index>(std::index_sequence<Index...>) {
  return std::array<AnyFunction, kMostUnknown>{thunk<Index>...};
}(std::make_index_sequence<kMostUnknown>());

/// The driver must be loaded.
int driverVersion() {
  int version = 0;
  DRIVER(cuDriverGetVersion)(&version);
  return version;
}

} // namespace

bool hasNewerForm(const char *symbol) {
  const std::string_view text = symbol;
  if (!text.starts_with("cu") || text.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") != 2 ||
      !symbolIn(kDriverLibrary, symbol) || driverVersion() <= kNewestKnownVersion)
    return false;
  const std::string name(plainName(symbol));
  const auto formIn = [&](int release) {
    void *function = nullptr;
    CUdriverProcAddressQueryResult result{};
    DRIVER(cuGetProcAddress)(name.c_str(), &function, release, 0, &result);
    return function;
  };
  return formIn(driverVersion()) != formIn(kNewestKnownVersion);
}

void wrapLinked(bool late) {
  if (driverVersion() <= kNewestKnownVersion)
    return;
  const auto wrap = [](const char *symbol) -> void * {
    if (findHook(symbol) || !hasNewerForm(symbol))
      return nullptr;
    void *real = symbolIn(kDriverLibrary, symbol);
    void *wrapped = wrapUnknown(plainName(symbol), real);
    return wrapped != real ? wrapped : nullptr;
  };
  for (const std::string &symbol : redirectImports(kDriverLibrary, wrap))
    if (late)
      dropConclusions(plainName(symbol));
}

void *wrapUnknown(std::string_view name, void *real) {
  if (!hasHook(name) &&
      (hasAny(name, {"Get"}) ||
       !hasAny(name, {"Mem", "Array", "Ipc", "Stream", "Event", "Launch", "Graph", "Ctx"})))
    return real;
  auto fresh = std::make_unique<const Unknown>(std::string(name), real);
  for (size_t index = 0; index < unknown.size(); ++index) {
    const Unknown *known = nullptr;
    if (unknown[index].compare_exchange_strong(known, fresh.get()))
      known = fresh.release();
    if (known->function == real)
      return reinterpret_cast<void *>(kThunks[index]);
  }
  dropConclusions(name);
  return real;
}

} // namespace cuvet::runtime
