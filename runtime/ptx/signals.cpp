#include "runtime/ptx/signals.h"

#include "runtime/ptx/arithmetic.h"

namespace cuvet::ptx {
namespace {

class Finder {
public:
  explicit Finder(const Outline *outline) : outline(outline) {}

  Signals find(const Entry &function) {
    Signals signals{.any = function.code.empty()};
    std::optional<size_t> lastLoad;
    for (size_t index = 0; index < function.body.size(); ++index) {
      const Instruction &instruction = function.body[index];
      if (const std::optional<size_t> target = targetOf(function, instruction))
        signals.polls |= lastLoad >= target;
      bool loads = false;
      if (instruction.opcode == "call") {
        const Signals callee = ofCallee(function, instruction);
        signals.polls |= callee.polls;
        signals.publishes |= callee.publishes;
        loads = callee.any;
      } else if (communicates(instruction) && isGlobalOrGeneric(instruction)) {
        size_t results = 0;
        forEachResult(instruction, [&](NameId, size_t) { ++results; });
        loads = results > instruction.unusedResults;
        signals.any |= !isAtomic(instruction) || has(instruction, "release");
        signals.publishes |= has(instruction, "sys") || has(instruction, "release") ||
                             isAnyOf(instruction.opcode, {"st", "membar", "fence"});
      }
      signals.any |= loads || signals.publishes;
      lastLoad = loads ? index : lastLoad;
    }
    return signals;
  }

private:
  Signals ofCallee(const Entry &function, const Instruction &call) {
    for (const Operand &operand : call.operands) {
      if (!outline || operand.terms.size() != 1)
        continue;
      const std::optional<NameId> name = operand.terms.front().name;
      const auto index = name ? outline->byName.find(function.names[*name]) : outline->byName.end();
      if (index == outline->byName.end())
        continue;
      const auto [callee, added] = callees.try_emplace(index->second);
      if (const std::optional<Entry> body =
              added ? readFunction(outline->declarations[index->second]) : std::nullopt)
        callee->second = find(*body);
      return callee->second;
    }
    // A call through a pointer may lead anywhere.
    return outline ? Signals{true, true, true} : Signals();
  }

  const Outline *outline;
  std::map<size_t, Signals> callees;
};

} // namespace

Signals findSignals(const Entry &function, const Outline *outline) {
  return Finder(outline).find(function);
}

} // namespace cuvet::ptx
