// Which pointers a file casts to pointers of another type.
#pragma once

#include "tool/analysis/program.h"

#include <map>
#include <set>

namespace cuvet::analysis {

class Retypings {
public:
  explicit Retypings(const Program &program) : program(program) {}

  /// Whether the file of a site uses a pointer to one type as a pointer to the other.
  bool has(SiteId site, std::string_view from, std::string_view to);

private:
  using Pairs = std::set<std::pair<std::string_view, std::string_view>>;

  void note(const Routine &routine, Pairs &pairs) const;

  const Program &program;
  std::map<std::string_view, Pairs> byFile;
};

} // namespace cuvet::analysis
