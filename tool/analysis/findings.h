// Collects the linter's faults, one for each check and place, and turns them into findings.
#pragma once

#include "checks/fault.h"
#include "tool/analysis/program.h"

#include <map>

namespace cuvet::analysis {

class Findings {
public:
  explicit Findings(const Program &program) : program(program) {}

  void add(SiteId site, const Verdict &verdict);
  /// The user's text at a site, in quotes.
  std::string_view quote(SiteId site);
  std::string_view quote(std::string_view text);
  std::string_view keep(std::string text) { return texts.emplace_back(std::move(text)); }
  std::vector<Finding> take();

private:
  const Program &program;
  std::map<std::pair<Location, Check>, Finding> found;
  llvm::StringMap<std::string> quoted;
  std::deque<std::string> texts;
};

} // namespace cuvet::analysis
