#include "runtime/ptx/groups.h"

#include "runtime/ptx/arithmetic.h"
#include "runtime/ptx/signals.h"

#include <algorithm>

namespace cuvet::ptx {
namespace {

using enum Provenance::Kind;

bool onlyReads(const Instruction &instruction) {
  const std::string_view opcode = instruction.opcode;
  return opcode == "ld" || opcode == "ldu" || opcode == "ldmatrix" || opcode == "prefetch" ||
         opcode == "tex" || opcode == "tld4" || opcode == "suld" || has(instruction, "load");
}

class Grouper {
public:
  Grouper(const Entry &function, std::span<const Provenance> values,
          std::span<const uint8_t> zeroBits, Footprint &footprint)
      : function(function), values(values), zeroBits(zeroBits), footprint(footprint) {}

  std::vector<Group> run() {
    for (const Instruction &instruction : function.body) {
      if (instruction.labelled || leaves(instruction))
        open.clear();
      for (const Operand &operand : instruction.operands)
        if (operand.isAddress && !operand.terms.empty() && operand.terms.front().name)
          visit(instruction, operand);
      forEachResult(instruction, [&](NameId result, size_t) {
        std::erase_if(open, [&](const Open &group) {
          return group.base == result || (group.guard && group.guard->name == result);
        });
      });
    }
    return std::move(groups);
  }

private:
  struct Open {
    NameId base;
    std::optional<Term> guard;
    size_t index;
  };

  void visit(const Instruction &instruction, const Operand &address) {
    const NameId base = *address.terms.front().name;
    Provenance provenance = values[base];
    if (provenance.kind != Argument && provenance.kind != Variable)
      provenance = {Unknown};
    const bool global = isGlobalOrGeneric(instruction);
    if (global || has(instruction, "global"))
      note(instruction, provenance);
    if (!isPlainAccess(instruction) || &address != addressOf(instruction) ||
        address.terms.size() != 1 || bytesOf(instruction) == 0)
      return;
    if (provenance.kind == Variable ? !needsCheck(instruction, base, provenance.index) : !global)
      return;
    add(instruction, base, provenance, !global, address.offset);
  }

  bool needsCheck(const Instruction &instruction, NameId base, NameId name) const {
    const Declaration &variable = function.variables.at(name);
    if (variable.kind == Declaration::Kind::Constant || has(instruction, "shared::cluster"))
      return false;
    // The compiler has seen to a constant offset into a variable of known size.
    return variable.bytes == 0 ? variable.kind == Declaration::Kind::Shared : base != name;
  }

  void note(const Instruction &instruction, Provenance provenance) {
    // Only bulk copies can have a global destination.
    const bool reads =
        onlyReads(instruction) || (instruction.opcode == "cp" && !has(instruction, "bulk"));
    const bool atomic = isAtomic(instruction);
    // An `and` clears bits, which is how a field is set.
    const bool accumulates =
        atomic && !has(instruction, "exch") && !has(instruction, "cas") && !has(instruction, "and");
    if (provenance.kind == Unknown)
      footprint.writesElsewhere |= !reads;
    if (provenance.kind != Argument)
      return;
    Footprint::Use &use = footprint.arguments[provenance.index];
    use.read |= reads || accumulates;
    use.accumulated |= accumulates;
    use.widest = std::max(use.widest, isPlainAccess(instruction) ? bytesOf(instruction) : 1);
    use.overwritten |= !reads && !accumulates;
    // A tensor map is an argument that holds the address.
    footprint.writesElsewhere |= has(instruction, "tensor");
  }

  void add(const Instruction &instruction, NameId base, Provenance provenance, bool narrow,
           int64_t offset) {
    const uint32_t bytes = bytesOf(instruction);
    auto found = std::ranges::find_if(open, [&](const Open &candidate) {
      const Group &group = groups[candidate.index];
      const int64_t distance = offset - group.anchor;
      return candidate.base == base && candidate.guard == instruction.guard &&
             group.narrow == narrow && distance % bytes == 0 && std::abs(distance) <= Group::kReach;
    });
    if (found == open.end()) {
      found = open.insert(found, {base, instruction.guard, groups.size()});
      groups.push_back(
          {.provenance = provenance, .narrow = narrow, .anchor = offset, .first = &instruction});
    }
    Group &group = groups[found->index];
    offset -= group.anchor;
    group.begin = std::min(group.begin, offset);
    group.end = std::max(group.end, offset + bytes);
    group.alignment = std::max(group.alignment, bytes);
    group.aligned = (group.anchor | int64_t{1} << zeroBits[base]) % group.alignment == 0;
    group.members.push_back({offset, bytes, !onlyReads(instruction), isAtomic(instruction),
                             isPartialLoad(instruction), instruction.source});
  }

  const Entry &function;
  std::span<const Provenance> values;
  std::span<const uint8_t> zeroBits;
  Footprint &footprint;
  std::vector<Group> groups;
  std::vector<Open> open;
};

} // namespace

std::vector<Group> findGroups(const Entry &function, std::span<const Provenance> provenance,
                              std::span<const uint8_t> zeroBits, Footprint &footprint) {
  footprint.signals |= findSignals(function).any;
  return Grouper(function, provenance, zeroBits, footprint).run();
}

} // namespace cuvet::ptx
