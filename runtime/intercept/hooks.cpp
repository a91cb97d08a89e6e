#include "runtime/intercept/hooks.h"

#include "checks/rules.h"
#include "runtime/host/driver_code.h"
#include "runtime/intercept/cupti.h"
#include "runtime/intercept/unknown.h"
#include "runtime/observe/conflicts.h"
#include "runtime/observe/contexts.h"
#include "runtime/observe/device_fault.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/exports.h"
#include "runtime/observe/graphs.h"
#include "runtime/observe/guards.h"
#include "runtime/observe/launches.h"
#include "runtime/observe/leaks.h"
#include "runtime/observe/mailbox.h"
#include "runtime/observe/mappings.h"
#include "runtime/observe/memory.h"
#include "runtime/observe/modules.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/refusals.h"
#include "runtime/observe/session.h"
#include "runtime/observe/transfers.h"
#include "runtime/observe/waits.h"
#include "runtime/observe/watches.h"

#include <algorithm>
#include <cerrno>
#include <dlfcn.h>

namespace cuvet::runtime {
namespace {

Status onInit(Call &call);
Status onGetProcAddress(Call &call);
Status onTable(Call &call);
/// Hooked only so that what the runtime holds gives way to it.
Status onNeedsMemory(Call &call) { return call.forward(); }

struct Hook {
  std::string_view symbol;
  int since;
  Handler handler;

