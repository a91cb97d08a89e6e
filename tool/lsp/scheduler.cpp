#include "tool/lsp/scheduler.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <poll.h>
#include <sys/resource.h>

namespace cuvet::lsp {
namespace {

constexpr size_t kBatch = 32;
constexpr int kLowestPriority = 19;
/// Indexing waits for a pause in the typing, since an edit to a header would undo it.
constexpr int kPauseMilliseconds = 300;

} // namespace

Scheduler::Running::Running(Snapshot taken, llvm::function_ref<void(Snapshot &, Send)> work)
    : snapshot(std::move(taken)), task([&](Send send) { work(snapshot, send); }) {}

Snapshot Scheduler::takeSnapshot() const {
  std::map<std::string, std::string> texts;
  for (const auto &[file, document] : workspace.documents)
    texts[file] = document.text;
  return Snapshot(texts);
}

void Scheduler::invalidate() {
  reviewWanted = outdated = true;
  // A first parse precompiles the headers that every later one needs, so it is left to finish.
  const auto focus = workspace.documents.find(workspace.focus);
  if (focus == workspace.documents.end() || focus->second.unit.empty() ||
      workspace.index.has(focus->second.unit))
    reviewing.reset();
}

void Scheduler::startReview() {
  reviewWanted = outdated = false;
  indexingWanted = true;
  Snapshot snapshot = takeSnapshot();
  if (workspace.units.refresh(snapshot)) {
    indexing.reset();
    workspace.index = {};
  }
  for (auto &[file, document] : workspace.documents) {
    llvm::Expected<std::string> unit =
        workspace.units.unitFor(file, document.text, workspace.index);
    document.unit = unit ? *unit : "";
    document.trouble = unit ? "" : llvm::toString(unit.takeError());
  }
  reviewing.emplace(std::move(snapshot),
                    [&](Snapshot &taken, Send send) { review(workspace, taken, send); });
  receiveReview();
}

void Scheduler::startIndexing() {
  indexingWanted = false;
  Snapshot snapshot = takeSnapshot();
  const auto settings =
      readSettings(findSettings(llvm::sys::path::parent_path(workspace.focus).str()));
  const auto *valid = std::get_if<Settings>(&settings);
  batch.clear();
  for (const std::string &unit : workspace.units.sources())
    if (valid && batch.size() < kBatch && !workspace.index.find(unit, snapshot) &&
        !valid->excludes(unit))
      batch.push_back(unit);
  if (batch.empty())
    return;
  indexing.emplace(std::move(snapshot), [&](Snapshot &taken, Send send) {
    setpriority(PRIO_PROCESS, 0, kLowestPriority);
    parseUnits(workspace, taken, batch, send);
  });
  receiveIndexing();
}

void Scheduler::receiveDiagnostics(llvm::StringRef bytes) {
  std::optional<llvm::json::Value> message = llvm::expectedToOptional(llvm::json::parse(bytes));
  if (!message || outdated)
    return;
  llvm::json::Object &fields = *message->getAsObject();
  const bool whole = *fields.getBoolean("whole");
  if (whole)
    workspace.seen.clear();
  for (const llvm::json::Value &key : *fields.getArray("seen"))
    workspace.seen.insert(key.getAsString()->str());
  publish(std::move(*fields.getObject("files")), whole);
}

void Scheduler::receiveReview() {
  const Task::State state = reviewing->task.receive([&](char kind, llvm::StringRef bytes) {
    if (kind == Diagnostics)
      receiveDiagnostics(bytes);
    else if (std::optional<frontend::Result> result = decode(bytes))
      workspace.index.add(std::move(*result), reviewing->snapshot);
  });
  if (state == Task::State::Failed && !outdated) {
    llvm::json::Object files;
    for (const auto &[file, document] : workspace.documents)
      if (!document.unit.empty())
        files[workspace.uris.of(file)] =
            llvm::json::Array{toDiagnostic("not analysed: the analysis crashed, or was killed")};
    publish(std::move(files), true);
  }
  if (state != Task::State::Running)
    reviewing.reset();
}

void Scheduler::receiveIndexing() {
  std::optional<Snapshot> now;
  const Task::State state = indexing->task.receive([&](char, llvm::StringRef bytes) {
    if (!now)
      now = takeSnapshot();
    // A review may have parsed a newer text meanwhile.
    if (auto result = decode(bytes); result && !workspace.index.find(result->file, *now))
      workspace.index.add(std::move(*result), indexing->snapshot);
  });
  // After a failure only the next edit tries again.
  reviewWanted |= state == Task::State::Done;
  if (state != Task::State::Running)
    indexing.reset();
}

void Scheduler::workUntilInput(int descriptor) {
  for (;;) {
    std::array<pollfd, 3> waits{{{descriptor, POLLIN},
                                 {reviewing ? reviewing->task.descriptor() : -1, POLLIN},
                                 {indexing ? indexing->task.descriptor() : -1, POLLIN}}};
    const bool mayReview = reviewWanted && !reviewing;
    const bool mayIndex = indexingWanted && !reviewing && !indexing && !workspace.documents.empty();
    const int ready = poll(waits.data(), waits.size(),
                           mayReview  ? 0
                           : mayIndex ? kPauseMilliseconds
                                      : -1);
    // The editor comes first: its next message may make the work pointless.
    if (waits[0].revents != 0)
      return;
    if (waits[1].revents != 0)
      receiveReview();
    if (waits[2].revents != 0)
      receiveIndexing();
    if (mayReview)
      startReview();
    else if (mayIndex && ready == 0)
      startIndexing();
  }
}

} // namespace cuvet::lsp
