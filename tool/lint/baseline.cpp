#include "tool/lint/baseline.h"

#include "checks/lexing.h"
#include "checks/wording.h"
#include "tool/project/files.h"
#include "tool/project/json.h"
#include "tool/project/output.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuvet::lint {
namespace {
namespace json = llvm::json;

constexpr int64_t kVersion = 1;
constexpr llvm::StringLiteral kVersionKey = "cuvet-baseline";

/// The identities as JSON can hold them.
std::vector<Identity> identifyInUtf8(const std::vector<Finding> &findings,
                                     const std::string &folder, Sources &sources) {
  std::vector<Identity> identities = identify(findings, folder, sources);
  for (Identity &identity : identities)
    for (std::string *text : {&identity.file, &identity.function})
      if (!json::isUTF8(*text))
        *text = json::fixUTF8(*text);
  return identities;
}

} // namespace

llvm::Expected<Baseline> Baseline::read(const std::string &file) {
  const auto failure = [&](const llvm::Twine &cause) {
    return llvm::createStringError("'" + printable(file) + "' " + printable(cause.str()));
  };
  llvm::Expected<json::Value> root = project::readJson(file);
  if (!root)
    return root.takeError();
  const json::Object *top = root->getAsObject();
  const std::optional<int64_t> version = top ? top->getInteger(kVersionKey) : std::nullopt;
  if (version > kVersion)
    return failure(cat("has format ", *version, ", which needs a newer cuvet"));
  if (version != kVersion || !top->getArray("findings"))
    return failure("is not a cuvet baseline; --write-baseline makes one");

  Baseline baseline{llvm::sys::path::parent_path(project::absolute(file)).str()};
  for (const json::Value &value : *top->getArray("findings")) {
    Identity entry;
    json::Path::Root path;
    json::ObjectMapper fields(value, path);
    if (!fields || !fields.map("check", entry.check) || !fields.map("file", entry.file) ||
        !fields.mapOptional("function", entry.function) || !fields.map("code", entry.code))
      return failure(
          cat("has no 'check', 'file' or 'code' in entry ", baseline.entries.size() + 1));
    baseline.entries.insert(std::move(entry));
  }
  return baseline;
}

llvm::Error Baseline::write(const std::string &file) const {
  // By file, and one entry a line, so that changes to different files merge.
  std::vector<Identity> sorted(entries.begin(), entries.end());
  std::ranges::sort(sorted, {}, [](const Identity &entry) { return std::tie(entry.file, entry); });
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "{\n  \"" << kVersionKey << "\": " << kVersion << ",\n  \"findings\": [";
  for (const Identity &entry : sorted) {
    out << (&entry == sorted.data() ? "\n    " : ",\n    ");
    json::OStream line(out);
    line.object([&] {
      line.attribute("file", entry.file);
      line.attribute("check", entry.check);
      line.attribute("function", entry.function);
      line.attribute("code", entry.code);
    });
  }
  out << "\n  ]\n}\n";
  if (const std::error_code error = project::writeFile(file, text, project::Readers::AsUmask))
    return llvm::createStringError(cat("cannot write ", printable(file), ": ", error.message()));
  return llvm::Error::success();
}

void Baseline::add(const std::vector<Finding> &findings, Sources &sources) {
  for (Identity &identity : identifyInUtf8(findings, folder, sources))
    entries.insert(std::move(identity));
}

size_t Baseline::subtractFrom(std::vector<Finding> &findings, Sources &sources) const {
  const std::vector<Identity> identities = identifyInUtf8(findings, folder, sources);
  std::vector<bool> known(findings.size());
  std::vector<Identity> left(entries.begin(), entries.end());
  // Pairs findings with the entries that are left, by what `blur` leaves of both.
  const auto match = [&](auto mayMatch, auto blur) {
    std::multimap<Identity, Identity> open;
    std::vector<Identity> rest;
    for (const Identity &entry : left)
      if (mayMatch(entry))
        open.emplace(blur(entry), entry);
      else
        rest.push_back(entry);
    for (size_t index = 0; index < findings.size(); ++index)
      if (const auto entry = open.find(blur(identities[index]));
          !known[index] && entry != open.end()) {
        known[index] = true;
        open.erase(entry);
      }
    llvm::append_range(rest, llvm::make_second_range(open));
    left = std::move(rest);
  };
  const auto any = [](const Identity &) { return true; };
  match(any, [](const Identity &identity) { return identity; });
  match(any, [](const Identity &old) { return Identity{old.check, old.file, {}, old.code}; });
  match(
      [&](const Identity &old) { return !llvm::sys::fs::exists(project::join(folder, old.file)); },
      [](const Identity &old) { return Identity{old.check, {}, old.function, old.code}; });

  std::vector<Finding> fresh;
  for (size_t index = 0; index < findings.size(); ++index)
    if (!known[index])
      fresh.push_back(std::move(findings[index]));
  findings = std::move(fresh);
  return known.size() - findings.size();
}

} // namespace cuvet::lint
