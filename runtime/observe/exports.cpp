#include "runtime/observe/exports.h"

#include "checks/wording.h"
#include "runtime/host/environment.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/session.h"
#include "runtime/observe/waits.h"

#include <fstream>

namespace cuvet::runtime {
namespace {

/// Empty outside `cuvet run`.
std::string fileOf(const void *handle) {
  const char *journals = ownVariable(kJournalVariable);
  const std::string_view bytes(static_cast<const char *>(handle), sizeof(CUipcMemHandle));
  return journals ? cat(journals, "/../size-", std::hash<std::string_view>()(bytes)) : "";
}

} // namespace

Status onExportMemory(Call &call) {
  const Status status = onUnseenWork(call);
  const std::optional<Allocation> record = allocationAt(call.words[1]);
  if (status != CUDA_SUCCESS || !record || record->redZoneBytes == 0)
    return status;
  std::ofstream(fileOf(call.pointer<void>(0))) << record->bytes;
  // An importer that runs without cuvet may use the zone.
  const LockedState state;
  if (Allocation *exported = state->memory.find(record->base))
    exported->zoneExplained = true;
  return status;
}

void measureImport(const Call &call, Allocation &allocation) {
  // The handle is passed by value, after the six registers.
  constexpr size_t kHandleWord = 6;
  DRIVER(cuMemGetAddressRange)(nullptr, &allocation.bytes, allocation.base);
  if (uint64_t bytes = 0;
      std::ifstream(fileOf(&call.words[kHandleWord])) >> bytes && bytes < allocation.bytes)
    allocation.paddingBytes = std::exchange(allocation.bytes, bytes) - bytes;
}

} // namespace cuvet::runtime
