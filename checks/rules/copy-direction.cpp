#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {
namespace {

bool livesOnDevice(const Operand &operand) {
  return operand.pointer.space == Space::Device || operand.side == Side::Symbol ||
         operand.side == Side::Array;
}

/// Pinned and managed memory can stand on either side.
bool disagrees(const Operand &operand) {
  return (operand.side == Side::Host && operand.pointer.space == Space::Device) ||
         (operand.side == Side::Device && isPageable(operand.pointer.space));
}

std::string_view trueSide(const Operand &operand) {
  if (livesOnDevice(operand))
    return "Device";
  if (isPageable(operand.pointer.space) || operand.pointer.space == Space::Pinned)
    return "Host";
  return {};
}

} // namespace

Verdict copyDirection(const Transfer &transfer) {
  if (!transfer.destination || !transfer.source)
    return std::nullopt;
  const Operand &to = *transfer.destination;
  const Operand &from = *transfer.source;
  if (!disagrees(to) && !disagrees(from))
    return std::nullopt;

  const Operand &wrong = disagrees(to) ? to : from;
  Fault fault =
      operandFault(Check::CopyDirection, wrong,
                   cat(transfer.call, " takes its ", wrong.written ? "destination " : "source ",
                       wrong.pointer.name, " for ", wrong.side == Side::Host ? "host" : "device",
                       " memory, but it is ", describe(wrong.pointer)));
  const bool swapped = to.side != from.side && !trueSide(to).empty() && !trueSide(from).empty() &&
                       trueSide(to) != trueSide(from);
  if (transfer.hasKind && !trueSide(to).empty() && !trueSide(from).empty()) {
    fault.blame = Blame::Kind;
    fault.replacement = cat("cudaMemcpy", trueSide(from), "To", trueSide(to));
    fault.message += cat("; use ", fault.replacement, swapped ? ", or swap the operands" : "");
  } else if (swapped) {
    fault.message += "; swap the destination and the source";
  }
  return noteOrigin(fault, wrong.pointer);
}

} // namespace cuvet::rules
