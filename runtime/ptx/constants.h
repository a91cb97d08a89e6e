// Lets an instrumented kernel use the original module's `__constant__` variables. A module cannot
// name another's constant bank, but each variable there also has a global address.
#pragma once

#include "runtime/ptx/edit.h"
#include "runtime/ptx/module.h"

namespace cuvet::ptx {

/// Whether the function converts between constant and generic addresses, so that the program could
/// tell a copy of a variable from the original.
bool exposesConstants(const Entry &function);

/// Moves each instruction on the constant space to the global one.
std::vector<Edit> readConstantsAsGlobals(const Entry &function);
/// The same for a declaration. Any other is given as it is.
std::string asGlobal(const Declaration &variable);

} // namespace cuvet::ptx
