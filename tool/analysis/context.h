// What the analyses of all functions share.
#pragma once

#include "tool/analysis/records.h"
#include "tool/analysis/retypings.h"

namespace cuvet::analysis {

struct Context {
  Context(const Program &program, const cache::Store &store, std::string_view version)
      : program(program), findings(program), records(program, store, version), retypings(program) {}

  /// As `Retypings::has`.
  bool retypes(SiteId site, std::string_view from, std::string_view to) {
    provisional = true;
    return retypings.has(site, from, to);
  }

  const Program &program;
  Findings findings;
  Records records;
  /// For the record that is being made.
  bool provisional = false;

private:
  Retypings retypings;
};

} // namespace cuvet::analysis
