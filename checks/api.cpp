#include "checks/api.h"

#include <algorithm>

namespace cuvet {
namespace {

std::optional<OperandSlot> slotOf(const Api &api, Role plain, Role symbol, Role array, Side side) {
  if (const auto index = api.find(plain))
    return OperandSlot{*index, side};
  if (const auto index = api.find(symbol))
    return OperandSlot{*index, Side::Symbol};
  if (const auto index = api.find(array))
    return OperandSlot{*index, Side::Array};
  return std::nullopt;
}

} // namespace

std::string_view plainName(std::string_view name) {
  for (const std::string_view ending : {"_ptds", "_ptsz", "_v2", "_v3", "_v4"})
    if (name.ends_with(ending))
      name.remove_suffix(ending.size());
  return name;
}

const Api *findApi(std::string_view name) {
  const std::span<const Api> table = apiTable();
  const auto row = std::ranges::find(table, plainName(name), &Api::name);
  return row == table.end() ? nullptr : &*row;
}

std::optional<OperandSlot> destinationOf(const Api &api, Direction direction) {
  return slotOf(api, Role::Dst, Role::DstSymbol, Role::DstArray, destinationSide(direction));
}

std::optional<OperandSlot> sourceOf(const Api &api, Direction direction) {
  return slotOf(api, Role::Src, Role::SrcSymbol, Role::SrcArray, sourceSide(direction));
}

} // namespace cuvet
