// A stand-in for libcuda.so.1, with two devices, for testing the hooks with no GPU.
//
// It refuses what the real driver was seen to refuse. Device addresses are reserved but unreadable,
// as real ones are, with their contents at a fixed distance. All work is done when it is queued.

#include <cuda.h>

#pragma GCC visibility push(default)
#include "stand_in.h"
#pragma GCC visibility pop

#include <algorithm>
#include <atomic>
#include <cstring>
#include <dlfcn.h>
#include <map>
#include <mutex>
#include <string>
#include <sys/mman.h>
#include <utility>
#include <vector>

struct CUctx_st {
  CUdevice device = 0;
  std::atomic<CUresult> fault = CUDA_SUCCESS;
};
struct CUmod_st {
  std::string text;
};
struct CUfunc_st {
  CUmodule module;
  std::vector<std::pair<size_t, size_t>> parameters; ///< Offsets and sizes.
};
struct CUgraphNode_st {
  CUDA_KERNEL_NODE_PARAMS launch;
  std::vector<std::string> values;
  std::vector<void *> addresses;
  CUgraphNode before = nullptr;
};
struct CUgraph_st {
  std::vector<CUgraphNode> nodes;
};
struct CUarray_st {
  CUDA_ARRAY3D_DESCRIPTOR shape;
};
struct CUstream_st {
  CUgraph capture = nullptr;
};

namespace {

struct Block {
  size_t bytes;
  CUmemorytype type;
  bool registered = false;
};

struct Driver {
  std::mutex mutex;
  std::map<CUdeviceptr, Block> blocks;
  size_t used = 0;
  CUctx_st contexts[2] = {{0}, {1}};
  CUmodule lastModule = nullptr;
  CUdeviceptr device = reserve();

