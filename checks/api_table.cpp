#include "checks/api.h"

namespace cuvet {
namespace {

using enum Role;
using enum Direction;
using Roles = std::array<Role, Api::kMaxParameters>;

constexpr Api call(std::string_view name, Effect effect, Roles roles, Wait wait = Wait::Never) {
  return {.name = name, .effect = effect, .roles = roles, .wait = wait};
}

constexpr Api allocates(std::string_view name, Space space, Family family, Roles roles) {
  return {
      .name = name, .effect = Effect::Allocate, .roles = roles, .space = space, .family = family};
}

constexpr Api device(std::string_view name, Roles roles) {
  return allocates(name, Space::Device, Family::Device, roles);
}

constexpr Api pinned(std::string_view name, Roles roles) {
  return allocates(name, Space::Pinned, Family::Pinned, roles);
}

constexpr Api creates(std::string_view name, Family family, Roles roles = {Out}) {
  return allocates(name, Space::Handle, family, roles);
}

/// Work that names a stream is only queued. The rest may wait, but small uploads, copies within the
/// device and fills need not.
constexpr Api waiting(Api api) {
  api.wait = api.has(Stream) ? Wait::Never : Wait::Possibly;
  return api;
}

constexpr Api releases(std::string_view name, Family family, Roles roles = {Role::Pointer}) {
  const Api api{.name = name, .effect = Effect::Release, .roles = roles, .family = family};
  return family < Family::Stream ? waiting(api) : api;
}

constexpr Api copies(std::string_view name, Roles roles, Direction direction = Inferred) {
  return waiting({.name = name, .effect = Effect::Copy, .roles = roles, .direction = direction});
}

constexpr Api fills(std::string_view name, Roles roles, uint8_t unit = 1) {
  return waiting({.name = name,
                  .effect = Effect::Fill,
                  .roles = roles,
                  .direction = DeviceToDevice,
                  .unit = unit});
}

// clang-format off
constexpr Api kTable[] = {
  // Runtime API: memory
  device("cudaMalloc", {Out, Width}),
  device("cudaMallocPitch", {Out, OutPitch, Width, Height}),
  device("cudaMalloc3D", {Out, Descriptor}),
  device("cudaMallocAsync", {Out, Width, Stream}),
  device("cudaMallocFromPoolAsync", {Out, Width, Other, Stream}),
  allocates("cudaMallocManaged", Space::Managed, Family::Device, {Out, Width, Flags}),
  pinned("cudaMallocHost", {Out, Width}),
  pinned("cudaHostAlloc", {Out, Width, Flags}),
  allocates("cudaMallocArray", Space::Array, Family::Array, {Out}),
  allocates("cudaMalloc3DArray", Space::Array, Family::Array, {Out}),
  allocates("cudaMallocMipmappedArray", Space::Array, Family::MipmappedArray, {Out}),
  allocates("cudaIpcOpenMemHandle", Space::Device, Family::Ipc, {Out}),
  releases("cudaFree", Family::Device),
  releases("cudaFreeAsync", Family::Device, {Role::Pointer, Stream}),
  releases("cudaFreeHost", Family::Pinned),
  releases("cudaFreeArray", Family::Array),
  releases("cudaFreeMipmappedArray", Family::MipmappedArray),
  releases("cudaIpcCloseMemHandle", Family::Ipc),
  call("cudaHostRegister", Effect::Register, {Role::Pointer, Width, Flags}),
  call("cudaHostUnregister", Effect::Unregister, {Role::Pointer}),
  call("cudaHostGetDevicePointer", Effect::Alias, {Out, Role::Pointer, Flags}),
  call("cudaGetSymbolAddress", Effect::Alias, {Out, Symbol}),
  call("cudaGetSymbolSize", Effect::None, {Other, Symbol}),

  // Runtime API: copies and fills
  copies("cudaMemcpy", {Dst, Src, Width, Kind}),
  copies("cudaMemcpyAsync", {Dst, Src, Width, Kind, Stream}),
  copies("cudaMemcpyPeer", {Dst, Other, Src, Other, Width}, DeviceToDevice),
  copies("cudaMemcpyPeerAsync", {Dst, Other, Src, Other, Width, Stream}, DeviceToDevice),
  copies("cudaMemcpy2D", {Dst, DstPitch, Src, SrcPitch, Width, Height, Kind}),
  copies("cudaMemcpy2DAsync", {Dst, DstPitch, Src, SrcPitch, Width, Height, Kind, Stream}),
  copies("cudaMemcpyToSymbol", {DstSymbol, Src, Width, DstOffset, Kind}),
  copies("cudaMemcpyToSymbolAsync", {DstSymbol, Src, Width, DstOffset, Kind, Stream}),
  copies("cudaMemcpyFromSymbol", {Dst, SrcSymbol, Width, SrcOffset, Kind}),
  copies("cudaMemcpyFromSymbolAsync", {Dst, SrcSymbol, Width, SrcOffset, Kind, Stream}),
  copies("cudaMemcpyToArray", {DstArray, Other, Other, Src, Width, Kind}),
  copies("cudaMemcpyToArrayAsync", {DstArray, Other, Other, Src, Width, Kind, Stream}),
  copies("cudaMemcpyFromArray", {Dst, SrcArray, Other, Other, Width, Kind}),
  copies("cudaMemcpyFromArrayAsync", {Dst, SrcArray, Other, Other, Width, Kind, Stream}),
  copies("cudaMemcpyArrayToArray", {DstArray, Other, Other, SrcArray, Other, Other, Width, Kind}),
  copies("cudaMemcpy2DToArray", {DstArray, Other, Other, Src, SrcPitch, Width, Height, Kind}),
  copies("cudaMemcpy2DToArrayAsync", {DstArray, Other, Other, Src, SrcPitch, Width, Height, Kind, Stream}),
  copies("cudaMemcpy2DFromArray", {Dst, DstPitch, SrcArray, Other, Other, Width, Height, Kind}),
  copies("cudaMemcpy2DFromArrayAsync", {Dst, DstPitch, SrcArray, Other, Other, Width, Height, Kind, Stream}),
  copies("cudaMemcpy2DArrayToArray", {DstArray, Other, Other, SrcArray, Other, Other, Width, Height, Kind}),
  copies("cudaMemcpy3D", {Descriptor}),
  copies("cudaMemcpy3DAsync", {Descriptor, Stream}),
  copies("cudaMemcpy3DPeer", {Descriptor}, DeviceToDevice),
  copies("cudaMemcpy3DPeerAsync", {Descriptor, Stream}, DeviceToDevice),
  fills("cudaMemset", {Dst, Value, Width}),
  fills("cudaMemsetAsync", {Dst, Value, Width, Stream}),
  fills("cudaMemset2D", {Dst, DstPitch, Value, Width, Height}),
  fills("cudaMemset2DAsync", {Dst, DstPitch, Value, Width, Height, Stream}),
  fills("cudaMemset3D", {Descriptor, Value, Descriptor}),
  fills("cudaMemset3DAsync", {Descriptor, Value, Descriptor, Stream}),

  // Runtime API: launches, streams and events
  call("cudaLaunchKernel", Effect::Launch, {Function, Grid, Block, Arguments, SharedBytes, Stream}),
  call("cudaLaunchCooperativeKernel", Effect::Launch, {Function, Grid, Block, Arguments, SharedBytes, Stream}),
  creates("cudaStreamCreate", Family::Stream),
  creates("cudaStreamCreateWithFlags", Family::Stream),
  creates("cudaStreamCreateWithPriority", Family::Stream),
  creates("cudaEventCreate", Family::Event),
  creates("cudaEventCreateWithFlags", Family::Event),
  releases("cudaStreamDestroy", Family::Stream),
  releases("cudaEventDestroy", Family::Event),
  call("cudaEventRecord", Effect::None, {Event, Stream}),
  call("cudaEventRecordWithFlags", Effect::None, {Event, Stream, Flags}),
  call("cudaEventElapsedTime", Effect::None, {Other, Event, Event}),
  call("cudaStreamWaitEvent", Effect::None, {Stream, Event, Flags}),
  call("cudaEventSynchronize", Effect::None, {Event}, Wait::Always),
  call("cudaStreamSynchronize", Effect::None, {Stream}, Wait::Always),
  call("cudaDeviceSynchronize", Effect::None, {}, Wait::Always),
  call("cudaThreadSynchronize", Effect::None, {}, Wait::Always),
  call("cudaDeviceReset", Effect::Reset, {}),
  call("cudaThreadExit", Effect::Reset, {}),

  // Driver API: memory
  device("cuMemAlloc", {Out, Width}),
  device("cuMemAllocPitch", {Out, OutPitch, Width, Height}),
  device("cuMemAllocAsync", {Out, Width, Stream}),
  device("cuMemAllocFromPoolAsync", {Out, Width, Other, Stream}),
  allocates("cuMemAllocManaged", Space::Managed, Family::Device, {Out, Width, Flags}),
  pinned("cuMemAllocHost", {Out, Width}),
  pinned("cuMemHostAlloc", {Out, Width, Flags}),
  allocates("cuArrayCreate", Space::Array, Family::Array, {Out}),
  allocates("cuArray3DCreate", Space::Array, Family::Array, {Out}),
  allocates("cuMipmappedArrayCreate", Space::Array, Family::MipmappedArray, {Out}),
  allocates("cuIpcOpenMemHandle", Space::Device, Family::Ipc, {Out}),
  allocates("cuModuleGetGlobal", Space::Device, Family::None, {Out}),
  releases("cuMemFree", Family::Device),
  releases("cuMemFreeAsync", Family::Device, {Role::Pointer, Stream}),
  releases("cuMemFreeHost", Family::Pinned),
  releases("cuArrayDestroy", Family::Array),
  releases("cuMipmappedArrayDestroy", Family::MipmappedArray),
  releases("cuIpcCloseMemHandle", Family::Ipc),
  call("cuMemHostRegister", Effect::Register, {Role::Pointer, Width, Flags}),
  call("cuMemHostUnregister", Effect::Unregister, {Role::Pointer}),
  call("cuMemHostGetDevicePointer", Effect::Alias, {Out, Role::Pointer, Flags}),

  // Driver API: copies and fills
  copies("cuMemcpy", {Dst, Src, Width}),
  copies("cuMemcpyAsync", {Dst, Src, Width, Stream}),
  copies("cuMemcpyHtoD", {Dst, Src, Width}, HostToDevice),
  copies("cuMemcpyHtoDAsync", {Dst, Src, Width, Stream}, HostToDevice),
  copies("cuMemcpyDtoH", {Dst, Src, Width}, DeviceToHost),
  copies("cuMemcpyDtoHAsync", {Dst, Src, Width, Stream}, DeviceToHost),
  copies("cuMemcpyDtoD", {Dst, Src, Width}, DeviceToDevice),
  copies("cuMemcpyDtoDAsync", {Dst, Src, Width, Stream}, DeviceToDevice),
  copies("cuMemcpyPeer", {Dst, Other, Src, Other, Width}, DeviceToDevice),
  copies("cuMemcpyPeerAsync", {Dst, Other, Src, Other, Width, Stream}, DeviceToDevice),
  copies("cuMemcpyHtoA", {DstArray, Other, Src, Width}, HostToDevice),
  copies("cuMemcpyHtoAAsync", {DstArray, Other, Src, Width, Stream}, HostToDevice),
  copies("cuMemcpyAtoH", {Dst, SrcArray, Other, Width}, DeviceToHost),
  copies("cuMemcpyAtoHAsync", {Dst, SrcArray, Other, Width, Stream}, DeviceToHost),
  copies("cuMemcpyDtoA", {DstArray, Other, Src, Width}, DeviceToDevice),
  copies("cuMemcpyAtoD", {Dst, SrcArray, Other, Width}, DeviceToDevice),
  copies("cuMemcpyAtoA", {DstArray, Other, SrcArray, Other, Width}, DeviceToDevice),
  copies("cuMemcpy2D", {Descriptor}),
  copies("cuMemcpy2DUnaligned", {Descriptor}),
  copies("cuMemcpy2DAsync", {Descriptor, Stream}),
  copies("cuMemcpy3D", {Descriptor}),
  copies("cuMemcpy3DAsync", {Descriptor, Stream}),
  copies("cuMemcpy3DPeer", {Descriptor}),
  copies("cuMemcpy3DPeerAsync", {Descriptor, Stream}),
  fills("cuMemsetD8", {Dst, Value, Width}),
  fills("cuMemsetD16", {Dst, Value, Width}, 2),
  fills("cuMemsetD32", {Dst, Value, Width}, 4),
  fills("cuMemsetD8Async", {Dst, Value, Width, Stream}),
  fills("cuMemsetD16Async", {Dst, Value, Width, Stream}, 2),
  fills("cuMemsetD32Async", {Dst, Value, Width, Stream}, 4),
  fills("cuMemsetD2D8", {Dst, DstPitch, Value, Width, Height}),
  fills("cuMemsetD2D16", {Dst, DstPitch, Value, Width, Height}, 2),
  fills("cuMemsetD2D32", {Dst, DstPitch, Value, Width, Height}, 4),
  fills("cuMemsetD2D8Async", {Dst, DstPitch, Value, Width, Height, Stream}),
  fills("cuMemsetD2D16Async", {Dst, DstPitch, Value, Width, Height, Stream}, 2),
  fills("cuMemsetD2D32Async", {Dst, DstPitch, Value, Width, Height, Stream}, 4),

  // Driver API: launches, streams and events
  call("cuLaunchKernel", Effect::Launch, {Function, GridX, GridY, GridZ, BlockX, BlockY, BlockZ, SharedBytes, Stream, Arguments, Extra}),
  call("cuLaunchCooperativeKernel", Effect::Launch, {Function, GridX, GridY, GridZ, BlockX, BlockY, BlockZ, SharedBytes, Stream, Arguments}),
  call("cuLaunch", Effect::Launch, {Function}),
  call("cuLaunchGrid", Effect::Launch, {Function, GridX, GridY}),
  call("cuLaunchGridAsync", Effect::Launch, {Function, GridX, GridY, Stream}),
  call("cuFuncSetBlockShape", Effect::Configure, {Function, BlockX, BlockY, BlockZ}),
  call("cuFuncSetSharedSize", Effect::Configure, {Function, SharedBytes}),
  call("cuParamSeti", Effect::Configure, {Function, DstOffset, Value}),
  call("cuParamSetf", Effect::Configure, {Function, DstOffset}),
  call("cuParamSetv", Effect::Configure, {Function, DstOffset, Src, Width}),
  call("cuParamSetSize", Effect::Configure, {Function, Width}),
  creates("cuStreamCreate", Family::Stream, {Out, Flags}),
  creates("cuStreamCreateWithPriority", Family::Stream, {Out, Flags}),
  creates("cuGreenCtxStreamCreate", Family::Stream),
  creates("cuEventCreate", Family::Event, {Out, Flags}),
  creates("cuIpcOpenEventHandle", Family::Event),
  releases("cuStreamDestroy", Family::Stream),
  releases("cuEventDestroy", Family::Event),
  call("cuEventRecord", Effect::None, {Event, Stream}),
  call("cuEventRecordWithFlags", Effect::None, {Event, Stream, Flags}),
  call("cuEventElapsedTime", Effect::None, {Other, Event, Event}),
  call("cuStreamWaitEvent", Effect::None, {Stream, Event, Flags}),
  call("cuEventSynchronize", Effect::None, {Event}, Wait::Always),
  call("cuStreamSynchronize", Effect::None, {Stream}, Wait::Always),
  call("cuEventQuery", Effect::None, {Event}),
  call("cuStreamQuery", Effect::None, {Stream}),
  call("cuCtxSynchronize", Effect::None, {}, Wait::Always),
  call("cuCtxDestroy", Effect::Reset, {}),
  call("cuDevicePrimaryCtxReset", Effect::Reset, {}),
};
// clang-format on

} // namespace

std::span<const Api> apiTable() { return kTable; }

} // namespace cuvet
