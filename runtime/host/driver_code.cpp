#include "runtime/host/driver_code.h"

#include "runtime/host/process.h"

namespace cuvet::runtime {

void noteDriverCode(uint64_t address) {
  const std::optional<LoadedFile> file =
      isDriverCode(address) ? std::nullopt : loadedFileAt(address);
  for (CodeRange &code : driverCode)
    if (uint64_t unused = 0;
        file && code.begin.compare_exchange_strong(unused, file->segment.first)) {
      code.end = file->segment.second;
      return;
    }
}

} // namespace cuvet::runtime
