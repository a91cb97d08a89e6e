// Runs a program with libcuvet.so preloaded, and gathers what all its processes found.
//
// The program keeps its stdin, stdout and stderr, its process group and its signals. One that is
// sent to `cuvet` alone is passed on, and the report is still made.
#pragma once

#include "checks/report.h"
#include "runtime/journal/options.h"

#include <string>
#include <variant>
#include <vector>

namespace cuvet::run {

struct Outcome {
  Report report;
  int exitCode = 0;
};

/// Gives the reason where the program could not be started.
std::variant<Outcome, std::string> launch(std::vector<std::string> command,
                                          const runtime::Options &options);

} // namespace cuvet::run
