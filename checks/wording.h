// Phrases that several rules share, so that one thing has one name in every message.
#pragma once

#include "checks/fault.h"

#include <concepts>
#include <string>
#include <string_view>

namespace cuvet {

inline void append(std::string &text, std::string_view part) { text += part; }
template <std::integral Number> void append(std::string &text, Number part) {
  text += std::to_string(part);
}

/// Joins strings and numbers.
template <class... Parts> std::string cat(const Parts &...parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

/// "1 byte", "2 bytes".
std::string counted(int64_t count, std::string_view noun);

/// Control characters in a name or a source line must not drive the terminal.
std::string printable(std::string_view text);

/// "unknown check 'leek'; did you mean 'leak'?"
std::string unknownName(std::string_view what, std::string_view name,
                        std::span<const std::string_view> known);

/// What a pointer points to: "a host variable", "device memory".
std::string_view describe(const Pointer &pointer);

/// "cudaMemcpy writes to 'p'", "cudaMemcpy reads from 'p'".
std::string describeUse(const Transfer &transfer, const Operand &operand);

/// Starts a fault about one operand of a transfer.
Fault operandFault(Check check, const Operand &operand, std::string message);

/// Notes where the memory came from.
Fault &noteOrigin(Fault &fault, const Pointer &pointer);

/// The call that releases what `pointer` points to, in the API of the call that allocated it.
std::string_view deallocatorOf(const Pointer &pointer);

} // namespace cuvet
