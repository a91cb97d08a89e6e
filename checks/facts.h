// What a rule may know about a call and its operands. The linter infers these facts and the runtime
// observes them. Any of them may be unknown, and unknown is never evidence of a fault.
//
// Facts own no memory, so that the runtime can build them on every call.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace cuvet {

/// A place in the program that only the witness can resolve: a source location or a stack.
using SiteId = uint32_t;
constexpr SiteId kNoSite = 0;

constexpr int64_t kPointerBytes = 8;

/// Where a pointer points.
enum class Space : uint8_t {
  Unknown,
  Null,
  Unset, ///< The pointer was never assigned.
  Stack,
  Static,
  Literal, ///< A string literal.
  Heap,    ///< Pageable memory from the host's allocator.
  Pinned,  ///< Page-locked or registered, so that the device can reach it.
  Managed,
  Device,
  Symbol, ///< The address that a `__device__` variable has in host code.
  Array,  ///< The opaque handle of a CUDA array.
  Handle, ///< Any other opaque handle: a stream, an event, a library's context.
};

constexpr bool isPageable(Space space) {
  return space == Space::Stack || space == Space::Static || space == Space::Literal ||
         space == Space::Heap;
}

/// A set of allocators whose results one deallocator takes.
enum class Family : uint8_t {
  Unknown,
  None, ///< Nothing allocated it: a variable, a literal, a module's symbol.
  Malloc,
  New,
  NewArray,
  Container, ///< The buffer of an owner, such as a `std::vector`, that frees it itself.
  Device,    ///< Managed and stream-ordered memory too, which `cudaFree` takes.
  Pinned,
  Array,
  MipmappedArray,
  Ipc,
  Stream,
  Event,
  Handle,   ///< Any other handle, told apart by its type.
  Declared, ///< An allocator that the settings declare.
};

enum class Life : uint8_t { Unknown, Live, Freed };

/// The pointer stored at the address that an operand points to.
struct Held {
  Space space = Space::Unknown;
  std::string_view name;
  SiteId origin = kNoSite;
};

struct Pointer {
  /// How a message names it: the user's expression in quotes, or an address.
  std::string_view name;
  /// Says more than the space does, where the witness can: "the stack of main".
  std::string_view place;
  Space space = Space::Unknown;
  Family family = Family::Unknown;
  std::string_view allocator; ///< The function that allocated it.
  Life life = Life::Unknown;
  std::optional<int64_t> extent; ///< Of the whole buffer, in bytes.
  std::optional<int64_t> offset; ///< Of this pointer in the buffer.
  std::optional<int64_t> pitch;  ///< Of a pitched allocation.
  SiteId origin = kNoSite;       ///< Where it was allocated, declared or given its value.
  SiteId freed = kNoSite;
  bool tornDown = false; ///< What freed it was a reset, or the end of its context.
  /// Set where the operand is the address of a pointer, not of a buffer.
  std::optional<Held> held;
  /// Set where this is what 32 bits kept of a device address; says where the rest was lost.
  std::optional<SiteId> truncated;
};

/// What a call, or its copy kind, says an operand is.
enum class Side : uint8_t { Either, Host, Device, Symbol, Array };

/// The values are those of `cudaMemcpyKind`.
enum class Direction : uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Inferred };

constexpr Side sourceSide(Direction direction) {
  if (direction == Direction::Inferred)
    return Side::Either;
  return direction <= Direction::HostToDevice ? Side::Host : Side::Device;
}

constexpr Side destinationSide(Direction direction) {
  if (direction == Direction::Inferred)
    return Side::Either;
  const bool host = direction == Direction::HostToHost || direction == Direction::DeviceToHost;
  return host ? Side::Host : Side::Device;
}

struct Operand {
  Pointer pointer;
  Side side = Side::Either;
  bool written = false;
  std::optional<int64_t> start = 0; ///< Bytes from the pointer to the first one touched.
  std::optional<int64_t> pitch;     ///< Between rows, as the call gives it.
  /// The call goes past the end of the buffer, though neither size is known as a number.
  bool overruns = false;
};

