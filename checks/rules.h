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
Verdict judge(const LaunchArguments &arguments);
Verdict judge(const Registration &registration);
Verdict judge(const Entry &entry);
Verdict judge(const Leak &lost);
Verdict judge(const DeviceFault &fault);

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

Verdict hostRegisterMisuse(const Registration &registration);

Verdict invalidSymbol(const Transfer &transfer, const Operand &operand);
Verdict invalidSymbol(const KernelAccess &access);

Verdict kernelFault(const DeviceFault &fault);

Verdict kernelOutOfBounds(const KernelAccess &access);

Verdict launchArguments(const LaunchArguments &arguments);

Verdict launchConfig(const Launch &launch);

Verdict leak(const Leak &lost);

Verdict mismatchedFree(const Release &release);

Verdict noContext(const Entry &entry);
Verdict noContext(const KernelAccess &access);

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

Verdict useAfterTeardown(const Transfer &transfer, const Operand &operand);
Verdict useAfterTeardown(const Release &release);
Verdict useAfterTeardown(const HostAccess &access);
Verdict useAfterTeardown(const KernelAccess &access);
Verdict useAfterTeardown(const Entry &entry);

} // namespace rules
} // namespace cuvet
