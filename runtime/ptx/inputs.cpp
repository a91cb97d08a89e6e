#include "runtime/ptx/inputs.h"

#include "runtime/ptx/arithmetic.h"

#include <utility>

namespace cuvet::ptx {
namespace {

Inputs loadedBy(const Entry &function, std::span<const Parameter> parameters,
                const Instruction &load, size_t lane) {
  const size_t bytes = typeOf(load).bits / 8;
  const std::optional<size_t> offset = argumentLoadedBy(function, parameters, load, lane);
  Inputs inputs;
  if (offset && (*offset + bytes) / Inputs::kWordBytes < inputs.words.size())
    inputs.words.set(*offset / Inputs::kWordBytes);
  else
    inputs.unknown = true;
  return inputs;
}

} // namespace

std::vector<Inputs> findInputs(const Entry &function, std::span<const Parameter> parameters) {
  std::vector<Inputs> values(function.names.size());
  for (bool changed = true; std::exchange(changed, false);)
    for (const Instruction &instruction : function.body)
      forEachResult(instruction, [&](NameId name, size_t lane) {
        Inputs value = values[name];
        if (addressOf(instruction))
          value |= loadedBy(function, parameters, instruction, lane);
        else if (instruction.opcode == "call")
          value.unknown = true;
        else if (instruction.opcode != "setp")
          for (const Operand &operand : std::span(instruction.operands).subspan(1))
            for (const Term &term : operand.terms)
              if (term.name)
                value |= values[*term.name];
        changed |= std::exchange(values[name], value) != value;
      });
  return values;
}

} // namespace cuvet::ptx