  static CUdeviceptr reserve() {
    auto *base = static_cast<char *>(mmap(nullptr, 2 * kStandInCapacity, PROT_NONE,
                                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    mprotect(base + kStandInCapacity, kStandInCapacity, PROT_READ | PROT_WRITE);
    return reinterpret_cast<CUdeviceptr>(base);
  }
};

Driver &driver = *new Driver;
thread_local CUcontext current = nullptr;
/// With no destructor, as it is used at exit.
thread_local CUcontext pushed[8];
thread_local size_t depth = 0;

CUdeviceptr addressOf(const void *pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }
bool onDevice(CUdeviceptr address) { return address - driver.device < kStandInCapacity; }
CUresult validIf(bool valid) { return valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }
CUresult health() { return current ? current->fault.load() : CUDA_ERROR_INVALID_CONTEXT; }
CUgraph captureOf(CUstream stream) { return addressOf(stream) > 2 ? stream->capture : nullptr; }

char *contentsOf(CUdeviceptr address) {
  return reinterpret_cast<char *>(address + (onDevice(address) ? kStandInCapacity : 0));
}

/// The block that holds all of a range. Its size is zero if none does.
std::pair<CUdeviceptr, Block> blockOf(CUdeviceptr address, size_t bytes = 1) {
  const std::scoped_lock lock(driver.mutex);
  auto block = driver.blocks.upper_bound(address);
  if (block == driver.blocks.begin())
    return {};
  --block;
  if (address + bytes > block->first + block->second.bytes)
    return {};
  return *block;
}

CUresult copy(CUdeviceptr to, bool toDevice, CUdeviceptr from, bool fromDevice, size_t bytes) {
  const auto fits = [&](CUdeviceptr address, bool device) {
    return device ? blockOf(address, bytes).second.bytes != 0 : !onDevice(address);
  };
  if (health() != CUDA_SUCCESS || !fits(to, toDevice) || !fits(from, fromDevice))
    return health() != CUDA_SUCCESS ? health() : CUDA_ERROR_INVALID_VALUE;
  std::memmove(contentsOf(to), contentsOf(from), bytes);
  return CUDA_SUCCESS;
}

CUresult release(CUdeviceptr address, CUmemorytype type, bool registered = false) {
  const std::scoped_lock lock(driver.mutex);
  const auto block = driver.blocks.find(address);
  if (block == driver.blocks.end() || block->second.type != type ||
      block->second.registered != registered)
    return CUDA_ERROR_INVALID_VALUE;
  driver.used -= onDevice(address) ? block->second.bytes : 0;
  driver.blocks.erase(block);
  return CUDA_SUCCESS;
}

template <class Value> CUresult give(Value *out, std::type_identity_t<Value> value) {
  if (out)
    *out = value;
  return CUDA_SUCCESS;
}

} // namespace

#define API extern "C" [[gnu::visibility("default")]] CUresult

void standInFault(CUresult error) { current->fault = error; }
void standInWrite(CUdeviceptr address) { *contentsOf(address) = 1; }
size_t standInUsed() { return driver.used; }
const char *standInLastPtx() { return driver.lastModule->text.c_str(); }

API cuInit(unsigned) {
  return std::getenv("STAND_IN_NO_GPU") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}
API cuDriverGetVersion(int *version) { return give(version, kStandInFuture); }

/// A function of a later CUDA, with more arguments than the registers hold.
API cuMemFree_v3(CUdeviceptr address, int a, int b, int c, int d, int e, int f, double x, double y,
                 double *sum) {
  *sum = a + b + c + d + e + f + x + y;
  return release(address, CU_MEMORYTYPE_DEVICE);
}

API cuGetProcAddress(const char *name, void **function, int version, cuuint64_t,
                     CUdriverProcAddressQueryResult *) {
  if (name == std::string("cuMemFree") && version >= kStandInFuture)
    return give(function, reinterpret_cast<void *>(cuMemFree_v3));
  static const auto find =
      reinterpret_cast<decltype(&dlsym)>(dlvsym(RTLD_DEFAULT, "dlsym", "GLIBC_2.2.5"));
  void *self = dlopen("libcuda.so.1", RTLD_LAZY);
  void *latest = find(self, (name + std::string("_v2")).c_str());
  return give(function, latest ? latest : find(self, name));
}

// Devices and contexts

API cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice) {
  if (which == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS)
    return give(value, std::getenv("STAND_IN_PAGEABLE") != nullptr);
  return give(value, which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0);
}
API cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  return give(context, &driver.contexts[device]);
}
API cuDevicePrimaryCtxReset(CUdevice device) {
  const std::scoped_lock lock(driver.mutex);
  driver.blocks.clear();
  driver.used = 0;
  driver.contexts[device].fault = CUDA_SUCCESS;
  return CUDA_SUCCESS;
}
API cuCtxSetCurrent(CUcontext context) { return give(&current, context); }
API cuCtxGetCurrent(CUcontext *context) { return give(context, current); }
API cuCtxGetDevice(CUdevice *device) { return current ? give(device, current->device) : health(); }
API cuCtxPushCurrent(CUcontext context) {
  pushed[depth++] = std::exchange(current, context);
  return CUDA_SUCCESS;
}
API cuCtxPopCurrent(CUcontext *context) {
  give(context, std::exchange(current, pushed[--depth]));
  return CUDA_SUCCESS;
}
API cuCtxEnablePeerAccess(CUcontext, unsigned) { return health(); }
API cuCtxSynchronize() { return health(); }

// Memory

