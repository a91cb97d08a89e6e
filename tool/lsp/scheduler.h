// Decides what runs when: one review of the open files, which an edit cancels, and at low priority
// one batch of the project's other units.
#pragma once

#include "tool/lsp/review.h"

#include <functional>

namespace cuvet::lsp {

class Scheduler {
public:
  /// Gets diagnostics by URI. If they are `whole`, every other file has none.
  using Publish = std::function<void(llvm::json::Object files, bool whole)>;

  Scheduler(Workspace &workspace, Publish publish)
      : workspace(workspace), publish(std::move(publish)) {}

  /// Says that a document has changed, so that what is under way is stale.
  void invalidate();
  /// Runs tasks until `descriptor` can be read.
  void workUntilInput(int descriptor);

private:
  struct Running {
    Running(Snapshot snapshot, llvm::function_ref<void(Snapshot &, Send)> work);

    Snapshot snapshot;
    Task task;
  };

  Snapshot takeSnapshot() const;
  void startReview();
  void startIndexing();
  void receiveReview();
  void receiveIndexing();
  void receiveDiagnostics(llvm::StringRef bytes);

  Workspace &workspace;
  Publish publish;
  std::optional<Running> reviewing;
  std::optional<Running> indexing;
  std::vector<std::string> batch;
  bool reviewWanted = false;
  bool indexingWanted = false;
  bool outdated = false; ///< The review under way is of an older text.
};

} // namespace cuvet::lsp
