#include "runtime/intercept/cupti.h"

#include "checks/rules.h"
#include "checks/wording.h"
#include "runtime/host/driver_code.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/refusals.h"
#include "runtime/observe/session.h"
#include "runtime/observe/transfers.h"

#include <algorithm>
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_runtime_cbid.h>
#include <dlfcn.h>
#include <driver_types.h>

namespace cuvet::runtime {
namespace {

constexpr std::string_view kUnchecked =
    ", so calls that cudart refuses by itself, such as for a bad symbol or pitch, were not checked";

/// Callbacks need none of them, and each takes over a millisecond to make. A profiler that takes
/// CUPTI over gets them when it first needs them.
constexpr size_t kUsualBuffers = 3;

constexpr std::array<CUpti_CallbackId, 2> kStatusReads{
    CUPTI_RUNTIME_TRACE_CBID_cudaGetLastError_v3020,
    CUPTI_RUNTIME_TRACE_CBID_cudaPeekAtLastError_v3020};

enum class Stage : uint8_t { Unused, Attaching, Subscribed, Released };

constinit std::atomic<Stage> stage = Stage::Unused;
void *library;
CUpti_SubscriberHandle subscriber;
constinit std::array<const Api *, CUPTI_RUNTIME_TRACE_CBID_SIZE> rows{};

#define CUPTI(function) reinterpret_cast<decltype(&(function))>(realDlsym()(library, #function))

/// The program's own copy if it has one, and otherwise the one that fits the driver.
void *loadCupti() {
  for (const char *name : {"libcupti.so.13", "libcupti.so.12"})
    if (void *loaded = dlopen(name, RTLD_LAZY | RTLD_NOLOAD))
      return loaded;
  int version = 0;
  DRIVER(cuDriverGetVersion)(&version);
  const char *home = std::getenv("CUDA_HOME");
  const std::string root = home && *home == '/' ? home : "/usr/local/cuda";
  for (int major = std::min(version / 1000, 13); major >= 12; --major)
    for (const std::string &folder :
         {std::string(), root + "/lib64/", root + "/extras/CUPTI/lib64/"})
      if (void *loaded = dlopen(cat(folder, "libcupti.so.", major).c_str(), RTLD_LAZY))
        return loaded;
  return nullptr;
}

/// CUPTI's names end in the version that brought them: "cudaMemcpy_ptds_v7000".
const Api *rowOf(std::string_view name) {
  const Api *api = findApi(name.substr(0, name.rfind("_v")));
  if (!api || api->effect == Effect::Launch)
    return nullptr;
  return api->effect != Effect::None || api->wait == Wait::Always || api->has(Role::Symbol)
             ? api
             : nullptr;
}

void onReturn(const Arguments &arguments, int error) {
  const Api &api = *arguments.api;
  if (error == cudaErrorCudartUnloading) {
    const bool releases = api.effect == Effect::Release || api.effect == Effect::Unregister;
    const bool idle = api.effect == Effect::None || api.effect == Effect::Reset ||
                      (releases && arguments.get(Role::Pointer) == 0);
    if (Caller caller; !idle && !caller.isLibrary())
      caller.report(judge(Entry{.call = api.name, .releases = releases, .shutDown = true}));
  } else if (api.effect == Effect::Copy || api.effect == Effect::Fill || api.has(Role::Symbol)) {
    explainRuntimeFailure(arguments, error);
  }
}

// No call with a row has two 32-bit parameters in a row, so CUPTI's struct has a word for each.
void onCallback(void *, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
  if (domain != CUPTI_CB_DOMAIN_RUNTIME_API || id >= rows.size())
    return;
  if (std::ranges::count(kStatusReads, id) != 0)
    return shielded(noteStatusRead);
  if (!rows[id])
    return;
  const auto &callback = *static_cast<const CUpti_CallbackData *>(data);
  RuntimeCall &call = runtimeCall();
  if (callback.callbackSite == CUPTI_API_ENTER) {
    call = {{rows[id], static_cast<const Word *>(callback.functionParams)}};
    return;
  }
  if (const int error = *static_cast<const int *>(callback.functionReturnValue);
      error != cudaSuccess && call.arguments.api && !call.explained)
    shielded([&] { onReturn(call.arguments, error); });
  call = {};
}

/// Has CUPTI make `to` buffers of activity records for each new context, if it now makes `from`.
void changeBuffers(size_t from, size_t to) {
  constexpr CUpti_ActivityAttribute kCount = CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_PRE_ALLOCATE_VALUE;
  size_t count = 0;
  size_t bytes = sizeof count;
  if (CUPTI(cuptiActivityGetAttribute)(kCount, &bytes, &count) == CUPTI_SUCCESS && count == from)
    CUPTI(cuptiActivitySetAttribute)(kCount, &bytes, &to);
}

void unsubscribe() {
  changeBuffers(0, kUsualBuffers);
  CUPTI(cuptiUnsubscribe)(subscriber);
  runtimeCall() = {};
}

} // namespace

void attachCupti() {
  if (Stage expected = Stage::Unused; !stage.compare_exchange_strong(expected, Stage::Attaching)) {
    if (expected == Stage::Released)
      session().reporter.gap(cat("the program uses CUPTI", kUnchecked));
    return;
  }
  library = loadCupti();
  if (!library || CUPTI(cuptiSubscribe)(&subscriber, onCallback, nullptr) != CUPTI_SUCCESS) {
    session().reporter.gap(cat(library ? "CUPTI is in use" : "CUPTI was not found", kUnchecked));
    return;
  }
  noteDriverCode(addressOf(realDlsym()(library, "cuptiSubscribe")));
  changeBuffers(kUsualBuffers, 0);
  const auto nameOf = CUPTI(cuptiGetCallbackName);
  const auto enable = CUPTI(cuptiEnableCallback);
  for (CUpti_CallbackId id = 1; id < rows.size(); ++id) {
    const char *name = nullptr;
    if (nameOf(CUPTI_CB_DOMAIN_RUNTIME_API, id, &name) == CUPTI_SUCCESS && name)
      rows[id] = rowOf(name);
    if (rows[id])
      enable(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, id);
  }
  if (Stage expected = Stage::Attaching;
      !stage.compare_exchange_strong(expected, Stage::Subscribed))
    unsubscribe();
}

bool watchStatusReads() {
  return stage == Stage::Subscribed && std::ranges::all_of(kStatusReads, [](CUpti_CallbackId id) {
           return CUPTI(cuptiEnableCallback)(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, id) ==
                  CUPTI_SUCCESS;
         });
}

void releaseCupti() {
  if (stage.exchange(Stage::Released) != Stage::Subscribed || !existingSession())
    return;
  unsubscribe();
  session().reporter.gap(cat("the program took CUPTI over", kUnchecked, " from then on"));
}

bool isCuptiClaim(std::string_view symbol) {
  return symbol.starts_with("cuptiSubscribe") || symbol == "cuptiActivityRegisterCallbacks";
}

Status claimCupti(const char *symbol, uint64_t caller, const std::array<Word, 4> &words) {
  void *real = realDlsym()(RTLD_NEXT, symbol);
  shielded([&] {
    releaseCupti();
    if (const std::optional<LoadedFile> file = real ? std::nullopt : loadedFileAt(caller))
      real = symbolIn(file->path.c_str(), symbol);
  });
  for (const char *name : {"libcupti.so.13", "libcupti.so.12"})
    real = real ? real : symbolIn(name, symbol);
  if (!real)
    return CUPTI_ERROR_NOT_INITIALIZED;
  return std::apply(reinterpret_cast<Status (*)(Word, Word, Word, Word)>(real), words);
}

} // namespace cuvet::runtime
