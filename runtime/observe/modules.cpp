#include "runtime/observe/modules.h"

#include "runtime/observe/driver.h"
#include "runtime/observe/session.h"

#include <filesystem>
#include <fstream>

namespace cuvet::runtime {
namespace {

Image::JitOptions jitOptionsOf(const Call &call) {
  const bool library = call.target.name.starts_with("cuLibrary");
  if (!library && call.target.name != "cuModuleLoadDataEx")
    return {};
  const auto *options = call.pointer<const CUjit_option>(library ? 2 : 3);
  const auto *values = call.pointer<const uint64_t>(library ? 3 : 4);
  Image::JitOptions kept;
  for (uint32_t index = 0; index < static_cast<uint32_t>(call.words[library ? 4 : 2]); ++index)
    if (options[index] == CU_JIT_OPTIMIZATION_LEVEL || options[index] == CU_JIT_CACHE_MODE)
      kept.emplace_back(options[index], values[index]);
    else if (options[index] == CU_JIT_GENERATE_DEBUG_INFO && static_cast<int>(values[index]) != 0)
      kept.emplace_back(CU_JIT_OPTIMIZATION_LEVEL, 0);
  return kept;
}

void addImage(const Call &call, const void *image) {
  auto loaded = std::make_shared<Image>(image, jitOptionsOf(call));
  LockedState()->images[*call.pointer<Handle>(0)] = std::move(loaded);
}

void addKernel(State &state, std::shared_ptr<Kernel> kernel) {
  // Looking a kernel up again gives the same handle, and must not lose its legacy arguments.
  std::shared_ptr<Kernel> &known = state.kernels[kernel->handle];
  if (!known || known->image != kernel->image || known->name != kernel->name)
    known = std::move(kernel);
}

/// For a handle that came from a call with no hook: an enumeration, or a graph's node.
std::shared_ptr<Kernel> discover(Handle handle) {
  const auto made = std::make_shared<Kernel>();
  Kernel &kernel = *made;
  kernel.handle = handle;
  const char *name = nullptr;
  kernel.isLibraryKernel = DRIVER(cuFuncGetName)(&name, at<CUfunc_st>(handle)) != CUDA_SUCCESS;
  if (kernel.isLibraryKernel &&
      DRIVER(cuKernelGetName)(&name, at<CUkern_st>(handle)) != CUDA_SUCCESS)
    return nullptr;
  kernel.name = name;
  const LockedState state;
  std::set<std::shared_ptr<Image>> images;
  for (const auto &[other, namesake] : state->kernels)
    if (namesake->name == kernel.name && images.insert(namesake->image).second)
      kernel.owner = namesake->owner;
  if (images.size() == 1)
    kernel.image = *images.begin();
  // With no module to be unloaded with, a record could outlive its handle.
  if (kernel.owner == 0)
    return made;
  addKernel(*state, made);
  return state->kernels[handle];
}

std::optional<std::vector<ptx::Parameter>> askParameters(const Kernel &kernel) {
  std::vector<ptx::Parameter> parameters;
  for (ptx::Parameter next;; parameters.push_back(next)) {
    const CUresult status =
        kernel.isLibraryKernel
            ? DRIVER(cuKernelGetParamInfo)(at<CUkern_st>(kernel.handle), parameters.size(),
                                           &next.offset, &next.bytes)
            : DRIVER(cuFuncGetParamInfo)(at<CUfunc_st>(kernel.handle), parameters.size(),
                                         &next.offset, &next.bytes);
    if (status == CUDA_ERROR_INVALID_VALUE)
      return parameters;
    if (status == CUDA_ERROR_NOT_SUPPORTED)
      session().reporter.gap(
          "kernel arguments were not checked: that needs a driver for CUDA 12.4");
    if (status != CUDA_SUCCESS)
      return std::nullopt;
  }
}

} // namespace

Status onLoadImage(Call &call) {
  const Status status = call.forward();
  if (status == CUDA_SUCCESS)
    addImage(call, call.pointer<const void>(1));
  return status;
}

Status onLoadFile(Call &call) {
  const Status status = call.forward();
  if (status != CUDA_SUCCESS)
    return status;
  const char *path = call.pointer<const char>(1);
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error || size < sizeof(Word) || size > Image::kLargestCopy)
    return status;
  std::string bytes(size, '\0');
  if (std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    addImage(call, bytes.c_str());
  return status;
}

Status onUnload(Call &call) {
  LockedState()->unloadModule(call.words[0]);
  return call.forward();
}

Status onLibraryGetModule(Call &call) {
  const Status status = call.forward();
  if (const LockedState state; status == CUDA_SUCCESS && state->images.contains(call.words[1]))
    state->images[*call.pointer<Handle>(0)] = state->images[call.words[1]];
  return status;
}

Status onGetKernel(Call &call) {
  const Status status = call.forward();
  if (status != CUDA_SUCCESS)
    return status;
  auto kernel =
      std::make_shared<Kernel>(call.pointer<const char>(2), nullptr, *call.pointer<Handle>(0),
                               call.words[1], call.target.name == "cuLibraryGetKernel");
  const LockedState state;
  if (const auto image = state->images.find(kernel->owner); image != state->images.end())
    kernel->image = image->second;
  addKernel(*state, std::move(kernel));
  return status;
}

Status onKernelGetFunction(Call &call) {
  const Status status = call.forward();
  if (status != CUDA_SUCCESS)
    return status;
  const Handle function = *call.pointer<Handle>(0);
  if (const LockedState state; state->kernels.contains(call.words[1])) {
    const Kernel &kernel = *state->kernels[call.words[1]];
    addKernel(*state, std::make_shared<Kernel>(kernel.name, kernel.image, function, kernel.owner));
  }
  return status;
}

std::shared_ptr<Kernel> kernelOf(Handle function) {
  std::shared_ptr<Kernel> kernel;
  {
    const LockedState state;
    if (const auto known = state->kernels.find(function); known != state->kernels.end())
      kernel = known->second;
    if (kernel && kernel->described)
      return kernel;
  }
  if (!kernel && function != 0)
    kernel = discover(function);
  if (!kernel)
    return nullptr;
  std::optional<std::vector<ptx::Parameter>> parameters = askParameters(*kernel);
  if (const LockedState state; !std::exchange(kernel->described, true))
    kernel->parameters = std::move(parameters);
  return kernel;
}

} // namespace cuvet::runtime
