#include "runtime/host/frames.h"

#include "runtime/host/names.h"
#include "runtime/host/process.h"
#include "runtime/host/symbolizer.h"

#include <algorithm>
#include <initializer_list>

namespace cuvet::runtime {
namespace {

using Words = std::initializer_list<std::string_view>;

bool startsWithAny(std::string_view text, Words starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return text.starts_with(start); });
}

bool containsAny(std::string_view text, Words parts) {
  return std::ranges::any_of(parts,
                             [&](std::string_view part) { return text.find(part) != text.npos; });
}

std::string_view fileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool isInterpreter(std::string_view module) {
  return startsWithAny(fileName(module), {"python", "libpython"});
}

bool isInstalledPackage(std::string_view path) {
  return containsAny(path, {"/site-packages/", "/dist-packages/", "/lib/python"});
}

bool isLibrary(std::string_view module) {
  return isInstalledPackage(module) ||
         startsWithAny(fileName(module),
                       {"libcublas",   "libcudnn",      "libcufft",    "libcufile",   "libcurand",
                        "libcusolver", "libcusparse",   "libcutensor", "libnccl",     "libnpp",
                        "libnvinfer",  "libnvjpeg",     "libnvshmem",  "libnvidia-",  "libtorch",
                        "libc10",      "libtensorflow", "libmpi",      "libopen-pal", "libuct",
                        "libucm",      "libucp"});
}

bool isSystem(std::string_view module) {
  return startsWithAny(fileName(module), {"libc.so", "libstdc++.", "ld-linux", "libasan."});
}

bool isToolkitHeader(std::string_view file) {
  return containsAny(file, {"/include/cuda_", "/include/crt/", "/include/cccl/", "/include/thrust/",
                            "/include/cub/", "/include/cuda/"});
}

bool isStub(const Frame &frame) { return containsAny(frame.function, {"__device_stub_"}); }

/// Static cudart has no lines, and names its internals by hash.
bool isInsideCuda(const Frame &frame) {
  const bool bare = frame.location.line == 0;
  return isCuda(frame.module) || isStub(frame) ||
         (bare && startsWithAny(frame.function, {"libcudart_static_", "__cuda"})) ||
         (bare && frame.function.starts_with("cuda") && !containsAny(frame.function, {"("})) ||
         containsAny(frame.location.file, {"/include/cuda_runtime.h", "/include/crt/"});
}

bool isUsers(const Frame &frame) {
  return frame.location.line != 0 && !isLibrary(frame.module) && !isSystem(frame.module) &&
         !isInterpreter(frame.module) && !isToolkitHeader(frame.location.file) &&
         !isInstalledPackage(frame.location.file) &&
         !containsAny(frame.location.file, {"/usr/include/", "/include/c++/"});
}

/// The file of the code that called CUDA.
std::string callerOf(std::span<const uint64_t> returnAddresses) {
  for (const uint64_t address : returnAddresses)
    if (const std::optional<LoadedFile> file = loadedFileAt(address - 1);
        file && !isCuda(file->path))
      return file->path;
  return {};
}

/// nvcc calls a kernel's stub from a host function that has the kernel's own name and line.
bool wrapsStub(const Frame &frame, const Frame &stub) {
  const std::string_view name = splitSignature(frame.function).identifier;
  const std::string_view stubName = splitSignature(stub.function).identifier;
  return isStub(stub) && !name.empty() &&
         (containsAny(stubName, {std::to_string(name.size()).append(name)}) ||
          stubName == std::string("__wrapper__device_stub_").append(name));
}

} // namespace

bool isCuda(std::string_view module) {
  return startsWithAny(fileName(module),
                       {"libcuvet.", "libcuda.", "libcudart.", "libcudart-", "libcupti"});
}

std::vector<Frame> trimStack(std::vector<Frame> frames, const std::vector<Frame> &python) {
  // CUDA's frames come first, though some in between may have no name.
  const auto outside = std::ranges::find_if(frames, [](const Frame &frame) {
    return !isInsideCuda(frame) && (isUsers(frame) || isLibrary(frame.module));
  });
  auto first = std::find_if(std::reverse_iterator(outside), frames.rend(), isInsideCuda).base();
  if (first != frames.begin() && first != frames.end() && wrapsStub(*first, *std::prev(first)))
    ++first;
  frames.erase(frames.begin(), first);

  const auto last = std::ranges::find_if(frames, [&](const Frame &frame) {
    return frame.function == "main" || isInterpreter(frame.module);
  });
  if (last != frames.end())
    frames.erase(python.empty() ? std::next(last) : last, frames.end());
  frames.insert(frames.end(), python.begin(), python.end());
  return frames;
}

Location userLocation(std::span<const Frame> frames) {
  const auto frame = std::ranges::find_if(frames, isUsers);
  return frame == frames.end() ? Location() : frame->location;
}

bool calledByLibrary(std::span<const uint64_t> returnAddresses) {
  return isLibrary(callerOf(returnAddresses));
}

bool isChevronLaunch(std::span<const uint64_t> returnAddresses) {
  return std::ranges::any_of(symbolize(returnAddresses), [](const Frame &frame) {
    return isStub(frame) || frame.function.starts_with("__cudaLaunchKernel");
  });
}

bool calledByPackage(std::span<const uint64_t> returnAddresses) {
  return isInstalledPackage(callerOf(returnAddresses));
}

} // namespace cuvet::runtime
