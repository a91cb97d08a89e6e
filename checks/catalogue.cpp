#include "checks/catalogue.h"

#include <array>

namespace cuvet {
namespace {

constexpr std::array kCatalogue{
#define CHECK(identifier, name, summary) CheckInfo{Check::identifier, name, summary},
#include "checks/catalogue.def"
#undef CHECK
};

constexpr std::array kNames{
#define CHECK(identifier, name, summary) std::string_view(name),
#include "checks/catalogue.def"
#undef CHECK
};

} // namespace

std::span<const CheckInfo> catalogue() { return kCatalogue; }

std::span<const std::string_view> checkNames() { return kNames; }

std::string_view nameOf(Check check) { return kCatalogue[static_cast<size_t>(check)].name; }

std::optional<Check> findCheck(std::string_view name) {
  for (const CheckInfo &info : kCatalogue)
    if (info.name == name)
      return info.check;
  return std::nullopt;
}

} // namespace cuvet
