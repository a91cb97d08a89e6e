// Reports, at exit, the allocations and handles that the program has lost.
#pragma once

namespace cuvet::runtime {

/// Marks those that seem lost but that the program's memory still points to. It is best done as
/// exit begins, before any destructor has run and while device memory can be read too.
void findReferenced(bool onDevice);

void reportLeaks();

} // namespace cuvet::runtime
