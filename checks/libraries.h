// What NVIDIA's libraries do with their pointer parameters, by the names in their own headers.
#pragma once

#include "checks/facts.h"

#include <optional>
#include <string_view>

namespace cuvet {

enum class LibraryOperand : uint8_t {
  Other,
  Device,
  /// On the device if the call's handle is in that mode, and else on the host.
  ByMode,
  /// On the device unless the call's handle was made for the host.
  ByHandle,
};

LibraryOperand libraryOperand(std::string_view function, std::string_view parameter);

/// The parameter whose `cudaDataType` says what `parameter` points to, if there is one.
std::string_view dataTagOf(std::string_view function, std::string_view parameter);

/// The size of one real element of a `cudaDataType`; nothing for a complex or packed one.
std::optional<int64_t> dataTypeBytes(int64_t tag);

} // namespace cuvet
