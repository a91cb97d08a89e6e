#include "checks/rules.h"
#include "checks/runtime_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict copyOutOfBounds(const Transfer &transfer, const Operand &operand) {
  const Pointer &pointer = operand.pointer;
  if (operand.overruns) {
    Fault fault = operandFault(Check::CopyOutOfBounds, operand,
                               cat(describeUse(transfer, operand),
                                   " past its end: the call's size is larger than the buffer's"));
    return noteOrigin(fault, pointer);
  }
  if (!pointer.offset || !operand.start || !transfer.width || !transfer.rows)
    return std::nullopt;
  if (*transfer.rows > 1 && !operand.pitch)
    return std::nullopt;

  // Sizes are unsigned, and a wrapped one must not wrap back into range.
  using Wide = __int128;
  const auto wide = [](int64_t size) { return static_cast<Wide>(static_cast<uint64_t>(size)); };
  const Wide begin = static_cast<Wide>(*pointer.offset) + *operand.start;
  const Wide gaps = *transfer.rows > 1 ? Wide{*transfer.rows - 1} * operand.pitch.value_or(0) : 0;
  const Wide end = begin + gaps + wide(*transfer.width);
  const bool before = begin < 0 && pointer.space != Space::Unknown;
  if (!before && (!pointer.extent || end <= *pointer.extent))
    return std::nullopt;

  Fault fault = operandFault(Check::CopyOutOfBounds, operand, describeUse(transfer, operand));
  if (before) {
    fault.message += cat(", which is ", counted(static_cast<int64_t>(-begin), "byte"),
                         " before the start of its buffer");
  } else {
    fault.message +=
        cat(" past its end: the call covers ", static_cast<uint64_t>(end - begin), " bytes");
    if (begin != 0)
      fault.message += cat(" from byte ", static_cast<int64_t>(begin));
    fault.message += cat(", and the buffer has ", *pointer.extent);
  }
  return noteOrigin(fault, pointer);
}

Verdict copyOutOfBounds(const Transfer &transfer, const Operand &operand, const ArraySpan &span) {
  if (!span.extent || static_cast<uint64_t>(span.end) <= static_cast<uint64_t>(*span.extent))
    return std::nullopt;
  Fault fault = operandFault(Check::CopyOutOfBounds, operand,
                             cat(describeUse(transfer, operand), " past its end: the call needs ",
                                 static_cast<uint64_t>(span.end), " ", span.axis,
                                 ", and the array has ", *span.extent));
  return noteOrigin(fault, operand.pointer);
}

} // namespace cuvet::rules
