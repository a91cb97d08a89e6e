#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict pitchMisuse(const Transfer &transfer, const Operand &operand) {
  if (!operand.pitch || !transfer.width || *operand.pitch >= *transfer.width || transfer.rows == 1)
    return std::nullopt;
  Fault fault = operandFault(Check::PitchMisuse, operand,
                             cat(describeUse(transfer, operand), " with a pitch of ",
                                 counted(*operand.pitch, "byte"), ", less than the width of ",
                                 *transfer.width, "; give both in bytes"));
  return noteOrigin(fault, operand.pointer);
}

} // namespace cuvet::rules