static CUresult place(CUdeviceptr *address, size_t bytes) {
  const std::scoped_lock lock(driver.mutex);
  CUdeviceptr next = driver.device;
  for (auto block = driver.blocks.lower_bound(next);
       block != driver.blocks.end() && block->first < next + bytes; ++block)
    next = (block->first + block->second.bytes + 511) / 512 * 512;
  if (next + bytes > driver.device + kStandInCapacity)
    return CUDA_ERROR_OUT_OF_MEMORY;
  driver.blocks[next] = {bytes, CU_MEMORYTYPE_DEVICE};
  driver.used += bytes;
  return give(address, next);
}
API cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  return health() != CUDA_SUCCESS ? health() : place(address, bytes);
}
API cuMemGetInfo(size_t *free, size_t *total) {
  const std::scoped_lock lock(driver.mutex);
  give(total, kStandInCapacity);
  return give(free, kStandInCapacity - driver.used);
}
API cuPointerSetAttribute(const void *, CUpointer_attribute, CUdeviceptr) { return health(); }
API cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream) {
  return cuMemAlloc(address, bytes);
}
API cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width, size_t rows, unsigned) {
  *pitch = (width + 511) / 512 * 512;
  return cuMemAlloc(address, *pitch * rows);
}
API cuMemAllocHost(void **memory, size_t bytes) {
  *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const std::scoped_lock lock(driver.mutex);
  driver.blocks[addressOf(*memory)] = {bytes, CU_MEMORYTYPE_HOST};
  return CUDA_SUCCESS;
}
API cuMemHostRegister(void *memory, size_t bytes, unsigned) {
  if (blockOf(addressOf(memory)).second.bytes != 0)
    return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
  const std::scoped_lock lock(driver.mutex);
  driver.blocks[addressOf(memory)] = {bytes, CU_MEMORYTYPE_HOST, true};
  return CUDA_SUCCESS;
}
/// Needs no context. Importing the same data again gives the same address.
API cuMemPoolImportPointer(CUdeviceptr *address, CUmemoryPool, CUmemPoolPtrExportData *data) {
  auto &exported = *reinterpret_cast<StandInExport *>(data);
  if (blockOf(exported.address).second.bytes == 0)
    place(&exported.address, exported.bytes);
  return give(address, exported.address);
}
/// Each buffer is a mapping of its own, from the start of the memory.
API cuExternalMemoryGetMappedBuffer(CUdeviceptr *address, CUexternalMemory,
                                    const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *part) {
  const CUresult status = cuMemAlloc(address, part->offset + part->size);
  *address += part->offset;
  return status;
}
API cuMemHostGetDevicePointer(CUdeviceptr *address, void *memory, unsigned) {
  return give(address, addressOf(memory));
}
API cuMemFree(CUdeviceptr address) { return release(address, CU_MEMORYTYPE_DEVICE); }
API cuMemFreeAsync(CUdeviceptr address, CUstream) { return cuMemFree(address); }
API cuMemFreeHost(void *memory) { return release(addressOf(memory), CU_MEMORYTYPE_HOST); }
API cuMemHostUnregister(void *memory) {
  return release(addressOf(memory), CU_MEMORYTYPE_HOST, true);
}
API cuMemGetAddressRange(CUdeviceptr *base, size_t *bytes, CUdeviceptr address) {
  if (!current)
    return CUDA_ERROR_INVALID_CONTEXT;
  const auto [start, block] = blockOf(address);
  give(base, start);
  give(bytes, block.bytes);
  return validIf(block.bytes != 0);
}
API cuPointerGetAttributes(unsigned count, CUpointer_attribute *which, void **values,
                           CUdeviceptr address) {
  const auto [start, block] = blockOf(address);
  for (unsigned index = 0; index < count; ++index)
    if (which[index] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
      give(static_cast<unsigned *>(values[index]), block.type);
    else if (which[index] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
      give(static_cast<CUdeviceptr *>(values[index]), start);
    else if (which[index] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
      give(static_cast<size_t *>(values[index]), block.bytes);
  return CUDA_SUCCESS;
}

/// Of floats, in two dimensions.
API cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape) {
  return give(array, new CUarray_st{*shape});
}
API cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array) {
  return give(shape, array->shape);
}

// Copies and fills

API cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
  return copy(to, true, addressOf(from), false, bytes);
}
API cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
  return copy(addressOf(to), false, from, true, bytes);
}
API cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy(to, true, from, true, bytes);
}
API cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
  return cuMemcpyDtoD(to, from, bytes);
}
API cuMemcpyPeer(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t bytes) {
  return cuMemcpyDtoD(to, from, bytes);
}
API cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream) {
  return cuMemcpyHtoD(to, from, bytes);
}
API cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream) {
  return cuMemcpyDtoH(to, from, bytes);
}
/// Only uploads.
API cuMemcpy2D(const CUDA_MEMCPY2D *rows) {
  if (CUarray array = rows->dstArray)
    return validIf(rows->dstXInBytes + rows->WidthInBytes <= array->shape.Width * sizeof(float) &&
                   rows->dstY + rows->Height <= array->shape.Height);
  CUresult status = validIf(std::min(rows->dstPitch, rows->srcPitch) >= rows->WidthInBytes);
  for (size_t row = 0; row < rows->Height && status == CUDA_SUCCESS; ++row)
    status = copy(rows->dstDevice + row * rows->dstPitch, true,
                  addressOf(rows->srcHost) + row * rows->srcPitch, false, rows->WidthInBytes);
  return status;
}
API cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream) {
  return cuMemcpyHtoD(to, std::string(bytes, static_cast<char>(value)).data(), bytes);
}
API cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
  return cuMemcpyHtoD(to, std::vector(count, value).data(), count * sizeof value);
}

