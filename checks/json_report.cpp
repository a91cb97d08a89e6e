#include "checks/report.h"

#include <nlohmann/json.hpp>

namespace cuvet {
namespace {

using Json = nlohmann::ordered_json;

void addLocation(Json &object, const Location &location) {
  object["file"] = location.file;
  object["line"] = location.line;
  object["column"] = location.column;
}

void addStack(Json &object, const std::vector<Frame> &stack) {
  for (const Frame &frame : stack) {
    Json entry{{"function", frame.function}, {"module", frame.module}, {"offset", frame.offset}};
    addLocation(entry, frame.location);
    object["stack"].push_back(std::move(entry));
  }
}

Json toJson(const Finding &finding) {
  Json object{{"check", nameOf(finding.check)},
              {"severity", nameOf(finding.severity)},
              {"message", finding.message}};
  addLocation(object, finding.location);
  if (!finding.replacement.empty())
    object["replacement"] = finding.replacement;
  if (!finding.function.empty())
    object["function"] = finding.function;
  if (!finding.fix.edits.empty())
    object["fix"] = {{"title", finding.fix.title}, {"safe", finding.fix.safe}};
  for (const Edit &edit : finding.fix.edits) {
    Json entry{{"text", edit.text}, {"length", edit.location.length}};
    addLocation(entry, edit.location);
    object["fix"]["edits"].push_back(std::move(entry));
  }
  object["count"] = finding.count;
  addStack(object, finding.stack);
  object["notes"] = Json::array();
  for (const Note &note : finding.notes) {
    Json entry{{"message", note.message}};
    addLocation(entry, note.location);
    addStack(entry, note.stack);
    object["notes"].push_back(std::move(entry));
  }
  return object;
}

} // namespace

std::string writeJson(const Report &report) {
  Json root{{"version", 1}, {"findings", Json::array()}, {"gaps", Json::array()}};
  for (const Finding &finding : report.findings)
    root["findings"].push_back(toJson(finding));
  for (const Gap &gap : report.gaps)
    root["gaps"].push_back({{"subject", gap.subject}, {"cause", gap.message()}});
  root["summary"]["text"] = report.coverage;
  for (const auto &[name, count] : report.counts)
    root["summary"][name] = count;
  return printableJson(root.dump(2, ' ', false, Json::error_handler_t::replace)) + '\n';
}

} // namespace cuvet
