// The ways in which a program blocks signals, before which --deep opens the pages that it protects.
#pragma once

#include <csignal>

namespace cuvet::runtime {

/// Some of the program's code is going to run with these blocked. They may be null.
void beforeBlocking(const sigset_t *signals, void *caller) noexcept;

} // namespace cuvet::runtime
