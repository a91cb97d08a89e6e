#include "tool/lsp/review.h"

#include "checks/wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace cuvet::lsp {
namespace {
namespace json = llvm::json;

/// The instructions of other files that the first answer takes in.
constexpr size_t kNearby = 10'000;
constexpr size_t kEverything = std::numeric_limits<size_t>::max();

std::string settingsFor(const std::string &file) {
  return findSettings(llvm::sys::path::parent_path(file).str());
}

class Reviewer {
public:
  Reviewer(Workspace &workspace, Snapshot &snapshot, Send send)
      : workspace(workspace), snapshot(snapshot), send(send), sources(snapshot.buffers()) {}

  void run() {
    std::map<std::string, std::vector<std::string>> bySettings;
    for (const auto &[file, document] : workspace.documents)
      if (!document.unit.empty() || !document.trouble.empty())
        bySettings[settingsFor(file)].push_back(file);

    if (const auto focus = workspace.documents.find(workspace.focus);
        focus != workspace.documents.end() && !focus->second.unit.empty()) {
      const std::vector<std::string> near =
          check(settingsFor(focus->first), {focus->first}, kNearby);
      const bool alone = bySettings.size() == 1 && bySettings.begin()->second.size() == 1;
      if (alone && near == linkedTo({focus->second.unit}, kEverything))
        return publish(true);
      const std::string uri = workspace.uris.of(focus->first);
      std::erase_if(files, [&](const auto &entry) { return entry.first != uri; });
      files[uri];
      publish(false);
    }
    for (const auto &[settings, documents] : bySettings)
      check(settings, documents, kEverything);
    publish(true);
  }

private:
  std::vector<std::string> linkedTo(const std::set<std::string> &seeds, size_t budget) {
    return workspace.index.linkedTo(seeds, workspace.units.sources(), budget, snapshot);
  }

  void tell(const std::string &file, std::string_view gap) {
    files[workspace.uris.of(file)].push_back(toDiagnostic(gap));
  }

  llvm::Expected<lint::Job> makeJob(const std::string &settingsFile) {
    auto settings = readSettings(settingsFile);
    if (const auto *message = std::get_if<std::string>(&settings))
      return llvm::createStringError(*message);
    lint::Job job{.settings = std::get<Settings>(std::move(settings))};
    job.parsing.buffers = snapshot.buffers();
    job.parsing.cache = workspace.parsing.cache;
    job.parsing.editing = true;
    if (!job.settings.baseline.empty())
      if (llvm::Error error = lint::Baseline::read(job.settings.baseline).moveInto(job.baseline))
        return error;
    return job;
  }

  /// Gives the units that it analysed.
  std::vector<std::string> check(const std::string &settingsFile, std::vector<std::string> open,
                                 size_t budget) {
    llvm::Expected<lint::Job> job = makeJob(settingsFile);
    const std::string failure = job ? "" : llvm::toString(job.takeError());
    std::erase_if(open, [&](const std::string &file) {
      const std::string &trouble = failure.empty() ? workspace.documents[file].trouble : failure;
      if (failure.empty() && job->settings.excludes(file))
        return true;
      if (!trouble.empty())
        tell(file, "not analysed: " + trouble);
      return !trouble.empty();
    });
    if (open.empty())
      return {};

    std::set<std::string> seeds;
    std::vector<std::string> stale;
    for (const std::string &file : open)
      if (const std::string &unit = workspace.documents[file].unit;
          seeds.insert(unit).second && !workspace.index.find(unit, snapshot))
        stale.push_back(unit);
    workspace.parsing.editing = true;
    parseUnits(workspace, snapshot, stale, send);

    const std::vector<std::string> units = linkedTo(seeds, budget);
    std::vector<frontend::Result> results;
    std::set<std::string> halfTyped;
    for (const std::string &unit : units) {
      results.push_back(*workspace.index.find(unit, snapshot));
      if (results.back().coverage == frontend::Coverage::Whole)
        continue;
      for (const auto &[file, document] : workspace.documents)
        if (document.typedIn && workspace.index.reads(unit, file))
          halfTyped.insert(unit);
      for (const std::string &file : open)
        if (workspace.documents[file].unit == unit)
          tell(file, lint::describeGap(results.back()));
    }
    add(lint::analyze(*job, std::move(results)).report.findings, linkedTo(halfTyped, kEverything));
    return units;
  }

  /// A new finding in the `doubtful` units may only come of text that is half typed.
  void add(const std::vector<Finding> &findings, const std::vector<std::string> &doubtful) {
    for (const auto [finding, identity] : llvm::zip(findings, identify(findings, "/", sources))) {
      const std::string key = cat(llvm::xxh3_64bits(
          cat(identity.check, "\n", identity.file, "\n", identity.function, "\n", identity.code)));
      const auto hasIt = [&](const std::string &unit) {
        return workspace.index.reads(unit, realPath(finding.location.file));
      };
      if (!workspace.seen.contains(key) && llvm::any_of(doubtful, hasIt))
        continue;
      seen.push_back(key);
      files[workspace.uris.of(finding.location.file)].push_back(
          toDiagnostic(finding, workspace.uris, sources));
    }
  }

  void publish(bool whole) {
    json::Object byUri;
    for (auto &[uri, diagnostics] : std::exchange(files, {}))
      byUri[uri] = std::move(diagnostics);
    const json::Value message = json::Object{
        {"whole", whole}, {"files", std::move(byUri)}, {"seen", std::exchange(seen, {})}};
    send(Diagnostics, llvm::formatv("{0}", message).str());
  }

  Workspace &workspace;
  Snapshot &snapshot;
  Send send;
  Sources sources;
  std::map<std::string, json::Array> files;
  json::Array seen;
};

} // namespace

void parseUnits(Workspace &workspace, Snapshot &snapshot, llvm::ArrayRef<std::string> units,
                Send send) {
  if (units.empty())
    return;
  lint::Job job{.project = workspace.units.projectOf(units), .parsing = workspace.parsing};
  job.parsing.buffers = snapshot.buffers();
  for (frontend::Result &result : lint::parse(job)) {
    send(Parse, encode(result));
    workspace.index.add(std::move(result), snapshot);
  }
}

void review(Workspace &workspace, Snapshot &snapshot, Send send) {
  Reviewer(workspace, snapshot, send).run();
}

} // namespace cuvet::lsp
