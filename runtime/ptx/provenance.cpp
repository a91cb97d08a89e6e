#include "runtime/ptx/provenance.h"

#include "runtime/ptx/arithmetic.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace cuvet::ptx {
namespace {

using enum Provenance::Kind;

/// Whether a pointer may have gone into the value.
bool isTainted(Provenance value) { return value.kind >= Argument; }

Provenance join(Provenance left, Provenance right) {
  if (left == right || right.kind == Unset)
    return left;
  if (left.kind == Unset)
    return right;
  if (isTainted(left) || isTainted(right))
    return {Unknown};
  return {left.kind == Distance || right.kind == Distance ? Distance : Word};
}

Provenance sum(Provenance left, Provenance right) {
  if (left.kind < right.kind)
    std::swap(left, right);
  if (isTainted(right) || (isTainted(left) && right.kind == Distance))
    return {Unknown};
  if (right.kind == Number || isTainted(left))
    return left;
  return {left.kind == Distance || right.kind == Distance ? Distance : Word};
}

class Solver {
public:
  Solver(const Entry &function, std::span<const Parameter> parameters)
      : function(function), parameters(parameters) {}

  /// Solves twice: the first solution shows which arguments are pointers.
  std::vector<Provenance> run() {
    solve();
    for (const Instruction &instruction : function.body)
      for (const Operand &operand : instruction.operands)
        if (const Provenance value = valueOf(operand);
            value.kind == Loose && (operand.isAddress || instruction.opcode == "cvta"))
          pointers.insert(value.index);
    solve();
    return values;
  }

private:
  void solve() {
    // What nothing assigns is a special register, or a variable.
    values.assign(function.names.size(), {Number});
    for (const Instruction &instruction : function.body)
      forEachResult(instruction, [&](NameId name, size_t) { values[name] = {}; });
    for (const auto &[name, variable] : function.variables)
      values[name] = {Variable, name};
    for (bool changed = true; std::exchange(changed, false);)
      for (const Instruction &instruction : function.body)
        forEachResult(instruction, [&](NameId name, size_t lane) {
          const Provenance value = join(values[name], resultOf(instruction, lane));
          changed |= std::exchange(values[name], value) != value;
        });
  }

  Provenance valueOf(const Operand &operand) const {
    Provenance value;
    for (const Term &term : operand.terms)
      value = join(value, term.name ? values[*term.name] : Provenance{Number});
    return value;
  }

  Provenance loadedBy(const Instruction &instruction, size_t lane) const {
    const std::optional<size_t> found = argumentLoadedBy(function, parameters, instruction, lane);
    if (!found || typeOf(instruction).bits != 64)
      return {Word};
    const auto offset = static_cast<uint32_t>(*found);
    return {pointers.contains(offset) ? Argument : Loose, offset};
  }

  bool isShared(Provenance value) const {
    return value.kind == Variable &&
           function.variables.at(value.index).kind == Declaration::Kind::Shared;
  }

  Provenance resultOf(const Instruction &instruction, size_t lane) const {
    const std::string_view opcode = instruction.opcode;
    if (addressOf(instruction) || opcode == "call")
      return loadedBy(instruction, lane);
    if (opcode == "setp" || opcode == "isspacep" || instruction.operands.size() < 2)
      return {Number};
    std::vector<Provenance> inputs;
    for (const Operand &operand : std::span(instruction.operands).subspan(1))
      inputs.push_back(valueOf(operand));
    if (opcode == "selp" && inputs.size() == 3)
      return join(inputs[0], inputs[1]);
    if (std::ranges::count(inputs, Unset, &Provenance::kind) != 0)
      return {};
    const bool whole =
        instruction.operands[0].terms.size() == 1 && instruction.operands[1].terms.size() == 1;
    const auto others = [&](size_t begin, size_t end) {
      return Provenance{std::any_of(&inputs[begin], inputs.data() + end, isTainted) ? Unknown
                                                                                    : Number};
    };

    if (whole && (opcode == "mov" || opcode == "cvta"))
      return opcode == "cvta" && inputs[0].kind < Loose ? Provenance{Unknown} : inputs[0];
    if (opcode == "add" && inputs.size() == 2)
      return sum(inputs[0], inputs[1]);
    if (opcode == "mad" && inputs.size() == 3)
      return sum(others(0, 2), inputs[2]);
    if (opcode == "sub" && inputs.size() == 2 && !isTainted(inputs[1]))
      return sum(inputs[0], inputs[1].kind != Number && typeOf(instruction).bits == 64
                                ? Provenance{Distance}
                                : inputs[1]);
    const bool bitwise =
        (opcode == "and" || opcode == "or" || opcode == "xor") && inputs.size() == 2;
    constexpr uint64_t kSmallMask = 4095;
    if (opcode == "and" && bitwise && !instruction.operands[2].terms.empty() &&
        instruction.operands[2].terms.front().number.value_or(UINT64_MAX) <= kSmallMask)
      return {Number};
    // Shared addresses are cut to 32 bits, aligned and swizzled. A global one that is rounded down
    // may rightly reach past its buffer, as an atomic on a byte does.
    if (isShared(inputs[0]) && (opcode == "cvt" || (bitwise && !isTainted(inputs[1]))))
      return inputs[0];
    const Provenance rest = others(0, inputs.size());
    return rest.kind == Number && (bitwise || opcode == "mov")
               ? std::accumulate(inputs.begin(), inputs.end(), Provenance{Word}, join)
               : rest;
  }

  const Entry &function;
  std::span<const Parameter> parameters;
  std::set<uint32_t> pointers;
  std::vector<Provenance> values;
};

} // namespace

std::vector<Provenance> findProvenance(const Entry &function,
                                       std::span<const Parameter> parameters) {
  return Solver(function, parameters).run();
}

} // namespace cuvet::ptx
