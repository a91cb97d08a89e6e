// Reports, at exit, the allocations and handles that the program has lost.
#pragma once

#include "runtime/observe/call.h"

namespace cuvet::runtime {

/// Marks those that seem lost but that the program's memory still points to. It is best done as
/// exit begins, before any destructor has run and while device memory can be read too.
void findReferenced(bool onDevice);

/// Makes a texture or surface object, by which the program can get its buffer back.
Status onCreateView(Call &call);

void reportLeaks();

} // namespace cuvet::runtime
