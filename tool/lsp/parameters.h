// The parameters of the messages that the server acts on. LLVM's own types take only `file:` URIs.
#pragma once

#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"

namespace cuvet::lsp {

/// Of a message whose parameters are not read.
struct Ignored {};

struct Initialize {
  std::optional<std::string> rootUri;
};

/// Of a save or a close.
struct DocumentEvent {
  std::string uri;
};

struct DidOpen : DocumentEvent {
  std::string language;
  int64_t version = 0;
  std::string text;
};

struct DidChange : DocumentEvent {
  int64_t version = 0;
  std::optional<std::string> text; ///< The whole of it. None if the list of changes is empty.
};

struct CodeActions : DocumentEvent {
  llvm::lsp::Range range;
  std::optional<std::vector<std::string>> kinds; ///< Those wanted, if not all.
};

// NOLINTBEGIN(readability-identifier-naming): LLVM finds them by this name.
bool fromJSON(const llvm::json::Value &value, Ignored &result, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, Initialize &result, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, DocumentEvent &result, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, DidOpen &result, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, DidChange &result, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, CodeActions &result, llvm::json::Path path);
// NOLINTEND(readability-identifier-naming)

} // namespace cuvet::lsp
