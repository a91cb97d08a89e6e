// The Python frames of the calling thread, where the process is a CPython that can tell.
//
// This never takes the interpreter's lock: a framework calls CUDA under locks of its own, for which
// the holder of the interpreter's may be waiting.
#pragma once

#include "checks/finding.h"

#include <vector>

namespace cuvet::runtime {

/// Innermost first.
std::vector<Frame> pythonFrames();

} // namespace cuvet::runtime
