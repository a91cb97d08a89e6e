// Turns addresses into functions, lines and variables, through libbacktrace.
//
// The first use reads the debug information of every loaded file, so nothing calls this until
// there is something to report. Safe to use from several threads.
#pragma once

#include "checks/finding.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cuvet::runtime {

/// A frame for each return address, and one more for each call that was inlined there.
std::vector<Frame> symbolize(std::span<const uint64_t> returnAddresses);

struct Variable {
  std::string symbol; ///< Mangled.
  uint64_t base = 0;
  uint64_t bytes = 0;
};

std::optional<Variable> variableAt(uint64_t address);

} // namespace cuvet::runtime
