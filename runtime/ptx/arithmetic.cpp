#include "runtime/ptx/arithmetic.h"

#include <algorithm>
#include <charconv>

namespace cuvet::ptx {
namespace {

using Wide = __int128;

Wide numberOf(uint64_t value, Type type) {
  value = type.widen(value);
  return type.isSigned ? Wide{static_cast<int64_t>(value)} : Wide{value};
}

uint64_t product(const Instruction &instruction, Wide left, Wide right, Type type) {
  const auto whole = static_cast<unsigned __int128>(left) * static_cast<unsigned __int128>(right);
  return static_cast<uint64_t>(has(instruction, "hi") ? whole >> type.bits : whole);
}

std::optional<uint64_t> compare(std::string_view relation, Wide left, Wide right) {
  if (relation == "eq" || relation == "ne")
    return (left == right) == (relation == "eq");
  if (relation == "lt" || relation == "lo")
    return left < right;
  if (relation == "le" || relation == "ls")
    return left <= right;
  if (relation == "gt" || relation == "hi")
    return left > right;
  if (relation == "ge" || relation == "hs")
    return left >= right;
  return std::nullopt;
}

std::optional<uint64_t> unary(const Instruction &instruction, Wide value) {
  const std::string_view opcode = instruction.opcode;
  if (opcode == "not")
    return ~value;
  if (opcode == "neg")
    return -value;
  if (opcode == "abs")
    return value < 0 ? -value : value;
  if (opcode != "cvt" || instruction.modifiers.size() != 2)
    return std::nullopt;
  const Type result = typeOf(instruction.modifiers.front());
  return result.isInteger ? std::optional(result.widen(value)) : std::nullopt;
}

std::optional<uint64_t> binary(const Instruction &instruction, std::span<const uint64_t> inputs,
                               Type type) {
  const std::string_view opcode = instruction.opcode;
  const Wide left = numberOf(inputs[0], type);
  const Wide right = numberOf(inputs[1], type);
  const uint32_t shift = std::min(static_cast<uint32_t>(inputs[1]), type.bits);
  if (opcode == "add")
    return left + right;
  if (opcode == "sub")
    return left - right;
  if (opcode == "mul")
    return product(instruction, left, right, type);
  if ((opcode == "div" || opcode == "rem") && right != 0)
    return opcode == "div" ? left / right : left % right;
  if (opcode == "min")
    return std::min(left, right);
  if (opcode == "max")
    return std::max(left, right);
  if (opcode == "and")
    return left & right;
  if (opcode == "or")
    return left | right;
  if (opcode == "xor")
    return left ^ right;
  if (opcode == "shl")
    return static_cast<unsigned __int128>(left) << shift;
  if (opcode == "shr")
    return left >> shift;
  if (opcode == "setp")
    return compare(instruction.modifiers.front(), left, right);
  return std::nullopt;
}

} // namespace

bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

uint64_t Type::widen(uint64_t value) const {
  if (bits == 0 || bits >= 64)
    return value;
  value <<= 64 - bits;
  return isSigned ? static_cast<int64_t>(value) >> (64 - bits) : value >> (64 - bits);
}

Type typeOf(std::string_view modifier) {
  if (modifier == "pred")
    return {.bits = 1, .isInteger = true};
  const std::string_view kind = modifier.substr(0, modifier.find_first_of("123456789"));
  const bool isInteger = kind == "s" || kind == "u" || kind == "b";
  if (!isInteger && kind != "f" && kind != "bf")
    return {};
  unsigned bits = 0;
  const char *end = std::from_chars(modifier.begin() + kind.size(), modifier.end(), bits).ptr;
  if (bits > 128)
    return {};
  if (std::string_view(end, modifier.end()) == "x2")
    return {.bits = 2 * bits};
  return {.bits = bits, .isSigned = kind == "s", .isInteger = isInteger && bits - 1 < 64};
}

Type typeOf(const Instruction &instruction) {
  return instruction.modifiers.empty() ? Type() : typeOf(instruction.modifiers.back());
}

bool has(const Instruction &instruction, std::string_view modifier) {
  return std::ranges::find(instruction.modifiers, modifier) != instruction.modifiers.end();
}

const Operand *addressOf(const Instruction &instruction) {
  const auto operand = std::ranges::find_if(instruction.operands, &Operand::isAddress);
  return operand == instruction.operands.end() ? nullptr : &*operand;
}

bool isPlainAccess(const Instruction &instruction) {
  return isAnyOf(instruction.opcode, {"ld", "ldu", "st", "atom", "red"}) &&
         !has(instruction, "async") && !has(instruction, "bulk") && addressOf(instruction);
}

bool isGlobalOrGeneric(const Instruction &instruction) {
  return std::ranges::none_of(instruction.modifiers, [](std::string_view modifier) {
    return isAnyOf(modifier.substr(0, modifier.find(':')), {"shared", "local", "const", "param"});
  });
}

bool isAtomic(const Instruction &instruction) {
  return isAnyOf(instruction.opcode, {"atom", "red"});
}

uint32_t bytesOf(const Instruction &instruction) {
  uint32_t lanes = 1;
  for (const std::string_view modifier : instruction.modifiers)
    if (isAnyOf(modifier, {"v2", "v4", "v8"}))
      lanes = modifier.back() - '0';
  return typeOf(instruction).bits / 8 * lanes;
}

bool communicates(const Instruction &instruction) {
  return isAtomic(instruction) || isAnyOf(instruction.opcode, {"membar", "fence"}) ||
         std::ranges::any_of(instruction.modifiers, [](std::string_view modifier) {
           return isAnyOf(modifier, {"volatile", "acquire", "release", "relaxed", "cv", "wt"});
         });
}

std::optional<size_t> argumentLoadedBy(const Entry &function, std::span<const Parameter> parameters,
                                       const Instruction &load, size_t lane) {
  const Operand *address = addressOf(load);
  if (!address || address->terms.size() != 1)
    return std::nullopt;
  const size_t index = std::ranges::find(function.parameters, address->terms.front().name) -
                       function.parameters.begin();
  if (index >= parameters.size())
    return std::nullopt;
  return parameters[index].offset + address->offset + typeOf(load).bits / 8 * lane;
}

std::optional<size_t> targetOf(const Entry &function, const Instruction &branch) {
  if (branch.opcode != "bra" || branch.operands.size() != 1 ||
      branch.operands.front().terms.size() != 1)
    return std::nullopt;
  const std::optional<NameId> name = branch.operands.front().terms.front().name;
  const auto label = name ? function.labels.find(*name) : function.labels.end();
  return label == function.labels.end() ? std::nullopt : label->second;
}

bool leaves(const Instruction &instruction) {
  return isAnyOf(instruction.opcode, {"bra", "brx", "call", "ret", "exit", "trap"});
}

std::optional<uint64_t> compute(const Instruction &instruction, std::span<const uint64_t> inputs) {
  const Type type = typeOf(instruction);
  if (!type.isInteger || has(instruction, "sat") || has(instruction, "relu"))
    return std::nullopt;
  if (inputs.size() == 1)
    return unary(instruction, numberOf(inputs[0], type));
  if (inputs.size() == 2)
    return binary(instruction, inputs, type);
  if (inputs.size() == 3 && instruction.opcode == "mad")
    return product(instruction, numberOf(inputs[0], type), numberOf(inputs[1], type), type) +
           inputs[2];
  return std::nullopt;
}

} // namespace cuvet::ptx
