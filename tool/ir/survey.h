// Notes in each function of a module what can be known of it without its body: its hashes, its
// mentions and its end.
//
// A hash depends on no id, and on no line but as counted from the function's own. So it stays the
// same when the code around the function changes, and in every file that includes the function.
#pragma once

#include "tool/ir/module.h"

namespace cuvet::ir {

void survey(Module &module);

/// By id.
std::vector<Hash> hashTypes(const Module &module);

/// The line of `site`, as it stays when what starts at `anchor` is moved.
inline int64_t lineFrom(const Site &anchor, const Site &site) {
  return int64_t{site.line} - (site.file == anchor.file ? anchor.line : 0);
}

} // namespace cuvet::ir
