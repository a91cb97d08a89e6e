#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict devicePointerOnHost(const Transfer &transfer, const Operand &operand) {
  const Pointer &pointer = operand.pointer;
  if (pointer.space == Space::Array && operand.side != Side::Array) {
    Fault fault = operandFault(Check::DevicePointerOnHost, operand,
                               cat(describeUse(transfer, operand),
                                   ", the opaque handle of a CUDA array, as if it were memory; "
                                   "use a copy made for arrays"));
    return noteOrigin(fault, pointer);
  }
  if (operand.side != Side::Host || pointer.space != Space::Device)
    return std::nullopt;
  Fault fault = operandFault(Check::DevicePointerOnHost, operand,
                             cat(describeUse(transfer, operand),
                                 " on the host, but it is device memory; pass a host address"));
  return noteOrigin(fault, pointer);
}

Verdict devicePointerOnHost(const HostAccess &access) {
  const Pointer &pointer = access.pointer;
  std::string_view advice;
  if (pointer.space == Space::Device)
    advice = ", which the host cannot reach; use a host copy and cudaMemcpy";
  else if (pointer.space == Space::Symbol)
    advice = access.written ? ", so the device never sees the value; use cudaMemcpyToSymbol"
                            : ", and gets a stale host copy; use cudaMemcpyFromSymbol";
  else if (pointer.space == Space::Array)
    advice = ", whose handle is opaque; use cudaMemcpy2DToArray or cudaMemcpy2DFromArray";
  else
    return std::nullopt;
  Fault fault{.check = Check::DevicePointerOnHost,
              .message =
                  cat(access.call.empty() ? "host code" : access.call,
                      access.written ? " writes to " : " reads ", pointer.name, ", ",
                      pointer.space == Space::Device ? "in " : "", describe(pointer), advice)};
  return noteOrigin(fault, pointer);
}

} // namespace cuvet::rules
