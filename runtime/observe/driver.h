// The runtime's own calls into the driver, which pass by the hooks.
//
// None of them starts CUDA: each is made inside a call of the program's, or at exit after one.
#pragma once

#include "runtime/host/loader.h"
#include "runtime/host/process.h"
#include "runtime/state/state.h"

#include <atomic>
#include <cuda.h>

namespace cuvet::runtime {

template <class Function> struct DriverFunction;
template <class... Parameters> struct DriverFunction<CUresult(Parameters...)> {
  std::atomic<void *> &cache;
  const char *symbol;

  CUresult operator()(Parameters... arguments) const {
    using Function = CUresult (*)(Parameters...);
    if (!cache.load(std::memory_order_relaxed)) {
      constexpr Function kLacking = [](Parameters...) { return CUDA_ERROR_NOT_SUPPORTED; };
      void *found = symbolIn(kDriverLibrary, symbol);
      cache = found ? found : reinterpret_cast<void *>(kLacking);
    }
    return reinterpret_cast<Function>(cache.load())(arguments...);
  }
};

#define CUVET_QUOTE(text) #text
/// `DRIVER(cuMemFree)(address)`. A function that the driver lacks gives CUDA_ERROR_NOT_SUPPORTED.
#define DRIVER(function)                                                                           \
  [] {                                                                                             \
    static constinit std::atomic<void *> cache = nullptr;                                          \
    return DriverFunction<decltype(function)>{cache, CUVET_QUOTE(function)};                       \
  }()

/// A green context counts as its device's primary one, whose memory and waits it shares. Any other
/// is given as it is.
Handle primaryOf(Handle context);

/// Zero where the thread has none.
Handle currentContextHandle();
Context currentContext();

/// Where the driver says that an address is: `Unknown` for one that is not CUDA's.
Space probe(Address address);

/// Whether work on this stream goes into a graph instead of running.
bool isCapturing(Handle stream);

/// Tells one thread's default stream from another's.
Handle streamKey(Handle stream);

} // namespace cuvet::runtime
