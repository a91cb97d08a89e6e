// What a task does after an edit: parses what is stale, analyses it, and words the diagnostics.
//
// It answers twice where that is quicker: for the edited file with its nearest neighbours, then for
// every open file with all that they are linked to.
#pragma once

#include "tool/lint/lint.h"
#include "tool/lsp/diagnostics.h"
#include "tool/lsp/task.h"
#include "tool/lsp/units.h"

namespace cuvet::lsp {

enum Message : char {
  Parse = 'p', ///< An encoded result.
  /// JSON: {"whole": whether it stands for every file, "files": diagnostics by URI, "seen": the
  /// findings' keys}.
  Diagnostics = 'd',
};

struct Document {
  std::string text;
  int64_t version = 0;
  bool typedIn = false; ///< Since it was opened or saved.
  std::string unit;     ///< Empty if it has none.
  std::string trouble;  ///< Why it has none, where the user should know.
};

/// All that the server knows.
struct Workspace {
  Units units;
  frontend::Options parsing;
  Index index;
  std::map<std::string, Document> documents; ///< By real path.
  std::string focus;                         ///< The one that changed last.
  Uris uris;
  /// The findings that are shown. Code with errors in it may keep these, and gets no others.
  std::set<std::string> seen;
};

/// Parses units, adds them to the index and sends them.
void parseUnits(Workspace &workspace, Snapshot &snapshot, llvm::ArrayRef<std::string> units,
                Send send);

void review(Workspace &workspace, Snapshot &snapshot, Send send);

} // namespace cuvet::lsp
