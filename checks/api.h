// The API table: what each CUDA call does, and what each of its parameters is for.
//
// Adding an ordinary call is adding a row to api_table.cpp. A call whose operands lie in a struct
// or a list has the role `Descriptor`, and each witness has a handler that reads it.
#pragma once

#include "checks/facts.h"

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace cuvet {

enum class Effect : uint8_t {
  None,
  Allocate,
  Release,
  Copy,
  Fill,
  Register,
  Unregister,
  Alias, ///< Gives another address for memory that exists: of a symbol, of mapped host memory.
  Launch,
  Configure, ///< Sets the arguments or shape of a later legacy launch.
  Reset,     ///< Destroys all that a context owns.
};

enum class Role : uint8_t {
  Other,
  Out, ///< Receives the allocation or handle.
  OutPitch,
  Pointer, ///< What is released, registered or asked about.
  Symbol,
  Dst,
  DstSymbol,
  DstArray,
  DstPitch,
  DstOffset,
  Src,
  SrcSymbol,
  SrcArray,
  SrcPitch,
  SrcOffset,
  Width, ///< In units of `Api::unit` bytes.
  Height,
  Kind,
  Value,
  Flags,
  Stream,
  Event,
  Descriptor,
  Function,
  Grid, ///< A dim3, as is Block.
  Block,
  GridX,
  GridY,
  GridZ,
  BlockX,
  BlockY,
  BlockZ,
  SharedBytes,
  Arguments,
  Extra,
};

/// Whether the host waits for the work that the call concerns.
enum class Wait : uint8_t { Never, Possibly, Always };

struct Api {
  static constexpr size_t kMaxParameters = 11;

  std::string_view name;
  Effect effect = Effect::None;
  std::array<Role, kMaxParameters> roles{};
  Space space = Space::Unknown;    ///< Of what it allocates.
  Family family = Family::Unknown; ///< Of what it allocates or releases.
  /// Of a copy or fill that takes no kind.
  Direction direction = Direction::Inferred;
  uint8_t unit = 1;
  Wait wait = Wait::Never;

  constexpr std::optional<size_t> find(Role role) const {
    for (size_t index = 0; index < roles.size(); ++index)
      if (roles[index] == role)
        return index;
    return std::nullopt;
  }
  constexpr bool has(Role role) const { return find(role).has_value(); }
};

std::span<const Api> apiTable();

/// A name without its `_v2`, `_ptds` or `_ptsz` endings, as users write it.
std::string_view plainName(std::string_view name);

/// The row for a name, with or without such endings.
const Api *findApi(std::string_view name);

/// The parameter that is the destination or the source of a copy or fill, and what it must be.
struct OperandSlot {
  size_t index;
  Side side;
};
std::optional<OperandSlot> destinationOf(const Api &api, Direction direction);
std::optional<OperandSlot> sourceOf(const Api &api, Direction direction);

} // namespace cuvet
