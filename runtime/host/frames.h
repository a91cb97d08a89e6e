// Tells the user's frames from those of CUDA, nvcc's stubs, the system and the libraries that
// manage device memory themselves.
#pragma once

#include "checks/finding.h"

#include <span>
#include <vector>

namespace cuvet::runtime {

/// Whether a loaded file is the driver, cudart, CUPTI or cuvet itself.
bool isCuda(std::string_view module);

/// Drops the frames inside cuvet, CUDA and nvcc's launch stubs, and those below `main`. Python's
/// frames, if any are given, take the place of the interpreter's.
std::vector<Frame> trimStack(std::vector<Frame> frames, const std::vector<Frame> &python = {});

/// The line of the first frame that is the user's own code, if any has one.
Location userLocation(std::span<const Frame> frames);

/// Whether NVIDIA's libraries, or a framework, made the call with this stack. They probe with calls
/// that fail, and keep pools until exit. Needs no symbols.
bool calledByLibrary(std::span<const uint64_t> returnAddresses);

/// Whether a launch was written with `<<<>>>`, which gives the program no status. Reads symbols.
bool isChevronLaunch(std::span<const uint64_t> returnAddresses);

/// As `calledByLibrary`, for an installed Python package alone.
bool calledByPackage(std::span<const uint64_t> returnAddresses);

} // namespace cuvet::runtime
