// A rule's verdict. Its sites are still ids; the witness resolves them and makes a Finding.
#pragma once

#include "checks/facts.h"
#include "checks/finding.h"

#include <optional>
#include <string>
#include <vector>

namespace cuvet {

/// The part of a call that a fault is about, so that the linter can underline it.
enum class Blame : uint8_t { Call, Destination, Source, Size, Kind, Value, Grid, Block, Shared };

struct Fault {
  struct Remark {
    SiteId site;
    std::string message;
  };

  Check check{};
  Severity severity = Severity::Error;
  std::string message;
  Blame blame = Blame::Call;
  std::string replacement;
  std::vector<Remark> notes;

  /// Adds a note, unless the site is not known.
  Fault &note(SiteId site, std::string text) {
    if (site != kNoSite)
      notes.push_back({site, std::move(text)});
    return *this;
  }
};

using Verdict = std::optional<Fault>;

} // namespace cuvet
