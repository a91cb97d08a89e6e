#include "runtime/ptx/constants.h"

#include "runtime/ptx/arithmetic.h"

#include <algorithm>

namespace cuvet::ptx {

bool exposesConstants(const Entry &function) {
  return std::ranges::any_of(function.body, [](const Instruction &instruction) {
    return instruction.opcode == "cvta" && has(instruction, "const");
  });
}

std::vector<Edit> readConstantsAsGlobals(const Entry &function) {
  std::vector<Edit> edits;
  for (const Instruction &instruction : function.body)
    if (const auto space = std::ranges::find(instruction.modifiers, "const");
        space != instruction.modifiers.end())
      edits.push_back({*space, instruction.opcode == "ld" ? "global.nc" : "global"});
  return edits;
}

std::string asGlobal(const Declaration &variable) {
  constexpr std::string_view kSpace = ".const";
  std::string text(variable.text);
  if (variable.kind == Declaration::Kind::Constant)
    text.replace(text.find(kSpace), kSpace.size(), ".global");
  return text;
}

} // namespace cuvet::ptx
