// Drops the findings that the user does not want: by the settings, and by NOLINT comments.
#pragma once

#include "checks/report.h"
#include "checks/settings.h"
#include "checks/sources.h"

#include <map>

namespace cuvet {

/// Keeps references to both of its arguments.
class Suppressor {
public:
  Suppressor(const Settings &settings, Sources &sources) : settings(settings), sources(sources) {}

  bool hides(const Finding &finding);
  /// Removes what it hides, and adds to the report's last line how much that was.
  void apply(Report &report);

private:
  /// The lines that one comment, or one pair of them, covers.
  struct Silence {
    uint32_t first = 0;
    uint32_t last = 0;
    std::vector<std::string> patterns;
  };

  const std::vector<Silence> &silencesOf(const std::string &file);

  const Settings &settings;
  Sources &sources;
  std::map<std::string, std::vector<Silence>> silences;
  std::vector<Gap> unpaired;
};

} // namespace cuvet
