// The kernels that a program has looked up, and the code that they come from.
//
// PTX is unpacked and read on first use, as most of a library's modules never run.
#pragma once

#include "runtime/ptx/module.h"
#include "runtime/ptx/signals.h"
#include "runtime/ptx/tracer.h"
#include "runtime/state/launch_log.h"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>

namespace cuvet::runtime {

/// What was loaded as a module or a library. Safe to use from several threads.
class Image {
public:
  /// A library's fatbin, with machine code for every device, is not worth a copy.
  static constexpr size_t kLargestCopy = size_t{8} << 20;

  /// The options that it was loaded with and that change the code: each a CUjit_option and its
  /// value.
  using JitOptions = std::vector<std::pair<int, uint64_t>>;

  /// Keeps what it needs, so the caller may free `image` unless nvcc put it in the program.
  Image(const void *image, JitOptions options);

  const JitOptions options;

  struct Source {
    const ptx::Module *module = nullptr;
    const ptx::Entry *entry = nullptr;
  };
  /// The PTX of a kernel on a device of this architecture, unless its module's text is longer than
  /// `mostBytes`. It lives as long as the image does.
  Source source(const std::string &kernel, unsigned architecture, size_t mostBytes);

  /// The whole of that PTX, however long.
  const ptx::Outline *outline(unsigned architecture);

  /// An image of other PTX, which the driver compiles with the ptxas options of that PTX.
  std::string repack(unsigned architecture, std::string text);

  /// The driver has dropped the code, and the library that held it may be about to go.
  void unload();

private:
  struct Form {
    std::unique_ptr<ptx::Module> module;
    std::string header;
    std::map<std::string, std::optional<ptx::Entry>> entries;
  };

  /// Its module is null if there is no PTX.
  Form &formFor(unsigned architecture, size_t mostBytes);

  std::mutex mutex;
  const void *wrapper = nullptr;
  std::string copy;
  std::map<unsigned, Form> forms;
};

/// What cuParamSet* and their kin have set for the next legacy launch.
struct LegacyLaunch {
  LaunchShape shape;
  std::vector<std::byte> arguments;
  size_t argumentBytes = 0;
  std::map<size_t, SiteId> narrowArguments; ///< Where each 32-bit one was set, by offset.
};

/// Only `name`, `image`, `isLibraryKernel` and the atomics may be read with no lock held, and the
/// layout once it is `described`.
struct Kernel {
  std::string name; ///< Mangled.
  std::shared_ptr<Image> image;
  Handle handle = 0;
  Handle owner = 0;             ///< Its module or library.
  bool isLibraryKernel = false; ///< A CUkernel, which belongs to no context, and not a CUfunction.

  bool described = false;
  std::optional<std::vector<ptx::Parameter>> parameters; ///< Older drivers do not tell.
  std::atomic<bool> hasPtx = true;                       ///< Until it is looked for.
  std::atomic<ptx::Signals> signals{};
  std::atomic<bool> signalsFound = false;

  bool ranInstrumented = false;
  bool ranUnchanged = false; ///< Under --deep.

  /// The finding, if any, for each kind of launch that has been traced.
  std::unordered_map<uint64_t, std::optional<uint32_t>> traced;
  std::set<size_t> storedArguments; ///< The offsets of those that a trace saw it keep in memory.
  LegacyLaunch legacy;

  size_t parameterBytes() const;
  /// The name as the user wrote it, without its parameters.
  std::string shortName() const;
  /// Whether each parameter is a pointer, where the mangled name tells.
  std::vector<bool> pointerParameters() const;
};

} // namespace cuvet::runtime
