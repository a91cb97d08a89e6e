// What a finding is known by from one version of a project to the next: nothing that moving,
// indenting or commenting its line changes, and not the wording of its message.
//
// Baselines and code scanning store these, so their meaning must not change.
#pragma once

#include "checks/sources.h"

namespace cuvet {

struct Identity {
  std::string check;
  std::string file;
  std::string function;
  std::string code; ///< The line without blanks, comments or bytes beyond ASCII; may be cut short.

  auto operator<=>(const Identity &) const = default;
};

/// Identifies each of the findings. Files are named as seen from `folder`.
std::vector<Identity> identify(const std::vector<Finding> &findings, const std::string &folder,
                               Sources &sources);

} // namespace cuvet
