// The rules that both witnesses use: pure functions from facts to a verdict.
//
// A witness calls `judge`, which asks the rules in order of how well they explain a fault and gives
// the first verdict, so that one mistake is reported once. Until one has a fault to word, nothing
// here allocates or reads a name, so a witness may judge bare facts first and name them only then.
#pragma once

#include "checks/fault.h"

namespace cuvet {

Verdict judge(const Transfer &transfer);
Verdict judge(const Release &release);
Verdict judge(const HostAccess &access);
Verdict judge(const KernelAccess &access);
Verdict judge(const Launch &launch);

namespace rules {

Verdict addressOfPointer(const Transfer &transfer, const Operand &operand);
Verdict addressOfPointer(const Release &release);
Verdict addressOfPointer(const KernelAccess &access);

Verdict copyDirection(const Transfer &transfer);

Verdict copyOutOfBounds(const Transfer &transfer, const Operand &operand);

Verdict devicePointerOnHost(const Transfer &transfer, const Operand &operand);
Verdict devicePointerOnHost(const HostAccess &access);

Verdict doubleFree(const Release &release);

Verdict hostPointerOnDevice(const Transfer &transfer, const Operand &operand);
Verdict hostPointerOnDevice(const KernelAccess &access);

Verdict invalidSymbol(const Transfer &transfer, const Operand &operand);
Verdict invalidSymbol(const KernelAccess &access);

Verdict launchConfig(const Launch &launch);

Verdict mismatchedFree(const Release &release);

Verdict pitchMisuse(const Transfer &transfer, const Operand &operand);

Verdict pointerTruncation(const Transfer &transfer, const Operand &operand);
Verdict pointerTruncation(const Release &release);
Verdict pointerTruncation(const KernelAccess &access);

Verdict shallowCopy(const HostAccess &access);
Verdict shallowCopy(const KernelAccess &access);

Verdict unallocatedPointer(const Transfer &transfer, const Operand &operand);
Verdict unallocatedPointer(const Release &release);
Verdict unallocatedPointer(const KernelAccess &access);

Verdict useAfterFree(const Transfer &transfer, const Operand &operand);
Verdict useAfterFree(const HostAccess &access);
Verdict useAfterFree(const KernelAccess &access);

} // namespace rules
} // namespace cuvet
