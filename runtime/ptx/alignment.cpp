#include "runtime/ptx/alignment.h"

#include "runtime/ptx/arithmetic.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace cuvet::ptx {
namespace {

/// No access is wider than 32 bytes.
constexpr int kEnough = 5;

int zerosOf(uint64_t number) { return std::min(std::countr_zero(number), kEnough); }

int zerosOf(const Operand &operand, std::span<const uint8_t> zeros) {
  if (operand.terms.size() != 1)
    return 0;
  const Term &term = operand.terms.front();
  return std::min(term.name ? zeros[*term.name] : zerosOf(term.number.value_or(1)),
                  zerosOf(operand.offset));
}

int zerosOf(const Instruction &instruction, std::span<const uint8_t> zeros) {
  const std::string_view opcode = instruction.opcode;
  const size_t inputs = instruction.operands.size() - 1;
  if (!typeOf(instruction).isInteger || instruction.operands.front().terms.size() != 1 ||
      has(instruction, "sat") || has(instruction, "hi"))
    return 0;
  const auto input = [&](size_t index) { return zerosOf(instruction.operands[index], zeros); };
  if (inputs == 1 && (isAnyOf(opcode, {"mov", "cvta", "neg"}) ||
                      (opcode == "cvt" && typeOf(instruction.modifiers.front()).isInteger)))
    return input(1);
  if (inputs >= 2 && isAnyOf(opcode, {"add", "sub", "or", "xor", "selp", "min", "max"}))
    return std::min(input(1), input(2));
  if (inputs == 2 && opcode == "and")
    return std::max(input(1), input(2));
  if (inputs == 2 && opcode == "mul")
    return input(1) + input(2);
  if (inputs == 3 && opcode == "mad")
    return std::min(input(1) + input(2), input(3));
  if (inputs != 2 || instruction.operands[2].terms.size() != 1)
    return 0;
  const std::optional<uint64_t> shift = instruction.operands[2].terms.front().number;
  const auto by = static_cast<int>(std::min<uint64_t>(shift.value_or(0), kEnough));
  if (opcode == "shl")
    return input(1) + by;
  return opcode == "shr" && shift ? std::max(input(1) - by, 0) : 0;
}

} // namespace

std::vector<uint8_t> findZeroBits(const Entry &function, std::span<const Provenance> provenance,
                                  bool alignedArguments) {
  std::vector<uint8_t> zeros(function.names.size());
  for (const Instruction &instruction : function.body)
    forEachResult(instruction, [&](NameId name, size_t) { zeros[name] = kEnough; });
  for (const auto &[name, variable] : function.variables)
    zeros[name] = zerosOf(variable.alignment);
  for (bool changed = true; std::exchange(changed, false);)
    for (const Instruction &instruction : function.body)
      forEachResult(instruction, [&](NameId name, size_t) {
        const bool trusted =
            alignedArguments && provenance[name].kind == Provenance::Kind::Argument;
        const int loaded = trusted ? kEnough : 0;
        if (const int found = addressOf(instruction) ? loaded : zerosOf(instruction, zeros);
            found < zeros[name]) {
          zeros[name] = found;
          changed = true;
        }
      });
  return zeros;
}

} // namespace cuvet::ptx
