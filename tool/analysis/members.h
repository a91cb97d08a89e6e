// What a function, or the whole program, does with each member or global that holds an address.
//
// A library has no `main` to tie its constructors to its methods. But where every store to a member
// is of one kind of memory, that is what the methods get.
#pragma once

#include "tool/analysis/terms.h"

namespace cuvet::analysis {

struct Member {
  /// The one kind of object that is stored in it.
  std::optional<Object> holds;
  SiteId stored = kNoSite;
  /// Something else is stored in it, or an unknown is.
  bool mixed = false;
  /// Where what it holds is released.
  SiteId released = kNoSite;
  /// What it holds goes where another may release it.
  bool kept = false;
  bool constructed = false; ///< A constructor stores the object.
  bool cleared = false;     ///< Something other than a constructor or destructor stores null.

  /// Adds what comes later.
  void merge(const Member &other) {
    mixed |= other.mixed ||
             (holds && other.holds &&
              (holds->space != other.holds->space || holds->family != other.holds->family));
    if (!holds) {
      holds = other.holds;
      stored = other.stored;
    }
    released = released != kNoSite ? released : other.released;
    kept |= other.kept;
    constructed |= other.constructed;
    cleared |= other.cleared;
  }
};

} // namespace cuvet::analysis
