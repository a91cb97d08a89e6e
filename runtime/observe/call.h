// A call into CUDA as the runtime sees it: its row of the API table, and its arguments as words.
//
// Every hooked function has the one type `RawFunction`. A callee ignores the words that it has no
// parameter for, so a call is passed on unchanged without its signature being written anywhere.
#pragma once

#include "checks/api.h"
#include "checks/fault.h"
#include "runtime/host/process.h"

#include <array>
#include <optional>

namespace cuvet::runtime {

using Word = uint64_t;
/// Enough for cuIpcOpenMemHandle, whose handle takes eight words of the stack.
using Words = std::array<Word, 14>;
/// A CUresult.
using Status = int;

#define CUVET_RAW_PARAMETERS                                                                       \
  Word w0, Word w1, Word w2, Word w3, Word w4, Word w5, Word w6, Word w7, Word w8, Word w9,        \
      Word w10, Word w11, Word w12, Word w13, double fraction
#define CUVET_RAW_ARGUMENTS {w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13}, fraction

/// The last parameter carries the float of cuParamSetf.
using RawFunction = Status (*)(CUVET_RAW_PARAMETERS);

/// The arguments of a call, by their roles in its row.
struct Arguments {
  const Api *api = nullptr;
  const Word *words = nullptr;

  std::optional<Word> find(Role role) const {
    const std::optional<size_t> index = api ? api->find(role) : std::nullopt;
    return index ? std::optional(words[*index]) : std::nullopt;
  }
  Word get(Role role, Word absent = 0) const { return find(role).value_or(absent); }
  /// Of a 32-bit parameter, whose upper half holds anything.
  uint32_t narrow(Role role, uint32_t absent = 0) const {
    return static_cast<uint32_t>(get(role, absent));
  }
};

/// The call of the runtime API that this thread is inside, as CUPTI shows it.
struct RuntimeCall {
  Arguments arguments;
  bool explained = false; ///< It has its finding.
};
RuntimeCall &runtimeCall();

/// The place in the program that this thread is calling from, at which findings are reported.
class Caller {
public:
  Caller() = default;
  explicit Caller(SiteId site) : captured(site) {}

  /// Captures the stack on first use. The state's lock must not be held.
  SiteId site();
  bool isLibrary();
  /// Reports the fault, if there is one, and says whether there was.
  bool report(const Verdict &verdict);

  bool mayIntend = false; ///< What is reported counts only if the program fails.

private:
  std::optional<SiteId> captured;
};

/// A call into the driver.
class Call : public Caller {
public:
  struct Target {
    RawFunction function = nullptr;
    std::string_view name;
    const Api *api = nullptr;
    bool perThreadStream = false; ///< Stream 0 means the thread's own.
    bool byName = false;          ///< Linked or found with dlsym, as cudart never does.
    int since = 0;                ///< The CUDA version that brought this form of it.

    Status invoke(const Words &words, double fraction) const;
  };

  Call(const Target &target, const Words &words, double fraction);
  ~Call();
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;

  /// The call that this thread is inside.
  static Call *current();

  /// If the driver runs out of memory, it is given what the runtime holds, and tried again.
  Status forward();
  /// The status of the last `forward`.
  std::optional<Status> status() const { return result; }

  /// What the user wrote: the runtime API's call, where this is part of one.
  std::string_view name() const;
  Arguments arguments() const { return {target.api, words.data()}; }

  template <class Value> Value *pointer(size_t index) const { return at<Value>(words[index]); }
  /// The stream that the value 0 means, or any other as it is.
  Word resolveStream(Word stream) const;
  Word stream() const { return resolveStream(arguments().get(Role::Stream)); }

  const Target &target;
  Words words;

private:
  double fraction;
  std::optional<Status> result;
};

/// Checks a call, passes it on, and gives the status that the program sees.
using Handler = Status (*)(Call &call);

} // namespace cuvet::runtime
