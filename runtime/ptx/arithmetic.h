// What PTX's instructions do: what the integer ones compute, and which memory the others touch.
#pragma once

#include "runtime/ptx/module.h"

#include <cstdint>
#include <optional>
#include <span>

namespace cuvet::ptx {

bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> words);

struct Type {
  unsigned bits = 0; ///< Zero where the modifier is not a type.
  bool isSigned = false;
  bool isInteger = false;

  /// The value's low bits, widened to 64 as this type widens.
  uint64_t widen(uint64_t value) const;
};

Type typeOf(std::string_view modifier);

/// The type of an instruction's operands, which its last modifier gives.
Type typeOf(const Instruction &instruction);

bool has(const Instruction &instruction, std::string_view modifier);

/// The first operand in square brackets, if there is one.
const Operand *addressOf(const Instruction &instruction);
/// A load, a store or an atomic of one address, as opposed to a copy or a matrix or texture fetch.
bool isPlainAccess(const Instruction &instruction);
bool isGlobalOrGeneric(const Instruction &instruction);
bool isAtomic(const Instruction &instruction);
/// How many bytes a plain access touches.
uint32_t bytesOf(const Instruction &instruction);
/// Whether it is a fence, or an access that expects another thread's.
bool communicates(const Instruction &instruction);
/// Whether the next instruction may not be the one that follows it.
bool leaves(const Instruction &instruction);

/// Where among a kernel's arguments one lane of a load comes from, if it loads a parameter by name.
std::optional<size_t> argumentLoadedBy(const Entry &function, std::span<const Parameter> parameters,
                                       const Instruction &load, size_t lane);

/// The index of the instruction that a `bra` leads to, where that is certain.
std::optional<size_t> targetOf(const Entry &function, const Instruction &branch);

/// Calls `visit` with each register that the instruction assigns, and its lane in a vector.
template <class Visitor> void forEachResult(const Instruction &instruction, Visitor visit) {
  if (instruction.operands.empty() || instruction.operands.front().isAddress)
    return;
  const std::vector<Term> &terms = instruction.operands.front().terms;
  for (size_t lane = 0; lane < terms.size(); ++lane)
    if (const std::optional<NameId> name = terms[lane].name)
      visit(*name, lane);
}

/// The compiler reads a whole struct for some of its fields, and others may be writing the rest.
inline bool isPartialLoad(const Instruction &instruction) {
  return instruction.unusedResults != 0 && instruction.operands.front().terms.size() > 1;
}

/// Nothing for an instruction, or a form of one, that is not modelled.
std::optional<uint64_t> compute(const Instruction &instruction, std::span<const uint64_t> inputs);

} // namespace cuvet::ptx
