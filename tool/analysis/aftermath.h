// Whether an error query follows each call and launch within one function.
//
// That asks only what may run after what, so it walks the IR's graph and needs no values.
#pragma once

#include "tool/analysis/program.h"

namespace cuvet::analysis {

/// Whether it gives the status that the runtime keeps of earlier calls.
bool isErrorQuery(const Routine &routine);

/// What a query has to be like.
enum Question : uint8_t {
  /// Any will do, and so does a call that cannot be seen into.
  OfLaunch,
  /// It is certain, and comes before any call that is checked.
  OfCall,
  /// And before any launch, since the function checks other calls as it goes.
  OfCallAmongChecks,
};

/// What may follow a point, with a bit for each question.
struct Fate {
  uint8_t queried = 0;
  uint8_t returns = 0; ///< With the question still open.

  Fate &operator|=(Fate other) {
    queried |= other.queried;
    returns |= other.returns;
    return *this;
  }
  bool operator==(const Fate &) const = default;
};

/// Callees are given by their place among the function's mentions.
struct Aftermath {
  struct Call {
    /// What an indirect or broken call may reach.
    enum Reach : uint8_t { Anything, Functions, Methods, MethodsOrFunctions };

    uint32_t callee = 0;
    Reach reach = Anything;
    std::string_view method; ///< Its name, if the call has one.
    Fate fate;

    bool mayReach(const Routine &target) const;
  };

  /// A launch, or a call whose status goes unread, with no query after it in the function.
  struct Suspect {
    uint32_t callee = 0;
    SiteId site = kNoSite;
    std::string_view variable; ///< That the status goes into.
    Question question = OfLaunch;
    Fate fate;
  };

  std::vector<Call> calls;
  std::vector<Suspect> suspects;

  /// `queries` says which routines make an error query, themselves or through what they call.
  static Aftermath of(const Program &program, const Routine &routine,
                      const std::vector<bool> &queries);
  /// Covers all that `of` looks at.
  static ir::Hash keyOf(const Program &program, const Routine &routine,
                        const std::vector<bool> &queries);

  std::string encode(const Program &program);
  static Aftermath decode(const Program &program, llvm::StringRef bytes);
};

} // namespace cuvet::analysis
