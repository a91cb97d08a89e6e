#include "runtime/host/python.h"

#include "checks/wording.h"

#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <sys/mman.h>
#include <unistd.h>

namespace cuvet::runtime {
namespace {

/// Reads `  File "train.py", line 12 in step`.
std::optional<Frame> frameOf(const std::string &line) {
  constexpr std::string_view kFile = "  File \"";
  constexpr std::string_view kLine = "\", line ";
  constexpr std::string_view kIn = " in ";
  const size_t number = line.rfind(kLine);
  const size_t function = line.find(kIn, number);
  if (!line.starts_with(kFile) || function == std::string::npos)
    return std::nullopt;
  return Frame{.function = line.substr(function + kIn.size()),
               .location = {.file = line.substr(kFile.size(), number - kFile.size()),
                            .line = static_cast<uint32_t>(
                                std::strtoul(&line[number + kLine.size()], nullptr, 10))}};
}

} // namespace

std::vector<Frame> pythonFrames() {
  const auto threadState =
      reinterpret_cast<void *(*)()>(dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState"));
  // What faulthandler calls from its signal handlers.
  const auto dump =
      reinterpret_cast<void (*)(int, void *)>(dlsym(RTLD_DEFAULT, "_Py_DumpTraceback"));
  void *thread = threadState && dump ? threadState() : nullptr;
  const int scratch = thread ? memfd_create("cuvet", MFD_CLOEXEC) : -1;
  if (scratch < 0)
    return {};
  dump(scratch, thread);
  std::ifstream text(cat("/proc/self/fd/", scratch));
  close(scratch);

  std::vector<Frame> frames;
  for (std::string line; std::getline(text, line);)
    if (std::optional<Frame> frame = frameOf(line))
      frames.push_back(std::move(*frame));
  return frames;
}

} // namespace cuvet::runtime
