#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict invalidSymbol(const Transfer &transfer, const Operand &operand) {
  const Pointer &pointer = operand.pointer;
  const bool isSymbol = pointer.space == Space::Symbol;
  if (operand.side != Side::Symbol) {
    if (!isSymbol)
      return std::nullopt;
    Fault fault = operandFault(
        Check::InvalidSymbol, operand,
        cat(describeUse(transfer, operand),
            ", but in host code a __device__ variable has no device address; get one from "
            "cudaGetSymbolAddress, or use ",
            operand.written ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol"));
    return noteOrigin(fault, pointer);
  }

  // A __managed__ variable is a symbol too.
  if (pointer.space == Space::Unknown ||
      (pointer.space == Space::Managed && pointer.family == Family::None) ||
      (isSymbol && pointer.offset.value_or(0) == 0))
    return std::nullopt;
  Fault fault = operandFault(Check::InvalidSymbol, operand,
                             cat(transfer.call, " takes ", pointer.name, " as its symbol, but "));
  if (isSymbol) {
    fault.message += "it is only a part of one; pass the whole variable and an offset";
  } else if (pointer.space == Space::Literal) {
    fault.message += "symbols are not looked up by name; pass the variable itself, without quotes";
    if (pointer.name.size() > 2 && pointer.name.starts_with('"'))
      fault.replacement = pointer.name.substr(1, pointer.name.size() - 2);
    return fault;
  } else if (pointer.held && pointer.held->space == Space::Symbol) {
    fault.message += "that is the symbol's address; pass the variable itself";
    fault.replacement = pointer.held->name;
    return fault.note(pointer.held->origin, "it is declared here");
  } else {
    fault.message += cat("it is ", describe(pointer),
                         "; pass a __device__ or __constant__ variable, or use cudaMemcpy");
  }
  return noteOrigin(fault, pointer);
}

Verdict invalidSymbol(const KernelAccess &access) {
  if (access.pointer.space != Space::Symbol)
    return std::nullopt;
  Fault fault{.check = Check::InvalidSymbol,
              .message = cat("kernel '", access.kernel, "' follows ", access.pointer.name,
                             ", but in host code a __device__ variable has no device address; "
                             "get one from cudaGetSymbolAddress")};
  return noteOrigin(fault, access.pointer).note(access.access, "the kernel follows it here");
}

} // namespace cuvet::rules
