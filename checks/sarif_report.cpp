// SARIF 2.1.0, in the shape that GitHub code scanning reads.
//
// It rejects a whole upload in which a result's location, or a related one, names no file, and it
// shows a result only if that has a line.
#include "checks/identity.h"
#include "checks/lexing.h"
#include "checks/patterns.h"
#include "checks/report.h"
#include "checks/wording.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <ranges>

namespace cuvet {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char *kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr const char *kRootId = "SRCROOT";

std::string encodePath(std::string_view path) {
  return percentEncode(path, [](char byte) {
    constexpr std::string_view kPlain = "/-._~";
    return !isIdentifierLetter(byte) && kPlain.find(byte) == kPlain.npos;
  });
}

/// In a SARIF message, "{0}" is a placeholder and "[a](1)" a link.
Json message(std::string_view text) {
  const bool likeLink = text.find("](") != std::string_view::npos;
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '{' || letter == '}')
      escaped += letter;
    else if (likeLink && (letter == '[' || letter == ']' || letter == '\\'))
      escaped += '\\';
    escaped += letter;
  }
  return {{"text", escaped}};
}

/// FNV-1a, which unlike std::hash is the same in every build.
std::string fingerprint(const Identity &identity, size_t occurrence) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte :
       cat(identity.check, "\n", identity.file, "\n", identity.function, "\n", identity.code))
    hash = (hash ^ byte) * 0x100000001b3;
  return cat(hash, ":", occurrence);
}

Json rule(const CheckInfo &info) {
  return {{"id", info.name},
          {"shortDescription", message(info.summary)},
          {"fullDescription", message(cat("Reports ", info.summary, "."))},
          {"help", {{"text", pageOf(info.check)}, {"markdown", pageOf(info.check)}}},
          {"properties", {{"tags", Json::array({"correctness", "cuda"})}}}};
}

/// A program without line tables has only its binaries to point at.
Location placeOf(const Frame &frame) {
  return frame.location.file.empty() ? Location{frame.module} : frame.location;
}

/// `own` if it has a file, else the innermost frame that has one, else `fallback`.
Location placeOf(const Location &own, const std::vector<Frame> &stack, const Location &fallback) {
  if (!own.file.empty())
    return own;
  for (const Frame &frame : stack)
    if (Location place = placeOf(frame); !place.file.empty())
      return place;
  return fallback;
}

class Writer {
public:
  Json run(const Report &report) {
    Json rules = Json::array();
    for (const CheckInfo &info : catalogue())
      rules.push_back(rule(info));

    Json results = Json::array();
    std::map<Identity, size_t> seen;
    for (const Identity &identity : identify(report.findings, root, sources)) {
      Json entry = result(report.findings[results.size()]);
      entry["partialFingerprints"]["cuvet/v1"] = fingerprint(identity, ++seen[identity]);
      results.push_back(std::move(entry));
    }

    Json notices = Json::array();
    for (const Gap &gap : report.gaps) {
      notices.push_back({{"level", "warning"}, {"message", message(gap.message())}});
      if (!gap.subject.empty())
        notices.back()["locations"].push_back(location({gap.subject}));
    }
    notices.push_back({{"level", "note"}, {"message", message(report.coverage)}});

    Json run;
    run["tool"]["driver"] = {{"name", "cuvet"}, {"semanticVersion", version()}, {"rules", rules}};
    run["originalUriBaseIds"][kRootId]["uri"] =
        cat("file://", encodePath(root), root.ends_with('/') ? "" : "/");
    run["columnKind"] = "utf16CodeUnits";
    run["invocations"].push_back(
        {{"executionSuccessful", true}, {"toolExecutionNotifications", notices}});
    run["results"] = std::move(results);
    for (const auto &[name, count] : report.counts)
      run["properties"][name] = count;
    return run;
  }

private:
  Json artifact(const std::string &file) const {
    const std::string relative = relativePath(file, root);
    if (relative.starts_with("../"))
      return {{"uri", "file://" + encodePath(std::filesystem::absolute(file).native())}};
    return {{"uri", encodePath(relative)}, {"uriBaseId", kRootId}};
  }

  Json region(const Location &place) {
    if (place.column == 0)
      return {{"startLine", std::max(place.line, 1U)}};
    const auto [start, end] = sources.rangeOf(place);
    return {{"startLine", start.line},
            {"startColumn", start.column},
            {"endLine", end.line},
            {"endColumn", end.column}};
  }

  Json location(const Location &place, std::string_view text = {}) {
    Json entry{{"physicalLocation",
                {{"artifactLocation", artifact(place.file)}, {"region", region(place)}}}};
    if (!text.empty())
      entry["message"] = message(text);
    return entry;
  }

  void addStack(Json &result, const std::vector<Frame> &stack, std::string_view text) {
    Json frames;
    for (const Frame &frame : stack) {
      frames.push_back({{"module", frame.module}});
      if (const Location place = placeOf(frame); !place.file.empty())
        frames.back()["location"] = location(place, frame.function);
    }
    if (!stack.empty())
      result["stacks"].push_back({{"message", message(text)}, {"frames", frames}});
  }

  Json fix(const Fix &fix) {
    std::map<std::string, Json> byFile;
    for (const Edit &edit : fix.edits)
      byFile[edit.location.file].push_back(
          {{"deletedRegion", region(edit.location)}, {"insertedContent", {{"text", edit.text}}}});
    Json entry{{"description", message(fix.title)}, {"properties", {{"safe", fix.safe}}}};
    for (const auto &[file, replacements] : byFile)
      entry["artifactChanges"].push_back(
          {{"artifactLocation", artifact(file)}, {"replacements", replacements}});
    return entry;
  }

  Json result(const Finding &finding) {
    Location fallback{root + "/."};
    for (const Note &note : std::views::reverse(finding.notes))
      fallback = placeOf(note.location, note.stack, fallback);
    const Location place = placeOf(finding.location, finding.stack, fallback);
    Json entry{{"ruleId", nameOf(finding.check)},
               {"ruleIndex", static_cast<int>(finding.check)},
               {"level", nameOf(finding.severity)},
               {"message", message(finding.message)},
               {"occurrenceCount", std::max<uint64_t>(finding.count, 1)}};
    entry["locations"].push_back(location(place));
    if (!finding.function.empty())
      entry["locations"][0]["logicalLocations"].push_back(
          {{"fullyQualifiedName", finding.function}, {"kind", "function"}});
    addStack(entry, finding.stack, finding.message);

    Json steps;
    for (const Note &note : finding.notes) {
      Json related = location(placeOf(note.location, note.stack, place), note.message);
      if (!note.location.file.empty())
        steps.push_back({{"location", related}});
      related["id"] = entry["relatedLocations"].size() + 1;
      entry["relatedLocations"].push_back(std::move(related));
      addStack(entry, note.stack, note.message);
    }
    if (!steps.empty()) {
      steps.push_back({{"location", location(place, finding.message)}});
      entry["codeFlows"][0]["threadFlows"][0]["locations"] = std::move(steps);
    }
    if (!finding.fix.edits.empty())
      entry["fixes"].push_back(fix(finding.fix));
    return entry;
  }

  const std::string root = repositoryRoot();
  Sources sources;
};

} // namespace

std::string writeSarif(const Report &report) {
  Json log{{"$schema", kSchema}, {"version", "2.1.0"}};
  log["runs"].push_back(Writer().run(report));
  return printableJson(log.dump(2, ' ', false, Json::error_handler_t::replace)) + '\n';
}

} // namespace cuvet
