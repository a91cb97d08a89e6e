// Reads a project's sources as git has them at an earlier commit.
//
// A repository's configuration can name programs: filters, diff drivers, a file monitor, a
// transport. Only commands that run none of these are used.
#pragma once

#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace cuvet::lint {

/// The sources that differ from what they were where HEAD branched from `revision`, by absolute
/// path, each with the text that it had. A new file had none, and a renamed one that of its old
/// name.
llvm::Expected<std::map<std::string, std::string>> readEarlierSources(const std::string &folder,
                                                                      const std::string &revision);

} // namespace cuvet::lint
