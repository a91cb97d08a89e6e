// Says what a pointer really is, in facts and in words.
//
// The hooks judge each call on `glance`, which is only a look at the records. When that finds a
// fault, or the call fails, they judge it again on an Inspector's facts, which are checked against
// the driver and the process's mappings. Only that verdict is reported.
#pragma once

#include "runtime/host/process.h"
#include "runtime/state/state.h"

#include <list>
#include <string>

namespace cuvet::runtime {

/// An address below this is null, or a member of something null.
constexpr Address kNullPageBytes = 4096;

Pointer glance(State &state, Address address);

/// Of a block of the host's heap that starts here. Only --deep knows them.
std::optional<Pointer> heapBlock(Address address);

std::string hex(Address address);

/// What a use of a pointer can work with. Released addresses may have gone to the host since, but
/// where only CUDA's memory will do, the very start of a released buffer is taken for that buffer.
enum class Needs : uint8_t { AnyMemory, CudaMemory };

/// What a kernel needs in this context.
Needs needsOf(const Context &context);

/// The facts that it gives view its own strings. The state's lock must not be held.
class Inspector {
public:
  /// For a launch that is looked back on, whose number says which releases came after it.
  explicit Inspector(std::optional<uint64_t> launch = std::nullopt) : launch(launch) {}

  Pointer describe(Address address, Needs needs = Needs::AnyMemory);
  Pointer describeHandle(Handle handle, Family family);
  /// The host variable that stands for a `__device__` one.
  Pointer describeSymbol(Address address);

  std::string_view keep(std::string text) { return strings.emplace_back(std::move(text)); }
  const MemoryMap &mappings();

private:
  Pointer locate(Address address, Needs needs);
  std::optional<Pointer> fromRecord(Address address, Needs needs);
  Pointer onHost(Address address, const Mapping &mapping);
  void describeStatic(Address address, const LoadedFile &file, Pointer &pointer);
  const Mapping *hostMapping(Address address);

  std::optional<uint64_t> launch;
  std::optional<MemoryMap> map;
  std::list<std::string> strings;
};

} // namespace cuvet::runtime