/// A copy, a memset (which has no source), or any other call's use of one buffer.
struct Transfer {
  std::string_view call;
  std::optional<Operand> destination;
  std::optional<Operand> source;
  /// Whether the sides come from a kind that the user passed, and not from the call's name.
  bool hasKind = false;
  std::optional<int64_t> width;    ///< Bytes in a row; all the bytes of a flat copy.
  std::optional<int64_t> rows = 1; ///< Over all slices.
};

struct Release {
  std::string_view call;
  Family family = Family::Unknown; ///< What the call takes.
  Pointer pointer;
};

/// A load or store by host code.
struct HostAccess {
  Pointer pointer;
  bool written = false;
  std::string_view call; ///< The library function that does it, if one does.
  /// Where the pointer came back from the device inside a struct, if it did.
  std::optional<SiteId> downloaded;
};

/// A pointer that a kernel is known to follow.
struct KernelAccess {
  std::string_view kernel;
  Pointer pointer;
  SiteId access = kNoSite; ///< The load or store in the kernel.
  /// Where the pointer went to the device inside other data, if it is not part of an argument.
  std::optional<SiteId> uploaded;
  bool pageableAccess = false; ///< The device reads pageable memory (HMM, ATS).
  bool written = false;
  std::optional<int64_t> start; ///< Bytes from the pointer to the first one touched.
  int64_t width = 1;            ///< Bytes touched.
  std::string_view thread;      ///< Which thread does it: "thread 3 of block 1".
  /// The device that the memory is on, where it is another one and peer access is off.
  std::optional<int> foreignDevice;
};

using Dim3 = std::array<std::optional<int64_t>, 3>;

struct Launch {
  std::string_view kernel;
  Dim3 grid;
  Dim3 block;
  std::optional<int64_t> sharedBytes;
  /// The most threads that this kernel takes in a block, where that is below the device's limit.
  std::optional<int64_t> maxThreads;
  /// The most dynamic shared memory that this kernel may be given.
  std::optional<int64_t> maxSharedBytes;
  /// The dynamic shared memory that the kernel is known to touch, and where it does.
  std::optional<int64_t> neededSharedBytes;
  SiteId sharedAccess = kNoSite;
};

/// The argument array or buffer of a launch, beside the kernel's parameters.
struct LaunchArguments {
  std::string_view kernel;
  std::optional<int64_t> parameters;
  std::optional<int64_t> parameterBytes;
  std::optional<int64_t> arguments;     ///< Entries in the array.
  std::optional<int64_t> argumentBytes; ///< The size given for the buffer.
  /// An entry of the array, which should be the host address of an argument, and its index.
  Pointer entry;
  int64_t index = 0;
};

/// A call that registers host memory, or one that touches memory that may be registered.
struct Registration {
  enum class Action : uint8_t { Register, Unregister, Map, Free };

  std::string_view call;
  Action action = Action::Register;
  Pointer pointer;
  /// Whether the bytes concerned lie in, or overlap, a registered range.
  std::optional<bool> registered;
  std::optional<int64_t> offset; ///< Of the pointer in that range.
  SiteId registration = kNoSite;
};

/// The state in which a call finds CUDA.
struct Entry {
  std::string_view call;
  bool releases = false;
  bool noContext = false; ///< The call needs a current context, and its thread has none.
  bool shutDown = false;  ///< The program is exiting, and the CUDA runtime has gone.
};

/// Memory or handles that nothing can release any more.
struct Leak {
  Pointer pointer;
  /// Completes "is never released": "before 'p' is overwritten". May be empty.
  std::string_view when;
  int64_t count = 1;            ///< Of allocations lost from the same place.
  std::optional<int64_t> bytes; ///< In all of them.
};

/// An error that a kernel raised on the device, which ends its context.
struct DeviceFault {
  struct Suspect {
    std::string_view kernel;
    std::string_view arguments; ///< Decoded, one phrase each.
    SiteId launch = kNoSite;
  };

  std::string_view error; ///< "an illegal memory access"
  std::string_view call;  ///< The call that returned it.
  SiteId returned = kNoSite;
  /// The launches not known to have finished, oldest first. The fault is reported at the first.
  std::span<const Suspect> suspects;
  int64_t unlisted = 0; ///< Earlier launches that are not known to have finished either.
};

} // namespace cuvet
