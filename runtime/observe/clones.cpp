#include "runtime/observe/clones.h"

#include "checks/wording.h"
#include "runtime/host/isolation.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/mailbox.h"
#include "runtime/observe/own.h"
#include "runtime/observe/session.h"
#include "runtime/observe/shadow.h"

#include <chrono>

namespace cuvet::runtime {
namespace {

constexpr std::string_view kNoPtx = "there is no PTX for this device; nvcc embeds it with "
                                    "-arch=sm_NN, but not with -arch=native or "
                                    "-rdc";

/// Gives the compiler's complaint, or an empty string.
std::string compile(const ptx::Instrumented &code, const CloneKey &key, const Context &context,
                    Handle original, CUmodule &module) {
  std::array<char, 300> log{};
  std::vector<CUjit_option> options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::vector<void *> values{log.data(), at<void>(log.size() - 1)};
  Image &image = *key.kernel->image;
  // The options of a debug build ask for sections that the copy lacks.
  const std::string packed = code.debug ? code.text : image.repack(context.architecture, code.text);
  for (const auto &[option, value] :
       code.debug ? Image::JitOptions{{CU_JIT_OPTIMIZATION_LEVEL, 0}} : image.options) {
    options.push_back(static_cast<CUjit_option>(option));
    values.push_back(at<void>(value));
  }
  if (key.capped) {
    // Registers are given out eight at a time.
    int registers = 0;
    DRIVER(cuFuncGetAttribute)(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, at<CUfunc_st>(original));
    options.push_back(CU_JIT_MAX_REGISTERS);
    values.push_back(at<void>(std::clamp((registers + 7) / 8 * 8, 32, 255)));
  }
  const auto start = std::chrono::steady_clock::now();
  CUresult status = CUDA_SUCCESS;
  runIsolated([&] {
    status = DRIVER(cuModuleLoadDataEx)(&module, packed.c_str(), options.size(), options.data(),
                                        values.data());
  });
  session().reporter.tally().compileMicroseconds +=
      (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
  if (status == CUDA_SUCCESS)
    return {};
  const std::string_view text = log.data();
  return cat("the driver does not compile the instrumented PTX (error ", static_cast<int>(status),
             text.empty() ? "" : ": ", text.substr(0, text.find('\n')), ")");
}

/// Ties the copy to the original's variables, and to the runtime's memory.
bool link(Clone &clone, CUmodule module, const Context &context) {
  CUmodule original = nullptr;
  DRIVER(cuFuncGetModule)(&original, at<CUfunc_st>(clone.original));
  bool found = true;
  const auto find = [&](CUmodule owner, const std::string &name, size_t *bytes = nullptr) {
    CUdeviceptr address = 0;
    found &= DRIVER(cuModuleGetGlobal)(&address, bytes, owner, name.c_str()) == CUDA_SUCCESS;
    return address;
  };
  std::vector<uint64_t> table(ptx::FirstVariableSlot);
  table[ptx::MailboxSlot] = openMailbox(context.handle);
  table[ptx::ShadowSlot] = clone.checks.usesShadow ? openShadow(context.handle) : 1;
  table[ptx::ModuleSlot] = clone.id;
  if (table[ptx::MailboxSlot] != 0)
    std::tie(clone.failedCheck, table[ptx::FailedCheckSlot]) =
        takeFailedCheck(LockedState()->deep[context.handle], /*lasting=*/true);
  for (const std::string &name : clone.checks.variables)
    table.push_back(clone.variables[name] = find(original, name));
  for (const std::string &name : clone.checks.constants) {
    Clone::Constant &constant = clone.constants.emplace_back();
    constant.original = find(original, name);
    constant.copy = find(module, name, &constant.bytes);
  }
  const Address place = find(module, ptx::kTableName);
  CUstream stream = ownStream(context.handle);
  CUfunction function = nullptr;
  found =
      found && std::ranges::count(table, 0) == 0 &&
      DRIVER(cuModuleGetFunction)(&function, module, clone.kernel->name.c_str()) == CUDA_SUCCESS &&
      DRIVER(cuMemcpyHtoDAsync)(place, table.data(), std::span(table).size_bytes(), stream) ==
          CUDA_SUCCESS &&
      DRIVER(cuStreamSynchronize)(stream) == CUDA_SUCCESS;
  clone.function = addressOf(function);
  return found;
}

std::variant<ptx::Instrumented, std::string>
instrument(const Kernel &kernel, const ptx::Variant &variant, const Context &context) {
  const ptx::Outline *outline =
      kernel.image ? kernel.image->outline(context.architecture) : nullptr;
  if (!outline)
    return std::string(kNoPtx);
  return ptx::instrument(*outline, kernel.name, kernel.parameters.value(), variant);
}

/// Gives the reason why it could not, or an empty string.
std::string build(Clone &clone, const CloneKey &key, const Context &context) {
  const Kernel &kernel = *key.kernel;
  auto made = instrument(kernel, key.variant, context);
  if (const auto *reason = std::get_if<std::string>(&made))
    return *reason;
  auto &code = std::get<ptx::Instrumented>(made);

  CUfunction original = at<CUfunc_st>(kernel.handle);
  if (kernel.isLibraryKernel)
    DRIVER(cuKernelGetFunction)(&original, at<CUkern_st>(kernel.handle));
  clone.original = addressOf(original);
  CUmodule module = nullptr;
  if (std::string complaint = compile(code, key, context, clone.original, module);
      !complaint.empty())
    return complaint;
  clone.checks = std::move(code.checks);
  if (link(clone, module, context))
    return {};
  DRIVER(cuModuleUnload)(module);
  return "its variables, or memory for the checks, could not be had";
}

std::optional<std::shared_ptr<const Clone>> knownClone(const CloneKey &key,
                                                       const Context &context) {
  const LockedState state;
  const auto &clones = state->deep[context.handle].clones;
  const auto found = clones.find(key);
  return found == clones.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

std::shared_ptr<const ptx::Footprint> footprintOf(const std::shared_ptr<Kernel> &kernel,
                                                  const Context &context) {
  if (const LockedState state; state->deep[context.handle].footprints.contains(kernel))
    return state->deep[context.handle].footprints[kernel];
  const auto code = instrument(*kernel, {}, context);
  std::shared_ptr<const ptx::Footprint> footprint;
  if (const auto *reason = std::get_if<std::string>(&code))
    noteUnchanged(*kernel, *reason);
  else
    footprint = std::make_shared<ptx::Footprint>(std::get<ptx::Instrumented>(code).footprint);
  return LockedState()->deep[context.handle].footprints[kernel] = footprint;
}

std::shared_ptr<const Clone> cloneOf(const CloneKey &key, const Context &context) {
  static constinit std::atomic<uint32_t> ids = 0;
  if (const auto known = knownClone(key, context))
    return *known;
  if (session().captures != 0) {
    noteUnchanged(*key.kernel, "nothing can be compiled while a stream is being captured");
    return nullptr;
  }
  const BesideCaptures beside;
  const InContext inContext(context.handle);
  if (!hasRoomFor(0)) {
    noteUnchanged(*key.kernel, "the device has too little memory left for an instrumented copy");
    return nullptr;
  }
  // A copy that records does nothing more when it is given no maps.
  CloneKey recording = key;
  recording.variant.records = true;
  const std::shared_ptr<const Clone> spare = knownClone(recording, context).value_or(nullptr);
  if (!mayWaitForDevice(context.handle, !spare)) {
    if (spare)
      return spare;
    noteUnchanged(*key.kernel,
                  "it could not be compiled while another kernel seemed to wait for the host");
    return nullptr;
  }
  auto clone = std::make_shared<Clone>(Clone{.kernel = key.kernel, .id = ++ids});
  if (const std::string reason = build(*clone, key, context); !reason.empty()) {
    noteUnchanged(*key.kernel, reason);
    clone.reset();
  }
  return LockedState()->deep[context.handle].clones.try_emplace(key, clone).first->second;
}

void noteInstrumented(Kernel &kernel) {
  const LockedState state;
  state.tally().instrumentedKernels += !std::exchange(kernel.ranInstrumented, true);
}

void noteUnchanged(Kernel &kernel, std::string_view reason) {
  {
    const LockedState state;
    if (std::exchange(kernel.ranUnchanged, true))
      return;
    ++state.tally().unchangedKernels;
    state.tally().kernelsWithoutPtx += reason == kNoPtx;
  }
  session().reporter.gap(std::string(reason), kernel.shortName());
}

} // namespace cuvet::runtime
