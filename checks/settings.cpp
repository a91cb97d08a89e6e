#include "checks/settings.h"

#include "checks/patterns.h"
#include "checks/wording.h"

#include <algorithm>
#include <filesystem>

namespace cuvet {
namespace {
namespace fs = std::filesystem;

bool anyMatchesPath(const std::vector<std::string> &patterns, const Settings &settings,
                    const std::string &path) {
  return !path.empty() && std::ranges::any_of(patterns, [&](const std::string &pattern) {
    return matchesPath(pattern, fs::path(settings.file).parent_path(), path);
  });
}

bool anyMatchesFunction(const std::vector<std::string> &patterns, const std::string &function) {
  return !function.empty() && std::ranges::any_of(patterns, [&](const std::string &pattern) {
    return matchesName(pattern, plainFunction(function));
  });
}

bool matches(const Suppression &entry, const Settings &settings, const Finding &finding) {
  const auto inFile = [&] {
    // A program without line tables can be named only by its binaries.
    return anyMatchesPath(entry.files, settings, finding.location.file) ||
           (finding.location.file.empty() &&
            std::ranges::any_of(finding.stack, [&](const Frame &frame) {
              return anyMatchesPath(entry.files, settings, frame.module);
            }));
  };
  const auto inFunction = [&] {
    return anyMatchesFunction(entry.functions, finding.function) ||
           std::ranges::any_of(finding.stack, [&](const Frame &frame) {
             return anyMatchesFunction(entry.functions, frame.function);
           });
  };
  return (entry.checks.empty() || entry.checks.contains(finding.check)) &&
         (entry.files.empty() || inFile()) && (entry.functions.empty() || inFunction());
}

} // namespace

void Settings::select(const std::set<Check> &only, const std::set<Check> &ignored) {
  if (!only.empty()) {
    off.clear();
    for (const CheckInfo &info : catalogue())
      if (!only.contains(info.check))
        off.insert(info.check);
  }
  off.insert(ignored.begin(), ignored.end());
}

bool Settings::excludes(const std::string &path) const {
  return anyMatchesPath(excluded, *this, path);
}

bool Settings::hides(const Finding &finding) const {
  return off.contains(finding.check) || excludes(finding.location.file) ||
         std::ranges::any_of(suppressions, [&](const Suppression &entry) {
           return matches(entry, *this, finding);
         });
}

std::variant<std::set<Check>, std::string> findChecks(std::span<const std::string> names) {
  std::set<Check> checks;
  for (const std::string &name : names) {
    bool known = false;
    for (const CheckInfo &info : catalogue())
      if (matchesName(name, info.name)) {
        checks.insert(info.check);
        known = true;
      }
    if (!known)
      return unknownName("check", name, checkNames());
  }
  return checks;
}

std::string findSettings(const std::string &folder) { return findUpward(folder, "cuvet.toml"); }

} // namespace cuvet
