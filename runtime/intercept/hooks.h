// The hooks on the driver's functions, and the way from each to its handler.
//
// A program reaches the driver by linking, by dlsym or by cuGetProcAddress, and gets a hook each
// way. A hook passes the call on exactly once, unless a guard stands in for the driver, and lets no
// exception out. Calls made from inside a hook, and any function with no hook, go straight through.
#pragma once

#include "runtime/observe/call.h"

namespace cuvet::runtime {

enum class HookId : uint16_t {
#define HOOK(symbol, since, handler) symbol,
#include "runtime/intercept/hooks.def"
#undef HOOK
};

std::optional<HookId> findHook(std::string_view symbol);
/// Whether any form of the function that has this plain name is hooked.
bool hasHook(std::string_view name);

/// What the exported function of this hook does.
Status callExported(HookId hook, const Words &words, double fraction);
/// Null where no driver is loaded, or it lacks the function.
void *behindExported(HookId hook);

/// A function that checks its call and passes it on to `real`.
void *wrapFound(HookId hook, void *real);

} // namespace cuvet::runtime