  bool perThreadStream() const { return symbol.ends_with("_ptds") || symbol.ends_with("_ptsz"); }
};

constexpr Hook kHooks[] = {
#define HOOK(symbol, since, handler) {#symbol, since, handler},
#include "runtime/intercept/hooks.def"
#undef HOOK
};

/// A hook, and one function that it passes calls on to.
struct Binding {
  const Hook *hook = nullptr;
  Call::Target target;
};

/// A driver has one function for each hook, which may be asked for in two ways.
constexpr size_t kMostBindings = 2 * std::size(kHooks);
constinit std::array<std::atomic<const Binding *>, kMostBindings> bindings{};

void explainStatus(Call &call, Status status) {
  if (isSticky(status))
    return explainDeviceFault(call, call.name(), status);
  // cudart makes calls with no context in order to learn that it needs one.
  const Api *api = call.target.api;
  if (!call.target.byName || !api || api->effect == Effect::Reset)
    return;
  const Entry entry{.call = call.name(),
                    .releases = api->effect == Effect::Release,
                    .noContext =
                        status == CUDA_ERROR_INVALID_CONTEXT && currentContextHandle() == 0,
                    .shutDown = status == CUDA_ERROR_DEINITIALIZED};
  if (const Verdict verdict = judge(entry); verdict && !call.isLibrary())
    entry.noContext ? reportRefusal(call, verdict, addressOf(api)) : call.report(verdict);
}

Status dispatch(const Binding &binding, const Words &words, double fraction) {
  if (Call::current())
    return binding.target.invoke(words, fraction);
  const int error = errno;
  Call call(binding.target, words, fraction);
  std::optional<Status> status;
  shielded([&] {
    if (!runtimeCall().arguments.api)
      runtimeCall().explained = false;
    checkHandles(call);
    status = binding.hook->handler(call);
    readMailboxes();
    settleSuspicions();
    reportHostAccesses(binding.hook->handler == onWait && call.target.api->wait != Wait::Always);
    if (*status == CUDA_SUCCESS)
      return noteRetry(addressOf(call.target.api));
    explainStatus(call, *status);
    // With no way to see whether the program reads the status, it may well do.
    if (awaitsStatusRead() && !call.target.byName && !watchStatusReads())
      noteStatusRead();
  });
  errno = error;
  if (!status)
    status = call.status();
  return status ? *status : binding.target.invoke(words, fraction);
}

template <size_t Index> Status thunk(CUVET_RAW_PARAMETERS) {
  return dispatch(*bindings[Index].load(std::memory_order_acquire), CUVET_RAW_ARGUMENTS);
}

constexpr auto kThunks = []<size_t... Index>(std::index_sequence<Index...>) {
  return std::array<RawFunction, kMostBindings>{thunk<Index>...};
}(std::make_index_sequence<kMostBindings>());

/// The index of the binding, which is made if it is new. Takes no lock, as the loader's may be
/// held.
std::optional<size_t> bind(const Hook &hook, void *real, bool byName) {
  const auto function = reinterpret_cast<RawFunction>(real);
  for (size_t index = 0; index < bindings.size(); ++index) {
    const Binding *binding = bindings[index];
    if (!binding) {
      const auto *fresh =
          new (std::nothrow) Binding{&hook,
                                     {function, plainName(hook.symbol), findApi(hook.symbol),
                                      hook.perThreadStream(), byName, hook.since}};
      if (!fresh || bindings[index].compare_exchange_strong(binding, fresh))
        return fresh ? std::optional(index) : std::nullopt;
      delete fresh;
    }
    if (binding->hook == &hook && binding->target.function == function &&
        binding->target.byName == byName)
      return index;
  }
  return std::nullopt;
}

void *wrap(const Hook &hook, void *real, bool byName) {
  const std::optional<size_t> index = bind(hook, real, byName);
  return index ? reinterpret_cast<void *>(kThunks[*index]) : real;
}

Status onInit(Call &call) {
  const Status status = call.forward();
  if (status != CUDA_SUCCESS)
    return status;
  Count &attached = session().reporter.tally().attached;
  wrapLinked(attached != 0);
  attached.set(1);
  noteDriverCode(addressOf(reinterpret_cast<void *>(call.target.function)));
  if (!call.target.byName)
    attachCupti();
  return status;
}

/// Whether the lookup has found another function than it would under the newest version known.
bool isUnknown(const Call &call) {
  void *known = nullptr;
  CUdriverProcAddressQueryResult result{};
  call.target.invoke(
      {call.words[0], addressOf(&known), kNewestKnownVersion, call.words[3], addressOf(&result)},
      0);
  return known != *call.pointer<void *>(1);
}

Status onGetProcAddress(Call &call) {
  const Status status = call.forward();
  void **found = call.pointer<void *>(1);
  if (status != CUDA_SUCCESS || !found || !*found)
    return status;
  const std::string_view name = call.pointer<const char>(0);
  const auto version = static_cast<int>(call.words[2]);
  const bool perThread = (call.words[3] & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
  const Hook *chosen = nullptr;
  for (const Hook &hook : kHooks)
    if (hook.since <= version && hook.symbol.starts_with(name) && plainName(hook.symbol) == name &&
        (perThread || !hook.perThreadStream()))
      chosen = &hook;
  if (version > kNewestKnownVersion && isUnknown(call))
    *found = wrapUnknown(name, *found);
  else if (chosen)
    *found = wrap(*chosen, *found, false);
  return status;
}

Status onTable(Call &call) {
  switch (call.target.api->effect) {
  case Effect::Allocate:
    wrapLinked(/*late=*/true);
    return onAllocate(call);
  case Effect::Release:
    return onRelease(call);
  case Effect::Copy:
  case Effect::Fill:
    return onTransfer(call);
  case Effect::Register:
    return onRegister(call);
  case Effect::Unregister:
  case Effect::Alias:
    return onRegistered(call);
  case Effect::Launch:
    return onLaunch(call);
  case Effect::Configure:
    return onConfigure(call);
  case Effect::None:
  case Effect::Reset:
    break;
  }
  return call.forward();
}

const Hook &hookOf(HookId hook) { return kHooks[static_cast<size_t>(hook)]; }

} // namespace

std::optional<HookId> findHook(std::string_view symbol) {
  const Hook *hook = std::ranges::find(kHooks, symbol, &Hook::symbol);
  return hook == std::end(kHooks) ? std::nullopt
                                  : std::optional(static_cast<HookId>(hook - std::begin(kHooks)));
}

bool hasHook(std::string_view name) {
  return std::ranges::any_of(kHooks,
                             [&](const Hook &hook) { return plainName(hook.symbol) == name; });
}

void *behindExported(HookId hook) {
  const char *symbol =
      hookOf(hook).symbol.data(); // NOLINT(bugprone-suspicious-stringview-data-usage)
  void *next = realDlsym()(RTLD_NEXT, symbol);
  // An extension of Python's has its driver loaded out of the global scope.
  return next ? next : symbolIn(kDriverLibrary, symbol);
}

Status callExported(HookId hook, const Words &words, double fraction) {
  static constinit std::array<std::atomic<const Binding *>, std::size(kHooks)> exported{};
  std::atomic<const Binding *> &known = exported[static_cast<size_t>(hook)];
  if (!known.load(std::memory_order_acquire)) {
    void *real = behindExported(hook);
    if (!real)
      return CUDA_ERROR_NOT_FOUND;
    const std::optional<size_t> index = bind(hookOf(hook), real, true);
    if (!index)
      return Call::Target{reinterpret_cast<RawFunction>(real)}.invoke(words, fraction);
    known = bindings[*index].load();
  }
  return dispatch(*known, words, fraction);
}

void *wrapFound(HookId hook, void *real) { return wrap(hookOf(hook), real, true); }

} // namespace cuvet::runtime
