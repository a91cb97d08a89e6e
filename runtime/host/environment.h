// The variables by which `cuvet run` reaches every process, whatever a program does to its
// environment.
//
// A child that is given an environment without them gets them all the same, and takes them out
// again before its `main`, so that it sees what it was given.
#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace cuvet::runtime {

/// Keeps this process's variables, and takes out those that its parent has added.
void adoptEnvironment();

/// One of the CUVET_ variables as the process started with it, or null.
const char *ownVariable(const char *name);

/// Zero if a child with this environment would be checked as it is. Neither this nor `complete`
/// allocates, as they run after vfork.
size_t bytesToComplete(char *const *environment);
char *const *complete(char *const *environment, std::span<char> storage);

/// A shell command that runs this one with the process's own environment, completed.
std::string completeCommand(std::string_view command);

} // namespace cuvet::runtime
