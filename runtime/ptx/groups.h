// Gathers a function's memory accesses into groups that one check covers.
//
// A group's accesses are at constant offsets from one value of one register, in straight-line code
// and under one guard. So a thread makes all of them or none.
#pragma once

#include "runtime/ptx/inputs.h"
#include "runtime/ptx/provenance.h"

#include <map>

namespace cuvet::ptx {

struct Member {
  int64_t offset = 0; ///< From the group's anchor.
  uint32_t bytes = 0;
  bool written = false;
  bool atomic = false;
  bool partial = false; ///< It loads more than it uses.
  SourceLine source;
};

struct Group {
  /// No member is further than this from the anchor.
  static constexpr int64_t kReach = 16384;

  Provenance provenance;
  bool narrow = false; ///< In the shared or the local space, whose addresses have 32 bits.
  int64_t anchor = 0;  ///< The offset of the first access, from the register.
  int64_t begin = 0;   ///< The bytes that the members cover, from the anchor.
  int64_t end = 0;
  uint32_t alignment = 1; ///< What the anchor needs for all members to be aligned.
  bool aligned = false;   ///< It is sure to have that.
  std::vector<Member> members;
  const Instruction *first = nullptr;
};

/// What a kernel may do to global memory.
struct Footprint {
  struct Use {
    bool read = false;        ///< By a load, or an atomic.
    bool overwritten = false; ///< By anything but an atomic that builds on the old value.
    bool accumulated = false;
    uint32_t widest = 1; ///< The bytes of its widest access.
    Inputs inputs;       ///< Of the addresses of its checked accesses.
  };
  std::map<uint32_t, Use> arguments; ///< By the offset of each pointer.
  bool writesElsewhere = false;      ///< Through a pointer of unknown origin.
  bool copiesConstants = false;      ///< Unless its variant shares them.
  /// It may order itself with other work. Unlike a trace, this has read a long kernel to its end.
  bool signals = false;
};

/// Leaves out what cannot be checked, or needs no check. Adds all accesses to the footprint.
std::vector<Group> findGroups(const Entry &function, std::span<const Provenance> provenance,
                              std::span<const uint8_t> zeroBits, Footprint &footprint);

} // namespace cuvet::ptx
