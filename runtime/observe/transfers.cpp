#include "runtime/observe/transfers.h"

#include "checks/rules.h"
#include "runtime/observe/arrays.h"
#include "runtime/observe/contents.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/inspector.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/session.h"
#include "runtime/observe/waits.h"
#include "runtime/observe/watches.h"

#include <algorithm>
#include <driver_types.h>

namespace cuvet::runtime {
namespace {

/// The copy that this thread has passed to the driver.
constinit thread_local const Movement *inProgress = nullptr;

/// The facts of a movement, with `describe` giving those of each buffer.
template <class Describe>
Transfer transferOf(std::string_view call, const Movement &movement, Describe describe) {
  const auto operandOf = [&](const Buffer &buffer, bool written) {
    return Operand{.pointer = describe(buffer),
                   .side = buffer.side,
                   .written = written,
                   .start = buffer.start,
                   .pitch = buffer.pitch};
  };
  const Api *outer = runtimeCall().arguments.api;
  Transfer transfer{.call = call,
                    .destination = operandOf(movement.destination, true),
                    .hasKind = outer && outer->has(Role::Kind),
                    .width = movement.width,
                    .rows = movement.rows};
  if (movement.source)
    transfer.source = operandOf(*movement.source, false);
  return transfer;
}

Pointer describeMemory(Inspector &inspector, const Buffer &buffer) {
  return inspector.describe(buffer.address,
                            buffer.side == Side::Device ? Needs::CudaMemory : Needs::AnyMemory);
}

/// The handle of a released array may have gone to one that is not followed, such as a mipmap's
/// level. So arrays are judged only where the call has `failed`.
Verdict inspect(std::string_view call, const Movement &movement, bool failed,
                bool symbolHolds = false) {
  Inspector inspector;
  const Transfer transfer = transferOf(call, movement, [&](const Buffer &buffer) {
    if (buffer.side == Side::Symbol && symbolHolds)
      return inspector.describeSymbol(buffer.address);
    if (buffer.side != Side::Array)
      return describeMemory(inspector, buffer);
    return failed ? inspector.describeHandle(buffer.address, Family::Array) : Pointer();
  });
  const Verdict verdict = judge(transfer);
  return verdict || !failed ? verdict : judgeArrays(transfer, movement);
}

/// A flat copy or fill that crosses the padding of rows shows that the program uses it.
void notePadding(State &state, const Movement &movement) {
  const Buffer &to = movement.destination;
  if (Allocation *target = state.memory.find(to.address);
      target && target->rowBytes != 0 &&
      (to.address + to.start - target->base) % target->pitch + movement.width > target->rowBytes)
    target->rowBytes = 0;
}

/// A fault that shows in the records alone.
Verdict check(std::string_view call, const Movement &movement) {
  {
    const LockedState state;
    ++state.tally().transfers;
    const Buffer &to = movement.destination;
    state->uploads.overwrite(to.address + to.start, movement.endOf(to) - to.address - to.start);
    if (Allocation *target = state->memory.find(to.address)) {
      state->memory.noteUse(*target);
      target->hostOnly.reset();
      target->copiedByRows |= movement.rows > 1;
    }
    if (Allocation *source =
            movement.source ? state->memory.find(movement.source->address) : nullptr)
      state->memory.noteUse(*source);
    if (session().options.deep)
      notePadding(*state, movement);
    if (!judge(transferOf(call, movement, [&](const Buffer &buffer) {
          if (buffer.side == Side::Array)
            return Pointer();
          const Pointer known = glance(*state, buffer.address);
          return known.extent ? known : heapBlock(buffer.address).value_or(known);
        })))
      return std::nullopt;
  }
  return inspect(call, movement, false);
}

/// Whether only a red zone or the quarantine would keep the driver from refusing the call.
bool onlyGuardsAllow(const Fault &fault, const Movement &movement) {
  if (fault.check != Check::CopyOutOfBounds && fault.check != Check::UseAfterFree)
    return false;
  const Buffer &buffer =
      fault.blame == Blame::Source ? movement.source.value_or(Buffer()) : movement.destination;
  const LockedState state;
  const Allocation *record = state->memory.find(buffer.address);
  if (!record)
    record = state->memory.findNear(buffer.address, kNullPageBytes);
  return record && (record->extraBytes() != 0 || record->quarantined);
}

/// Keeps what an upload from pageable memory holds. Pinned memory may still be being written.
void noteUpload(Call &call, const Movement &movement) {
  const Buffer &to = movement.destination;
  if (!movement.source || movement.rows != 1 || movement.width < sizeof(Address) ||
      to.side == Side::Array ||
      (movement.source->side != Side::Host && movement.source->side != Side::Either))
    return;
  const Address from = movement.source->address + movement.source->start;
  if (const LockedState state;
      state->memory.find(from) || glance(*state, to.address).space != Space::Device)
    return;
  if (isCapturing(call.stream()) || probe(from) != Space::Unknown)
    return;
  const SiteId site = call.site();
  const LockedState state;
  state->uploads.add(to.address + to.start, {at<std::byte>(from), movement.width}, site,
                     state->launches.count());
}

/// A thread of the driver's may do a copy within the host, and it takes no signals.
void openHostCopy(const Movement &movement) {
  if (!movement.source || probe(movement.destination.address) == Space::Device ||
      probe(movement.source->address) == Space::Device)
    return;
  for (const Buffer &buffer : {movement.destination, *movement.source})
    openPages(buffer.address, movement.endOf(buffer) - buffer.address);
}

/// `stream` is given for a batch, which has no row in the API table.
Status perform(Call &call, std::span<const Movement> movements,
               std::optional<Handle> stream = std::nullopt) {
  bool explained = false;
  for (const Movement &movement : movements)
    if (const Verdict verdict = check(call.name(), movement)) {
      explained = call.report(verdict);
      if (onlyGuardsAllow(*verdict, movement))
        return CUDA_ERROR_INVALID_VALUE;
    }
  if (anyWatches())
    std::ranges::for_each(movements, openHostCopy);
  orderBeforeCopies(movements, stream.value_or(call.stream()));
  inProgress = movements.size() == 1 ? movements.data() : nullptr;
  const Status status = call.forward();
  inProgress = nullptr;
  if (status == CUDA_SUCCESS && !explained)
    orderCopies(call, movements, stream.value_or(call.stream()));
  if (status == CUDA_SUCCESS && movements.size() == 1 && !stream) {
    const Movement &movement = movements.front();
    if (movement.destination.side != Side::Host)
      noteUpload(call, movement);
    else if (movement.width != 0 && call.target.api && call.target.api->wait != Wait::Never)
      noteDownload(call);
  }
  for (const Movement &movement : movements)
    if ((status == CUDA_ERROR_INVALID_VALUE || status == CUDA_ERROR_INVALID_HANDLE) && !explained)
      explained = call.report(inspect(call.name(), movement, true));
    else if (status == CUDA_SUCCESS && session().options.deep)
      checkContents(call, movement);
  return status;
}

std::optional<Movement> movementOf(const Arguments &arguments) {
  const Api &api = *arguments.api;
  const uint32_t kind = arguments.narrow(Role::Kind, static_cast<uint32_t>(api.direction));
  const Direction direction = std::min(static_cast<Direction>(kind), Direction::Inferred);
  const auto bufferOf = [&](const OperandSlot &slot, Role offset, Role pitch) {
    return Buffer{arguments.words[slot.index], slot.side,
                  static_cast<int64_t>(arguments.get(offset)), arguments.find(pitch)};
  };
  const std::optional<OperandSlot> to = destinationOf(api, direction);
  if (!to)
    return std::nullopt;
  Movement movement{.destination = bufferOf(*to, Role::DstOffset, Role::DstPitch),
                    .width = arguments.get(Role::Width) * api.unit,
                    .rows = arguments.get(Role::Height, 1)};
  if (const std::optional<OperandSlot> from = sourceOf(api, direction))
    movement.source = bufferOf(*from, Role::SrcOffset, Role::SrcPitch);
  return movement;
}

/// One end of a 2D or 3D copy.
struct Region {
  Buffer buffer;
  size_t x = 0, y = 0, z = 0;
  size_t pitch = 0;
  size_t sliceRows = 0;
};

Buffer bufferOf(CUmemorytype type, const void *host, CUdeviceptr device, CUarray array) {
  if (type == CU_MEMORYTYPE_HOST)
    return {addressOf(host), Side::Host};
  if (type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED)
    return {device, type == CU_MEMORYTYPE_DEVICE ? Side::Device : Side::Either};
  return {addressOf(array), Side::Array};
}

Movement movementOf(const Region &to, const Region &from, size_t width, size_t height,
                    size_t depth) {
  const auto place = [&](const Region &region) {
    Buffer buffer = region.buffer;
    buffer.position = {region.x, region.y, region.z};
    if (buffer.side == Side::Array)
      return buffer;
    // Rules know rows and not slices. Counting the rows between slices first keeps the end exact.
    const size_t sliceRows = std::max(region.sliceRows, height);
    const size_t skipped = (region.z * sliceRows) + region.y + ((depth - 1) * (sliceRows - height));
    buffer.start = static_cast<int64_t>((skipped * region.pitch) + region.x);
    if (region.pitch != 0)
      buffer.pitch = region.pitch;
    return buffer;
  };
  return {place(to), place(from), width, height * depth, depth};
}

template <class Copy> Movement movementOfDescriptor(const Copy &copy) {
  Region to{bufferOf(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray),
            copy.dstXInBytes, copy.dstY, 0, copy.dstPitch};
  Region from{bufferOf(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray),
              copy.srcXInBytes, copy.srcY, 0, copy.srcPitch};
  size_t depth = 1;
  if constexpr (requires { copy.Depth; }) {
    depth = copy.Depth;
    to.z = copy.dstZ;
    to.sliceRows = copy.dstHeight;
    from.z = copy.srcZ;
    from.sliceRows = copy.srcHeight;
  }
  return movementOf(to, from, copy.WidthInBytes, copy.Height, depth);
}

/// Before CUDA 13, one more parameter comes before the stream.
Handle batchStream(const Call &call, size_t index) {
  return call.resolveStream(call.words[call.target.since < 13000 ? index + 1 : index]);
}

template <class Copy> Status onDescriptor(Call &call) {
  const Copy *copy = call.pointer<const Copy>(0);
  return copy ? perform(call, std::array{movementOfDescriptor(*copy)}) : call.forward();
}

/// Where an array takes part, the extent is in elements of a size that is not known here.
std::optional<Movement> movementOf(const cudaMemcpy3DParms *copy) {
  if (!copy || copy->dstArray || copy->srcArray)
    return std::nullopt;
  const Direction direction = std::min(static_cast<Direction>(copy->kind), Direction::Inferred);
  const auto regionOf = [](const cudaPitchedPtr &memory, const cudaPos &position, Side side) {
    return Region{{addressOf(memory.ptr), side},
                  position.x,
                  position.y,
                  position.z,
                  memory.pitch,
                  memory.ysize};
  };
  return movementOf(regionOf(copy->dstPtr, copy->dstPos, destinationSide(direction)),
                    regionOf(copy->srcPtr, copy->srcPos, sourceSide(direction)), copy->extent.width,
                    copy->extent.height, copy->extent.depth);
}

std::optional<Movement> movementOfRuntimeCall(const Arguments &arguments) {
  const Api &api = *arguments.api;
  if (const std::optional<Word> symbol = arguments.find(Role::Symbol))
    return Movement{.destination = {*symbol, Side::Symbol}, .width = 1};
  if (api.name == "cudaMemcpy3D" || api.name == "cudaMemcpy3DAsync")
    return movementOf(at<const cudaMemcpy3DParms>(arguments.get(Role::Descriptor)));
  return movementOf(arguments);
}

} // namespace

Movement movementOf(const CUDA_MEMCPY3D &copy) { return movementOfDescriptor(copy); }

Status onTransfer(Call &call) {
  const std::optional<Movement> movement = movementOf(call.arguments());
  return movement ? perform(call, {&*movement, 1}) : call.forward();
}

Status onCopy2D(Call &call) { return onDescriptor<CUDA_MEMCPY2D>(call); }
Status onCopy3D(Call &call) { return onDescriptor<CUDA_MEMCPY3D>(call); }
Status onCopy3DPeer(Call &call) { return onDescriptor<CUDA_MEMCPY3D_PEER>(call); }

Status onCopyBatch(Call &call) {
  const auto *to = call.pointer<const Address>(0);
  const auto *from = call.pointer<const Address>(1);
  const auto *bytes = call.pointer<const size_t>(2);
  std::vector<Movement> movements;
  // Each set of attributes holds from the copy at its index to that of the next.
  const auto *attributes = call.pointer<const CUmemcpyAttributes>(4);
  const auto *starts = call.pointer<const size_t>(5);
  const size_t sets = attributes && starts ? call.words[6] : 0;
  size_t set = 0;
  for (size_t index = 0; to && from && bytes && index < call.words[3]; ++index) {
    while (set + 1 < sets && starts[set + 1] <= index)
      ++set;
    movements.push_back({{to[index]}, {{from[index]}}, bytes[index]});
    movements.back().readsInOrder =
        sets == 0 || attributes[set].srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  }
  return perform(call, movements, batchStream(call, 7));
}

Status onCopy3DBatch(Call &call) {
  const auto *copies = call.pointer<const CUDA_MEMCPY3D_BATCH_OP>(1);
  std::vector<Movement> movements;
  for (const CUDA_MEMCPY3D_BATCH_OP &copy : std::span(copies, copies ? call.words[0] : 0)) {
    const auto regionOf = [&](const CUmemcpy3DOperand &operand) {
      return Region{.buffer = {operand.op.ptr.ptr},
                    .pitch =
                        operand.op.ptr.rowLength ? operand.op.ptr.rowLength : copy.extent.width,
                    .sliceRows = operand.op.ptr.layerHeight};
    };
    if (copy.dst.type == CU_MEMCPY_OPERAND_TYPE_POINTER && copy.src.type == copy.dst.type) {
      movements.push_back(movementOf(regionOf(copy.dst), regionOf(copy.src), copy.extent.width,
                                     copy.extent.height, copy.extent.depth));
      movements.back().readsInOrder = copy.srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
    } else {
      ++LockedState()->unseenWork;
    }
  }
  return perform(call, movements, batchStream(call, 3));
}

void checkMovement(Call &call, const Movement &movement) {
  call.report(check(call.name(), movement));
}

void explainRuntimeFailure(const Arguments &arguments, int error) {
  if (error != cudaErrorInvalidValue && error != cudaErrorInvalidPitchValue &&
      error != cudaErrorInvalidSymbol && error != cudaErrorInvalidMemcpyDirection)
    return;
  const std::optional<Movement> movement = movementOfRuntimeCall(arguments);
  if (!movement)
    return;
  // cudart has accepted a symbol, unless it says otherwise.
  Caller().report(inspect(arguments.api->name, *movement, true, error != cudaErrorInvalidSymbol));
}

bool explainCopyFault(Caller &caller, Address address) {
  const Call *call = Call::current();
  if (!call || !inProgress)
    return false;
  if (runtimeCall().explained)
    return true;
  Inspector inspector;
  return caller.report(judge(transferOf(call->name(), *inProgress, [&](const Buffer &buffer) {
    Pointer pointer = buffer.side == Side::Array ? Pointer() : describeMemory(inspector, buffer);
    // The buffer ends where its mapping does, if not before.
    if (const uint64_t readable = inspector.mappings().readableFrom(buffer.address);
        isPageable(pointer.space) && !pointer.extent &&
        address - buffer.address - readable < kNullPageBytes) {
      pointer.offset = 0;
      pointer.extent = readable;
    }
    return pointer;
  })));
}

} // namespace cuvet::runtime
