#include "checks/patterns.h"

#include <filesystem>
#include <fnmatch.h>
#include <vector>

namespace cuvet {
namespace {
namespace fs = std::filesystem;

std::vector<std::string> partsOf(const fs::path &path) {
  std::vector<std::string> parts;
  for (const fs::path &part : path.lexically_normal().relative_path())
    if (!part.empty() && part != ".")
      parts.push_back(part);
  return parts;
}

} // namespace

bool matchesName(const std::string &pattern, std::string_view name) {
  return pattern == name || fnmatch(pattern.c_str(), std::string(name).c_str(), 0) == 0;
}

std::string relativePath(const std::string &path, const std::string &folder) {
  std::error_code error;
  const fs::path full = fs::absolute(path, error);
  // A file's own link is kept, since that is the name by which the project knows it.
  const fs::path relative = fs::relative(full.parent_path(), folder, error);
  return error ? path : (relative / full.filename()).lexically_normal().string();
}

std::string findUpward(const std::string &folder, std::string_view name) {
  std::error_code error;
  for (fs::path at = fs::canonical(folder, error); !at.empty(); at = at.parent_path()) {
    if (fs::exists(fs::symlink_status(at / name, error)))
      return at / name;
    if (at == at.root_path())
      break;
  }
  return {};
}

std::string repositoryRoot() {
  std::error_code error;
  const fs::path git = findUpward(".", ".git");
  return git.empty() ? fs::current_path(error) : git.parent_path();
}

bool matchesPath(const std::string &pattern, const std::string &folder, const std::string &path) {
  std::vector<std::string> wanted = partsOf(pattern);
  const std::vector<std::string> parts = partsOf(relativePath(path, folder));
  if (parts.empty())
    return false;
  const bool anywhere = pattern.find('/') >= pattern.size() - 1 && wanted.size() == 1;
  if (parts.front() == ".." && !pattern.starts_with("../"))
    return anywhere && matchesName(wanted.front(), parts.back());
  if (anywhere)
    wanted.insert(wanted.begin(), "**");

  // reached[n] says whether the pattern so far matches the first n parts.
  std::vector<bool> reached(parts.size() + 1);
  reached[0] = true;
  bool any = true;
  for (const std::string &step : wanted) {
    std::vector<bool> next(reached.size());
    any = next[0] = step == "**" && reached[0];
    for (size_t count = 1; count < next.size(); ++count) {
      next[count] = step == "**" ? reached[count] || next[count - 1]
                                 : reached[count - 1] && matchesName(step, parts[count - 1]);
      any = any || next[count];
    }
    reached = std::move(next);
  }
  return any;
}

std::string plainFunction(std::string_view signature) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  std::string name;
  int depth = 0;
  for (size_t at = 0; at < signature.size(); ++at) {
    const char letter = signature[at];
    if (signature.substr(at).starts_with(kAnonymous)) {
      at += kAnonymous.size() - 1;
    } else if (depth == 0 && (name == "operator" || name.ends_with("::operator")) &&
               !std::isalnum(static_cast<unsigned char>(letter)) && letter != '_') {
      return name.append(signature.substr(at, signature.find('(', at + 1) - at));
    } else if (letter == '<' || letter == '[') {
      ++depth;
    } else if (letter == '>' || letter == ']') {
      --depth;
    } else if (depth == 0 && letter == '(') {
      break;
    } else if (depth == 0 && letter == ' ') {
      name.clear();
    } else if (depth == 0) {
      name += letter;
    }
  }
  return name;
}

} // namespace cuvet
