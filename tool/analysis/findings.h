// Collects the linter's faults, one for each check and place, and turns them into findings.
#pragma once

#include "checks/fault.h"
#include "tool/analysis/program.h"

#include "llvm/ADT/DenseMap.h"

namespace cuvet::analysis {

/// A fault, and where to point.
struct Charge {
  Fault fault;
  SiteId site = kNoSite;
};

class Findings {
public:
  explicit Findings(const Program &program) : program(program) {}

  void add(SiteId site, const Verdict &verdict);
  /// The user's text at a site, in quotes.
  std::string_view quote(SiteId site);
  std::string_view quote(std::string_view text);
  /// Those that were added since the last call.
  std::vector<Charge> take();

private:
  const Program &program;
  std::vector<Charge> charges;
  llvm::DenseMap<std::pair<SiteId, Check>, size_t> indices;
  llvm::StringMap<std::string> quoted;
};

std::vector<Finding> resolve(const Program &program, std::span<const Charge> charges);

} // namespace cuvet::analysis
