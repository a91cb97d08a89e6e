#include "runtime/observe/deep_launch.h"

#include "runtime/observe/clones.h"
#include "runtime/observe/contexts.h"
#include "runtime/observe/device_fault.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/mailbox.h"
#include "runtime/observe/recordings.h"
#include "runtime/observe/session.h"
#include "runtime/observe/shadow.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

/// What the program has set on its kernel, the copy needs too.
void copyAttributes(const Clone &clone) {
  for (const CUfunction_attribute attribute :
       {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
        CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH}) {
    int wanted = 0;
    int given = 0;
    DRIVER(cuFuncGetAttribute)(&wanted, attribute, at<CUfunc_st>(clone.original));
    DRIVER(cuFuncGetAttribute)(&given, attribute, at<CUfunc_st>(clone.function));
    if (wanted != given)
      DRIVER(cuFuncSetAttribute)(at<CUfunc_st>(clone.function), attribute, wanted);
  }
}

uint64_t residentBlocks(Handle function, const LaunchShape &shape, const Context &context) {
  int blocks = 0;
  DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(
      &blocks, at<CUfunc_st>(function), static_cast<int>(volumeOf(shape.block)), shape.sharedBytes);
  return static_cast<uint64_t>(blocks) * context.multiprocessors;
}

int localBytes(Handle function) {
  int bytes = 0;
  DRIVER(cuFuncGetAttribute)(&bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, at<CUfunc_st>(function));
  return bytes;
}

/// The checks take registers, so fewer blocks may be resident. A copy that is held to the
/// original's registers is used if it spills next to nothing, if a block would not fit otherwise,
/// or if the grid was resident all at once, which it may depend on.
std::shared_ptr<const Clone> withEnoughRoom(const std::shared_ptr<const Clone> &clone, CloneKey key,
                                            const LaunchShape &shape, const Context &context) {
  constexpr int kHarmlessSpill = 16;
  copyAttributes(*clone);
  const uint64_t blocks = volumeOf(shape.grid);
  const uint64_t wanted = std::min(residentBlocks(clone->original, shape, context), blocks);
  const uint64_t resident = residentBlocks(clone->function, shape, context);
  if (resident >= wanted)
    return clone;
  const bool needed = resident == 0 || wanted == blocks;
  key.capped = true;
  if (std::shared_ptr<const Clone> capped = cloneOf(key, context)) {
    copyAttributes(*capped);
    if (residentBlocks(capped->function, shape, context) >= wanted &&
        (needed || localBytes(capped->function) <= localBytes(clone->function) + kHarmlessSpill))
      return capped;
  }
  if (needed)
    noteUnchanged(*key.kernel, "the checks need more registers than the launch leaves");
  return needed ? nullptr : clone;
}

} // namespace

std::vector<void *> PreparedLaunch::arguments() {
  std::vector<void *> array;
  for (const ptx::Parameter &parameter : checked.launch.kernel->parameters.value())
    array.push_back(checked.launch.arguments.data() + parameter.offset);
  array.push_back(words.data());
  return array;
}

std::optional<PreparedLaunch> prepareClone(const LaunchRecord &launch, const ArgumentBounds &bounds,
                                           const CloneKey &key, const Context &context,
                                           bool inGraph) {
  std::shared_ptr<const Clone> clone = cloneOf(key, context);
  clone = clone ? withEnoughRoom(clone, key, launch.shape, context) : nullptr;
  if (!clone)
    return std::nullopt;
  checkAtExit();
  PreparedLaunch prepared{{.clone = clone, .launch = launch}, wordsFor(*clone, bounds)};
  const LockedState state;
  DeepContext &deep = state->deep[context.handle];
  prepared.checked.serial = prepared.words[0] = ++deep.serials;
  std::tie(prepared.checked.failedCheck, prepared.words[1]) = takeFailedCheck(deep, inGraph);
  prepared.checked.launch.number = state->launches.count();
  return prepared;
}

LaunchedClone launchClone(Call &call, LaunchSlots slots, const LaunchRecord &launch,
                          const ptx::Footprint &footprint, Handle stream) {
  const Context context = currentContext();
  const ArgumentBounds bounds = findBounds(launch, footprint);
  ptx::Variant variant = variantFor(bounds);
  variant.records = !footprint.signals && isWorthRecording(launch, bounds, stream);
  std::optional<PreparedLaunch> prepared = prepareClone(
      launch, bounds, {launch.kernel, variant, footprint.copiesConstants ? launch.stream : 0},
      context);
  if (!prepared)
    return {};

  const std::shared_ptr<const Clone> clone = prepared->checked.clone;
  if (clone->checks.usesShadow)
    updateShadow(context.handle, stream);
  for (const Clone::Constant &constant : clone->constants)
    if (DRIVER(cuMemcpyDtoDAsync)(constant.copy, constant.original, constant.bytes,
                                  at<CUstream_st>(stream)) != CUDA_SUCCESS) {
      noteUnchanged(*launch.kernel, "its constants could not be copied");
      return {};
    }
  const std::shared_ptr<Recording> recording =
      variant.records ? startRecording(clone, bounds, prepared->words, stream) : nullptr;
  LockedState()->deep[context.handle].remember(prepared->checked);

  const std::vector<void *> array = prepared->arguments();
  const Words given = call.words;
  call.words[slots.function] = clone->function;
  call.words[slots.arguments] = addressOf(array.data());
  call.words[slots.arguments + 1] = 0;
  const Status status = call.forward();
  call.words = given;
  if (recording)
    endRecording(recording, stream);
  if (status != CUDA_SUCCESS && !isSticky(status))
    return {};
  noteInstrumented(*launch.kernel);
  return {clone, recording};
}

void markCloneExplained(const LaunchRecord &launch) {
  const LockedState state;
  auto &launches = state->deep[launch.context].launches;
  const auto latest =
      std::find_if(launches.rbegin(), launches.rend(),
                   [&](const CheckedLaunch &other) { return other.launch.site == launch.site; });
  if (latest != launches.rend())
    latest->launch.explained = true;
}

} // namespace cuvet::runtime
