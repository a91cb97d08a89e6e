#include "checks/report.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <unistd.h>

namespace cuvet {

std::optional<Format> findFormat(std::string_view name) {
  if (name == "text")
    return Format::Text;
  if (name == "json")
    return Format::Json;
  return std::nullopt;
}

void sortFindings(std::vector<Finding> &findings) {
  const auto key = [](const Finding &finding) {
    return std::tie(finding.severity, finding.location, finding.check, finding.message,
                    finding.stack);
  };
  std::ranges::sort(findings, [&](const Finding &left, const Finding &right) {
    return key(left) == key(right) ? left.notes < right.notes : key(left) < key(right);
  });
  const auto repeats = std::ranges::unique(findings, {}, key);
  findings.erase(repeats.begin(), repeats.end());
}

bool wantsColor(int descriptor) {
  const char *off = std::getenv("NO_COLOR");
  const char *terminal = std::getenv("TERM");
  return isatty(descriptor) && !(off && *off) &&
         !(terminal && std::string_view(terminal) == "dumb");
}

} // namespace cuvet
