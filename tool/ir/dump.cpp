#include "tool/ir/pack.h"

#include "llvm/Support/raw_ostream.h"

namespace cuvet::ir {
namespace {

/// An op's name, then a letter for each thing to print: the values a, b and c, the number, and the
/// id as a type, variable or function; `*` is a call's arguments.
constexpr std::string_view kForms[] = {
    "unknown ",   "constant n", "sizeof t",   "parameter n", "variable v", "function f",
    "builtin n",  "field an",   "offset ab",  "index abn",   "load an",    "store abn",
    "copy abn",   "zero an",    "declare an", "clone af",    "add ab",     "sub ab",
    "mul ab",     "div ab",     "rem ab",     "shl ab",      "shr ab",     "and ab",
    "or ab",      "xor ab",     "less ab",    "equal ab",    "not a",      "wrap an",
    "select abc", "call f*",    "launch f*",  "discard a",   "result a"};
static_assert(std::size(kForms) == static_cast<size_t>(Op::Result) + 1);

void print(llvm::raw_ostream &out, const Module &module, const Instruction &instruction) {
  const auto [name, operands] =
      llvm::StringRef(kForms[static_cast<size_t>(instruction.op)]).split(' ');
  out << name;
  for (const char operand : operands) {
    switch (operand) {
    case 'a':
      out << " %" << instruction.a;
      break;
    case 'b':
      out << " %" << instruction.b;
      break;
    case 'c':
      out << " %" << instruction.c;
      break;
    case 'n':
      out << ' ' << instruction.number;
      break;
    case 't':
      out << ' ' << module.strings[module.types[instruction.id].name];
      break;
    case 'v':
      out << " '" << module.strings[module.variables[instruction.id].name] << "'";
      break;
    case 'f':
      if (instruction.id != 0)
        out << ' ' << module.strings[module.functions[instruction.id].name];
      else
        out << " *%" << instruction.c;
      break;
    default:
      for (const Argument &argument : module.argumentsOf(instruction))
        out << " %" << argument.value;
    }
  }
  if (instruction.site != 0)
    out << "  ; line " << module.sites[instruction.site].line;
}

void print(llvm::raw_ostream &out, const Block &block) {
  switch (block.exit) {
  case Exit::Abort:
    out << "abort";
    break;
  case Exit::Return:
    out << "return";
    break;
  case Exit::Jump:
    out << "jump b" << block.next;
    break;
  case Exit::Branch:
    out << "branch %" << block.condition << " b" << block.next << " b" << block.otherwise;
  }
}

} // namespace

std::string dump(Module module) {
  if (!loadBodies(module))
    return "damaged\n";
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Function &function : module.functions) {
    if (function.blocks.size == 0 || function.is(Function::Library))
      continue;
    out << (function.is(Function::Kernel) ? "kernel " : "function ")
        << module.strings[function.name] << (module.devicePass ? " (device pass)" : "")
        << (function.is(Function::Damaged) ? " (damaged)" : "") << '\n';
    size_t number = 0;
    for (const Block &block : module.blocksOf(function)) {
      out << " b" << number++ << ":\n";
      for (uint32_t step = 0; step < block.instructions.size; ++step) {
        const Value value = block.instructions.begin + step;
        out << "  %" << value << " = ";
        print(out, module, module.instructionsOf(function)[value]);
        out << '\n';
      }
      out << "  ";
      print(out, block);
      out << '\n';
    }
  }
  return text;
}

} // namespace cuvet::ir
