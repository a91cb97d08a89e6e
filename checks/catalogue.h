// The checks that cuvet knows, by the names that users see and suppress.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace cuvet {

enum class Check : uint8_t {
#define CHECK(identifier, name, summary) identifier,
#include "checks/catalogue.def"
#undef CHECK
};

struct CheckInfo {
  Check check;
  std::string_view name;
  std::string_view summary;
};

/// Every check, in the order of the manual.
std::span<const CheckInfo> catalogue();

std::span<const std::string_view> checkNames();
std::string_view nameOf(Check check);
std::optional<Check> findCheck(std::string_view name);

/// The check's page of the manual, in Markdown.
std::string_view pageOf(Check check);

} // namespace cuvet
