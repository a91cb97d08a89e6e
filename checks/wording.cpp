#include "checks/wording.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace cuvet {
namespace {

size_t editDistance(std::string_view left, std::string_view right) {
  std::vector<size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column)
      diagonal = std::exchange(row[column], std::min({row[column] + 1, row[column - 1] + 1,
                                                      diagonal + (letter != right[column - 1])}));
  }
  return row.back();
}

} // namespace

std::string unknownName(std::string_view what, std::string_view name,
                        std::span<const std::string_view> known) {
  const auto nearest = std::ranges::min_element(
      known, {}, [&](std::string_view other) { return editDistance(name, other); });
  return cat("unknown ", what, " '", printable(name), "'; did you mean '", *nearest, "'?");
}

std::string counted(int64_t count, std::string_view noun) {
  return cat(count, " ", noun, count == 1 ? "" : "s");
}

std::string_view describe(const Pointer &pointer) {
  if (!pointer.place.empty())
    return pointer.place;
  switch (pointer.space) {
  case Space::Unknown:
    return "memory";
  case Space::Null:
    return "a null pointer";
  case Space::Unset:
    return "a pointer that was never assigned";
  case Space::Stack:
    return "a host variable";
  case Space::Static:
    return "a static host variable";
  case Space::Literal:
    return "a string literal";
  case Space::Heap:
    return "pageable host memory";
  case Space::Pinned:
    return "pinned host memory";
  case Space::Managed:
    return "managed memory";
  case Space::Device:
    return "device memory";
  case Space::Symbol:
    return "a __device__ variable";
  case Space::Array:
    return "a CUDA array";
  case Space::Handle:
    break;
  }
  if (pointer.family == Family::Stream)
    return "a stream";
  return pointer.family == Family::Event ? "an event" : "a handle";
}

std::string describeUse(const Transfer &transfer, const Operand &operand) {
  return cat(transfer.call, operand.written ? " writes to " : " reads from ", operand.pointer.name);
}

Fault operandFault(Check check, const Operand &operand, std::string message) {
  return {.check = check,
          .message = std::move(message),
          .blame = operand.written ? Blame::Destination : Blame::Source};
}

Fault &noteOrigin(Fault &fault, const Pointer &pointer) {
  if (pointer.space == Space::Null)
    return fault.note(pointer.origin, "it is set to null here");
  if (pointer.space == Space::Unset)
    return fault.note(pointer.origin, "it starts here with no value");
  if (pointer.family == Family::None)
    return fault.note(pointer.origin, "it is declared here");
  const std::string_view verb = pointer.space == Space::Handle ? "created" : "allocated";
  if (pointer.allocator.empty())
    return fault.note(pointer.origin, cat("it is ", verb, " here"));
  return fault.note(pointer.origin, cat("it is ", verb, " here, by ", pointer.allocator));
}

std::string_view deallocatorOf(const Pointer &pointer) {
  const bool driver = pointer.allocator.starts_with("cu") && !pointer.allocator.starts_with("cuda");
  switch (pointer.family) {
  case Family::Malloc:
    return "free";
  case Family::New:
    return "delete";
  case Family::NewArray:
    return "delete[]";
  case Family::Device:
    return driver ? "cuMemFree" : "cudaFree";
  case Family::Pinned:
    return driver ? "cuMemFreeHost" : "cudaFreeHost";
  case Family::Array:
    return driver ? "cuArrayDestroy" : "cudaFreeArray";
  case Family::MipmappedArray:
    return driver ? "cuMipmappedArrayDestroy" : "cudaFreeMipmappedArray";
  case Family::Ipc:
    return driver ? "cuIpcCloseMemHandle" : "cudaIpcCloseMemHandle";
  case Family::Stream:
    return driver ? "cuStreamDestroy" : "cudaStreamDestroy";
  case Family::Event:
    return driver ? "cuEventDestroy" : "cudaEventDestroy";
  default:
    return {};
  }
}

} // namespace cuvet
