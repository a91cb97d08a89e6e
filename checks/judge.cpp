#include "checks/rules.h"

#include <initializer_list>

namespace cuvet {
namespace {

using namespace rules;

template <class Facts>
Verdict first(const Facts &facts, std::initializer_list<Verdict (*)(const Facts &)> candidates) {
  for (const auto rule : candidates)
    if (Verdict verdict = rule(facts))
      return verdict;
  return std::nullopt;
}

using OperandRule = Verdict (*)(const Transfer &, const Operand &);

Verdict firstOfOperands(const Transfer &transfer, std::initializer_list<OperandRule> candidates) {
  for (const OperandRule rule : candidates)
    for (const std::optional<Operand> *operand : {&transfer.destination, &transfer.source})
      if (*operand)
        if (Verdict verdict = rule(transfer, **operand))
          return verdict;
  return std::nullopt;
}

} // namespace

Verdict judge(const Transfer &transfer) {
  // An empty copy succeeds whatever its operands are.
  if (transfer.width == 0 || transfer.rows == 0)
    return std::nullopt;
  if (Verdict verdict =
          firstOfOperands(transfer, {pointerTruncation, invalidSymbol, unallocatedPointer,
                                     useAfterTeardown, useAfterFree, addressOfPointer}))
    return verdict;
  if (Verdict verdict = copyDirection(transfer))
    return verdict;
  return firstOfOperands(transfer,
                         {hostPointerOnDevice, devicePointerOnHost, pitchMisuse, copyOutOfBounds});
}

Verdict judge(const Release &release) {
  return first<Release>(release, {pointerTruncation, unallocatedPointer, addressOfPointer,
                                  useAfterTeardown, doubleFree, mismatchedFree});
}

Verdict judge(const HostAccess &access) {
  return first<HostAccess>(access,
                           {shallowCopy, devicePointerOnHost, useAfterTeardown, useAfterFree});
}

Verdict judge(const KernelAccess &access) {
  return first<KernelAccess>(
      access, {pointerTruncation, unallocatedPointer, invalidSymbol, addressOfPointer, shallowCopy,
               hostPointerOnDevice, useAfterTeardown, useAfterFree, noContext, kernelOutOfBounds});
}

Verdict judge(const Launch &launch) { return launchConfig(launch); }

Verdict judge(const LaunchArguments &arguments) { return launchArguments(arguments); }

Verdict judge(const Registration &registration) { return hostRegisterMisuse(registration); }

Verdict judge(const Entry &entry) { return first<Entry>(entry, {useAfterTeardown, noContext}); }

Verdict judge(const Leak &lost) { return leak(lost); }

Verdict judge(const DeviceFault &fault) { return kernelFault(fault); }

} // namespace cuvet
