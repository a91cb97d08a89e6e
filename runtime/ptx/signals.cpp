#include "runtime/ptx/signals.h"

#include "runtime/ptx/arithmetic.h"

namespace cuvet::ptx {
namespace {

/// By name, whether any instruction reads it.
std::vector<bool> findUsed(const Entry &function) {
  std::vector<bool> used(function.names.size());
  for (const Instruction &instruction : function.body)
    for (const Operand &operand : instruction.operands)
      for (const Term &term : operand.terms)
        if (term.name && (operand.isAddress || &operand != instruction.operands.data()))
          used[*term.name] = true;
  return used;
}

} // namespace

Signals findSignals(const Entry &function) {
  const std::vector<bool> used = findUsed(function);
  Signals signals{.any = function.code.empty()};
  std::optional<size_t> lastLoad;
  for (size_t index = 0; index < function.body.size(); ++index) {
    const Instruction &instruction = function.body[index];
    if (const std::optional<size_t> target = targetOf(function, instruction))
      signals.polls |= lastLoad >= target;
    if (!communicates(instruction) || !isGlobalOrGeneric(instruction))
      continue;
    bool loads = false;
    forEachResult(instruction, [&](NameId name, size_t) { loads |= used[name]; });
    signals.any |= loads || !isAtomic(instruction) || has(instruction, "release");
    if (loads)
      lastLoad = index;
  }
  return signals;
}

} // namespace cuvet::ptx
