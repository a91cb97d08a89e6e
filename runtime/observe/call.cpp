#include "runtime/observe/call.h"

#include "runtime/host/frames.h"
#include "runtime/host/unwinder.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/guards.h"
#include "runtime/observe/session.h"

#include <tuple>

namespace cuvet::runtime {
namespace {

constinit thread_local Call *currentCall = nullptr;
constinit thread_local RuntimeCall currentRuntimeCall;

} // namespace

RuntimeCall &runtimeCall() { return currentRuntimeCall; }

SiteId Caller::site() {
  if (!captured)
    captured = intern(captureStack());
  return *captured;
}

bool Caller::isLibrary() { return calledByLibrary(stackAt(site())); }

bool Caller::report(const Verdict &verdict) {
  if (!verdict)
    return false;
  if (mayIntend)
    session().reporter.reportIfFails(*verdict, site(), site());
  else
    session().reporter.report(*verdict, site(), site());
  runtimeCall().explained = true;
  return true;
}

Call::Call(const Target &target, const Words &words, double fraction)
    : target(target), words(words), fraction(fraction) {
  currentCall = this;
}

Call::~Call() { currentCall = nullptr; }

Call *Call::current() { return currentCall; }

Status Call::Target::invoke(const Words &words, double fraction) const {
  return std::apply([&](auto... word) { return function(word..., fraction); }, words);
}

Status Call::forward() {
  result = target.invoke(words, fraction);
  if (result == CUDA_ERROR_OUT_OF_MEMORY && giveWay(/*patient=*/true))
    result = target.invoke(words, fraction);
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    session().ranOutOfMemory = true;
  return *result;
}

std::string_view Call::name() const {
  const Api *outer = runtimeCall().arguments.api;
  return outer ? outer->name : target.name;
}

Word Call::resolveStream(Word stream) const {
  if (stream != 0)
    return stream;
  return addressOf(target.perThreadStream ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY);
}

} // namespace cuvet::runtime
