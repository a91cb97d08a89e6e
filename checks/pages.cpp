#include "checks/catalogue.h"

#include <utility>

namespace cuvet {
namespace {

/// docs/checks/, by name.
constexpr std::pair<std::string_view, std::string_view> kPages[] = {
#include "pages.inc"
};

} // namespace

std::string_view pageOf(Check check) {
  for (const auto &[name, page] : kPages)
    if (name == nameOf(check))
      return page;
  return catalogue()[static_cast<size_t>(check)].summary;
}

} // namespace cuvet
