// Checks the templates that use CUDA and of which no file of the program has an instance.
//
// A file that has them is parsed again with guessed arguments, and the program is analysed again
// with that parse. Of what this finds, only the faults that do not depend on the guess are kept.
#pragma once

#include "tool/lint/lint.h"

namespace cuvet::lint {

/// Adds the findings and the counts, and a gap for the templates that no guess fits. `results` end
/// as they were, with their modules at the same addresses.
void checkUninstantiated(Report &report, const Job &job, std::vector<frontend::Result> &results);

} // namespace cuvet::lint
