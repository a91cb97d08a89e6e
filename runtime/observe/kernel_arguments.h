// Judges the pointers that a launch hands to its kernel.
//
// A kernel may be given any value that it does not follow, so a pointer is judged only on evidence:
// a trace of the kernel's PTX, or a fault. Tracing is slow beside a launch, so each kernel is
// traced once for each of the first few kinds of launch that it has.
#pragma once

#include "checks/fault.h"
#include "runtime/observe/call.h"
#include "runtime/observe/inspector.h"
#include "runtime/observe/tracing.h"

namespace cuvet::runtime {

Launch factsOf(const LaunchShape &shape, std::string_view kernel);

/// Adds a launch that the driver has taken to the log, and checks it.
void logAndCheck(Caller &caller, LaunchRecord &launch);
/// Checks a launch that is a node of the graph that has its number in the log. Says whether it has
/// a finding.
bool checkNode(Caller &caller, const LaunchRecord &launch);

/// Traces a launch whatever its kind, and however long its PTX is.
Verdict traceAfterFault(const LaunchRecord &launch, const Context &context);

/// The facts of a pointer that a launch's kernel got from `origin`.
KernelAccess accessThrough(const LaunchRecord &launch, const Context &context,
                           const ptx::Origin &origin, Inspector &inspector);

/// Judges an access through `pointer`, whose red zone then needs no finding of its own.
Verdict judgeAccess(const KernelAccess &access, Address pointer);
Verdict judgeAlignment(const KernelAccess &access);
/// Of a kernel that touches its dynamic shared memory up to this byte.
Verdict judgeSharedNeed(const LaunchRecord &launch, int64_t bytes, SiteId access);

/// Calls `visit` with the offset and value of each word of the arguments that could be a pointer.
template <class Visitor> void forEachWord(std::span<const std::byte> bytes, Visitor visit) {
  for (size_t offset = 0; offset + sizeof(Word) <= bytes.size(); offset += sizeof(Word)) {
    Word word = 0;
    __builtin_memcpy(&word, &bytes[offset], sizeof word);
    visit(offset, word);
  }
}

/// The index of the parameter that holds a byte of the arguments.
size_t parameterAt(const Kernel &kernel, size_t offset);
/// Whether the word at this offset is a whole parameter, and not part of a struct.
bool isWholeParameter(const Kernel &kernel, size_t offset);

} // namespace cuvet::runtime
