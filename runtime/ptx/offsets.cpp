#include "runtime/ptx/offsets.h"

#include "runtime/ptx/arithmetic.h"

#include <algorithm>

namespace cuvet::ptx {
namespace {

const Declaration *variableOf(const Entry &function, Provenance provenance) {
  if (provenance.kind != Provenance::Kind::Variable)
    return nullptr;
  const Declaration &variable = function.variables.at(provenance.index);
  using enum Declaration::Kind;
  return variable.kind == Shared || variable.kind == Local ? &variable : nullptr;
}

/// The instruction's operands with offsets for its pointers, if it does the same to those.
std::optional<std::string> onOffsets(const Entry &function, const Instruction &instruction,
                                     std::span<const Provenance> provenance) {
  if (!isAnyOf(instruction.opcode, {"mov", "add", "sub", "mad", "selp"}) ||
      typeOf(instruction).bits != 32 || has(instruction, "wide"))
    return std::nullopt;
  std::string text;
  for (const Operand &operand : instruction.operands) {
    if (operand.terms.size() != 1 || operand.offset != 0)
      return std::nullopt;
    const std::optional<NameId> name = operand.terms.front().name;
    text += text.empty() ? "" : ", ";
    text +=
        name && variableOf(function, provenance[*name]) ? offsetOf(function, *name) : operand.text;
  }
  return text;
}

} // namespace

std::string offsetOf(const Entry &function, NameId name) {
  return function.variables.contains(name) ? "0" : cat("%cv_offset", name);
}

std::vector<Edit> keepOffsets(const Entry &function, std::span<const Provenance> provenance) {
  std::vector<Edit> edits{
      {before(function.code), line(".reg .b32 %cv_offset<", function.names.size() + 1, ">")}};
  for (const Instruction &instruction : function.body)
    forEachResult(instruction, [&](NameId name, size_t) {
      const Declaration *variable = variableOf(function, provenance[name]);
      if (!variable || function.variables.contains(name))
        return;
      std::string text;
      if (const std::optional<std::string> operands = onOffsets(function, instruction, provenance))
        text = line(
            std::string_view(instruction.text.data(), instruction.operands.front().text.data()),
            *operands);
      else // A register of either width may hold the address, and cvt takes both.
        text = line("cvt.u32.u32 %cv_s, ", function.names[name]) +
               line("mov.u32 %cv_base, ", variable->name) +
               line("sub.s32 ", offsetOf(function, name), ", %cv_s, %cv_base");
      edits.push_back({after(instruction.text), "\n" + text});
    });
  return edits;
}

} // namespace cuvet::ptx
