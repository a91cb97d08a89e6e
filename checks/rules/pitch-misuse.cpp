#include "checks/rules.h"
#include "checks/runtime_rules.h"
#include "checks/source_rules.h"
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

Verdict pitchMisuse(const KernelAccess &access, int64_t rowBytes) {
  const Pointer &pointer = access.pointer;
  if (!pointer.pitch || !pointer.offset || !access.start)
    return std::nullopt;
  const int64_t begin = *pointer.offset + *access.start;
  if (begin % *pointer.pitch < rowBytes)
    return std::nullopt;
  Fault fault{.check = Check::PitchMisuse,
              .severity = Severity::Warning,
              .message = cat("kernel '", access.kernel, access.written ? "' writes" : "' reads",
                             " the padding of ", pointer.name, ": it touches byte ",
                             begin % *pointer.pitch, " of row ", begin / *pointer.pitch, " (",
                             access.thread, "); rows have ", counted(rowBytes, "byte"), " and are ",
                             *pointer.pitch, " apart")};
  return noteOrigin(fault, pointer).note(access.access, "the access is here");
}

Verdict pitchMisuse(const PitchUse &use) {
  using enum PitchUse::Mistake;
  Fault fault{.check = Check::PitchMisuse, .severity = Severity::Warning};
  switch (use.mistake) {
  case Ignored:
    fault.message = cat(use.user, " takes the rows of ", use.pointer.name,
                        " as packed, but they are padded; use the pitch that the allocation gave");
    break;
  case OnPackedRows:
    fault.message = cat(use.user, " applies a device pitch to ", use.pointer.name,
                        ", whose rows are packed; give each operand its own pitch");
    break;
  case WidthInElements:
    fault.message = cat(use.user, " takes widths and positions in ", use.pointer.name,
                        " as bytes, but one of them counts elements; multiply it by sizeof");
    break;
  case PitchAsElements:
    fault.severity = Severity::Error;
    fault.message = cat(use.user, " adds a pitch, which is in bytes, to the typed pointer ",
                        use.pointer.name, "; add it to a char pointer");
  }
  return noteOrigin(fault, use.pointer).note(use.access, "the access is here");
}

} // namespace cuvet::rules
