#include "checks/identity.h"

#include "checks/lexing.h"
#include "checks/patterns.h"

namespace cuvet {
namespace {

constexpr size_t kLongestCode = 200;

std::string codeAt(const Location &location, const Source &source, std::string_view comments) {
  const size_t start = source.offsetOf({.line = location.line});
  const std::string_view line = source.line(location.line);
  std::string code;
  for (size_t at = 0; at < line.size() && code.size() < kLongestCode; ++at)
    if (line[at] > ' ' && line[at] <= '~' && comments[start + at] == ' ')
      code += line[at];
  return code;
}

} // namespace

std::vector<Identity> identify(const std::vector<Finding> &findings, const std::string &folder,
                               Sources &sources) {
  std::map<const Source *, std::string> comments;
  std::vector<Identity> identities;
  for (const Finding &finding : findings) {
    const Location &location = finding.location;
    Identity &identity = identities.emplace_back(
        std::string(nameOf(finding.check)),
        location.file.empty() ? "" : relativePath(location.file, folder), finding.function);
    if (const Source *source = sources.find(location.file)) {
      if (!comments.contains(source))
        comments[source] = separate(source->text()).comments;
      identity.code = codeAt(location, *source, comments[source]);
    }
  }
  return identities;
}

} // namespace cuvet
