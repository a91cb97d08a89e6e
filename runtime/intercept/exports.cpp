// The ways into CUDA that libcuvet.so exports: the driver's hooked functions, `dlsym`, and the
// calls by which a profiler asks for CUPTI. Any of them may be called before the library's
// constructors.

#include "runtime/host/loader.h"
#include "runtime/intercept/cupti.h"
#include "runtime/intercept/hooks.h"
#include "runtime/intercept/unknown.h"
#include "runtime/observe/session.h"

#include <dlfcn.h>

using namespace cuvet::runtime;

#define HOOK(symbol, since, handler)                                                               \
  EXPORT Status symbol(CUVET_RAW_PARAMETERS) {                                                     \
    return callExported(HookId::symbol, CUVET_RAW_ARGUMENTS);                                      \
  }
#include "runtime/intercept/hooks.def"
#undef HOOK

#define CUPTI_CLAIM(symbol)                                                                        \
  EXPORT Status symbol(Word first, Word second, Word third, Word fourth) {                         \
    return claimCupti(#symbol, addressOf(__builtin_return_address(0)),                             \
                      {first, second, third, fourth});                                             \
  }
CUPTI_CLAIM(cuptiSubscribe)
CUPTI_CLAIM(cuptiSubscribe_v2)
CUPTI_CLAIM(cuptiActivityRegisterCallbacks)

namespace {

bool isOwn(const void *function) {
  Dl_info found{};
  Dl_info own{};
  return dladdr(function, &found) != 0 && dladdr(reinterpret_cast<void *>(&isOwn), &own) != 0 &&
         found.dli_fbase == own.dli_fbase;
}

/// Says whether the name is too new to have a hook, and if so sets what `dlsym` gives for it.
bool findNewer(void *handle, const char *name, void *&found) {
  shielded([&] {
    found = hasNewerForm(name) ? realDlsym()(handle, name) : nullptr;
    if (found)
      found = wrapUnknown(cuvet::plainName(name), found);
  });
  return found != nullptr;
}

/// Says whether the name is hooked, and if so sets what `dlsym` gives for it.
bool findHooked(void *handle, const char *name, void *&found) noexcept {
  if (isCuptiClaim(name))
    shielded(releaseCupti);
  const std::optional<HookId> hook = findHook(name);
  if (!hook)
    return findNewer(handle, name, found);
  found = realDlsym()(handle, name);
  if (found && !isOwn(found))
    found = wrapFound(*hook, found);
  // A program that looks for the driver this way must not take the hook for one.
  else if (found && !behindExported(*hook))
    found = realDlsym()(RTLD_NEXT, name);
  return true;
}

} // namespace

// Under another name, as the C library declares it noexcept, which rules a tail call out.
EXPORT void *findSymbol(void *handle, const char *name) asm("dlsym");
void *findSymbol(void *handle, const char *name) {
  // Not strncmp: a sanitizer calls this while it is looking for the real one.
  if (handle != RTLD_NEXT && name[0] == 'c' && name[1] == 'u') {
    if (void *found = nullptr; findHooked(handle, name, found))
      return found;
  }
  // The loader finds the caller by the return address, and RTLD_NEXT and RTLD_DEFAULT depend on it.
  [[clang::musttail]] return realDlsym()(handle, name);
}
