#include "tool/lsp/parameters.h"

namespace cuvet::lsp {
namespace {
namespace json = llvm::json;

/// Null if it is missing, or if `value` is no object.
const json::Value &member(const json::Value &value, llvm::StringRef name) {
  static const json::Value kNull = nullptr;
  const json::Value *found = value.getAsObject() ? value.getAsObject()->get(name) : nullptr;
  return found ? *found : kNull;
}

template <class Result>
bool readOfDocument(const json::Value &value, llvm::StringRef name, Result &result,
                    json::Path path) {
  json::Path document = path.field("textDocument");
  return fromJSON(member(member(value, "textDocument"), name), result, document.field(name));
}

} // namespace

bool fromJSON(const json::Value &, Ignored &, json::Path) { return true; }

bool fromJSON(const json::Value &value, Initialize &result, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("rootUri", result.rootUri);
}

bool fromJSON(const json::Value &value, DocumentEvent &result, json::Path path) {
  return readOfDocument(value, "uri", result.uri, path);
}

bool fromJSON(const json::Value &value, DidOpen &result, json::Path path) {
  return fromJSON(value, static_cast<DocumentEvent &>(result), path) &&
         readOfDocument(value, "languageId", result.language, path) &&
         readOfDocument(value, "version", result.version, path) &&
         readOfDocument(value, "text", result.text, path);
}

bool fromJSON(const json::Value &value, DidChange &result, json::Path path) {
  if (!fromJSON(value, static_cast<DocumentEvent &>(result), path) ||
      !readOfDocument(value, "version", result.version, path))
    return false;
  const json::Array *changes = member(value, "contentChanges").getAsArray();
  if (changes && changes->empty())
    return true;
  if (changes && member(changes->back(), "range").getAsNull())
    result.text = member(changes->back(), "text").getAsString();
  if (!result.text)
    path.field("contentChanges").report("expected the whole text");
  return result.text.has_value();
}

bool fromJSON(const json::Value &value, CodeActions &result, json::Path path) {
  json::Path context = path.field("context");
  return fromJSON(value, static_cast<DocumentEvent &>(result), path) &&
         fromJSON(member(value, "range"), result.range, path.field("range")) &&
         fromJSON(member(member(value, "context"), "only"), result.kinds, context.field("only"));
}

} // namespace cuvet::lsp