// Streams and events

API cuStreamCreate(CUstream *stream, unsigned) { return give(stream, new CUstream_st); }
API cuStreamDestroy(CUstream) { return CUDA_SUCCESS; }
API cuStreamSynchronize(CUstream) { return health(); }
API cuStreamQuery(CUstream) { return health(); }
API cuStreamWaitEvent(CUstream, CUevent, unsigned) { return health(); }
API cuEventCreate(CUevent *event, unsigned) {
  return give(event, reinterpret_cast<CUevent>(new char));
}
API cuEventDestroy(CUevent) { return CUDA_SUCCESS; }
API cuEventRecord(CUevent, CUstream) { return health(); }
API cuEventQuery(CUevent) { return health(); }
API cuEventSynchronize(CUevent) { return health(); }

// Modules, which are PTX text, and launches

API cuModuleLoadData(CUmodule *module, const void *text) {
  return give(module, new CUmod_st{static_cast<const char *>(text)});
}
API cuModuleLoadDataEx(CUmodule *module, const void *text, unsigned, CUjit_option *, void **) {
  return cuModuleLoadData(module, text);
}
/// Knows parameters of the types .u32 and .u64, and arrays of bytes.
API cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  const std::string &text = module->text;
  size_t next = text.find(".entry " + std::string(name));
  if (next == std::string::npos)
    return CUDA_ERROR_NOT_FOUND;
  *function = new CUfunc_st{module};
  const size_t end = text.find(')', next);
  for (size_t offset = 0; (next = text.find(".param ", next + 1)) < end;) {
    size_t bytes = text.compare(next, 11, ".param .u32") == 0 ? 4 : 8;
    offset = (offset + bytes - 1) / bytes * bytes;
    if (const size_t length = text.find_first_of("[,)", next); text[length] == '[')
      bytes = std::stoul(text.substr(length + 1));
    (*function)->parameters.emplace_back(offset, bytes);
    offset += bytes;
  }
  return CUDA_SUCCESS;
}
API cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule, const char *) {
  give(bytes, 256);
  return cuMemAlloc(address, 256);
}
API cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *bytes) {
  if (index < function->parameters.size())
    std::tie(*offset, *bytes) = function->parameters[index];
  return validIf(index < function->parameters.size());
}
API cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                   unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                   CUstream stream, void **arguments, void **) {
  if (blockX * blockY * blockZ - 1 >= 1024 || gridX * gridY * gridZ == 0)
    return CUDA_ERROR_INVALID_VALUE;
  CUgraphNode_st node{{function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes}};
  for (size_t index = 0; arguments && index < function->parameters.size(); ++index)
    node.values.emplace_back(static_cast<char *>(arguments[index]),
                             function->parameters[index].second);
  const std::scoped_lock lock(driver.mutex);
  driver.lastModule = function->module;
  if (CUgraph graph = captureOf(stream)) {
    node.before = graph->nodes.empty() ? nullptr : graph->nodes.back();
    graph->nodes.push_back(new CUgraphNode_st(node));
  }
  return health();
}

// Graphs, of captured launches only

API cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  return give(&stream->capture, new CUgraph_st);
}
API cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  return give(graph, std::exchange(stream->capture, nullptr));
}
API cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  return give(status,
              captureOf(stream) ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE);
}
API cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long) {
  return give(executable, reinterpret_cast<CUgraphExec>(graph));
}
API cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
  if (nodes)
    std::ranges::copy(graph->nodes, nodes);
  return give(count, graph->nodes.size());
}
API cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *,
                               size_t *count) {
  give(nodes, node->before);
  return give(count, node->before != nullptr);
}
API cuGraphNodeGetType(CUgraphNode, CUgraphNodeType *type) {
  return give(type, CU_GRAPH_NODE_TYPE_KERNEL);
}
API cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *launch) {
  node->addresses.clear();
  for (std::string &value : node->values)
    node->addresses.push_back(value.data());
  node->launch.kernelParams = node->addresses.data();
  return give(launch, node->launch);
}
API cuGraphExecKernelNodeSetParams(CUgraphExec, CUgraphNode,
                                   const CUDA_KERNEL_NODE_PARAMS *launch) {
  return give(&driver.lastModule, launch->func->module);
}
API cuGraphLaunch(CUgraphExec, CUstream) { return health(); }
