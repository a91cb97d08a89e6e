#include "tool/lsp/server.h"

#include "checks/wording.h"
#include "tool/lsp/parameters.h"
#include "tool/lsp/scheduler.h"
#include "tool/lsp/transport.h"
#include "tool/project/files.h"

#include "llvm/ADT/StringSwitch.h"

#include <unistd.h>

namespace cuvet::lsp {
namespace {
namespace json = llvm::json;
namespace protocol = llvm::lsp;

/// Empty unless it is a `file:` URI.
std::string pathOf(llvm::StringRef uri) {
  const auto parsed = llvm::expectedToOptional(protocol::URIForFile::fromURI(uri));
  return parsed && !parsed->file().contains('\0') ? realPath(parsed->file().str()) : "";
}

/// The file name that an untitled buffer is parsed under. Empty for any other document.
std::string untitledName(llvm::StringRef uri, llvm::StringRef language) {
  const llvm::StringRef suffix = llvm::StringSwitch<llvm::StringRef>(language)
                                     .Cases({"cuda", "cuda-cpp"}, ".cu")
                                     .Case("cpp", ".cpp")
                                     .Case("c", ".c")
                                     .Default("");
  if (!uri.starts_with("untitled:") || suffix.empty())
    return "";
  return percentEncode(uri, [](char letter) { return letter == '/' || letter == '\0'; }) +
         suffix.str();
}

class Server {
public:
  Server(project::Request request, frontend::Options parsing)
      : request(request), workspace{Units(request), std::move(parsing)},
        scheduler(workspace, [this](json::Object files, bool whole) { publish(files, whole); }) {}

  bool run() {
    do {
      while (const std::optional<Incoming> message = transport.next()) {
        if (message->method == "exit")
          return wasShutDown;
        if (message->id)
          answer(*message);
        else
          notice(*message);
      }
      scheduler.workUntilInput(STDIN_FILENO);
    } while (transport.receive());
    return false;
  }

private:
  void answer(const Incoming &message) {
    if (wasShutDown)
      transport.refuse(*message.id, ErrorCode::InvalidRequest, "the server has been shut down");
    else if (message.method == "initialize")
      handle(message, &Server::initialize);
    else if (message.method == "shutdown")
      handle(message, &Server::shutDown);
    else if (message.method == "textDocument/codeAction")
      handle(message, &Server::offerFixes);
    else
      transport.refuse(*message.id, ErrorCode::MethodNotFound, "no method " + message.method);
  }

  void notice(const Incoming &message) {
    if (message.method == "textDocument/didOpen")
      handle(message, &Server::open);
    else if (message.method == "textDocument/didChange")
      handle(message, &Server::change);
    else if (message.method == "textDocument/didSave")
      handle(message, &Server::save);
    else if (message.method == "textDocument/didClose")
      handle(message, &Server::close);
    else if (message.method == "workspace/didChangeWatchedFiles")
      scheduler.invalidate();
  }

  template <class Result, class Parameters>
  void handle(const Incoming &message, Result (Server::*handler)(const Parameters &)) {
    Parameters parameters;
    if (json::Path::Root root("params"); !fromJSON(message.parameters, parameters, root))
      refuseParameters(message, llvm::toString(root.getError()));
    else if constexpr (std::is_void_v<Result>)
      (this->*handler)(parameters);
    else
      transport.reply(*message.id, (this->*handler)(parameters));
  }

  /// JSON-RPC allows no response to a notification, so its error goes to the editor's log.
  void refuseParameters(const Incoming &message, const std::string &cause) {
    constexpr int kError = 1;
    if (message.id)
      transport.refuse(*message.id, ErrorCode::InvalidParams, cause);
    else
      transport.notify(
          "window/logMessage",
          json::Object{{"type", kError}, {"message", cat(message.method, ": ", cause)}});
  }

  json::Value initialize(const Initialize &parameters) {
    if (const std::string root = pathOf(parameters.rootUri.value_or("")); !root.empty())
      request.paths = {root};
    workspace.units = Units(request);
    const json::Value sync =
        json::Object{{"openClose", true},
                     {"change", static_cast<int>(protocol::TextDocumentSyncKind::Full)},
                     {"save", true}};
    const json::Value actions = json::Object{{"codeActionKinds", json::Array{"quickfix"}}};
    return json::Object{
        {"serverInfo", json::Object{{"name", "cuvet"}, {"version", std::string(version())}}},
        {"capabilities",
         json::Object{{"textDocumentSync", sync}, {"codeActionProvider", actions}}}};
  }

  json::Value shutDown(const Ignored &) {
    wasShutDown = true;
    return nullptr;
  }

  std::string fileOf(const std::string &uri) const {
    for (const auto &[file, opened] : workspace.uris.opened)
      if (opened == uri)
        return file;
    return pathOf(uri);
  }

  /// Null for a document that is not open.
  Document *touch(const std::string &uri) {
    const auto document = workspace.documents.find(fileOf(uri));
    if (document == workspace.documents.end())
      return nullptr;
    workspace.focus = document->first;
    current.clear();
    scheduler.invalidate();
    return &document->second;
  }

  void open(const DidOpen &parameters) {
    std::string file = fileOf(parameters.uri);
    if (const std::string name = untitledName(parameters.uri, parameters.language);
        file.empty() && !name.empty())
      file = project::absolute(name, request.paths.empty() ? "" : request.paths.front());
    if (file.empty())
      return;
    workspace.documents[file] = {parameters.text, parameters.version};
    workspace.uris.opened[file] = parameters.uri;
    touch(parameters.uri);
  }

  void change(const DidChange &parameters) {
    Document *document = touch(parameters.uri);
    if (!document || !parameters.text)
      return;
    document->text = *parameters.text;
    document->version = parameters.version;
    document->typedIn = true;
  }

  void save(const DocumentEvent &parameters) {
    if (Document *document = touch(parameters.uri)) {
      document->typedIn = false;
      workspace.units.reconsider(workspace.focus);
    }
  }

  void close(const DocumentEvent &parameters) {
    if (touch(parameters.uri)) {
      workspace.documents.erase(workspace.focus);
      workspace.uris.opened.erase(workspace.focus);
      workspace.units.close(workspace.focus);
    }
  }

  json::Value offerFixes(const CodeActions &parameters) {
    json::Array actions;
    const auto shownThere = current.find(workspace.uris.of(fileOf(parameters.uri)));
    if (shownThere == current.end() ||
        (parameters.kinds && !llvm::is_contained(*parameters.kinds, "quickfix")))
      return actions;
    for (const json::Value &diagnostic : shownThere->second) {
      const json::Object &fields = *diagnostic.getAsObject();
      protocol::Range range;
      json::Path::Root root;
      if (!fields.get("data") || !fromJSON(*fields.get("range"), range, root) ||
          range.end.line < parameters.range.start.line ||
          range.start.line > parameters.range.end.line)
        continue;
      json::Object action = *fields.getObject("data");
      action["diagnostics"] = json::Array{diagnostic};
      actions.push_back(std::move(action));
    }
    return actions;
  }

  void publish(json::Object &files, bool whole) {
    if (whole) {
      for (const std::string &uri : std::exchange(shown, {}))
        files.try_emplace(uri, json::Array());
      for (const auto &[file, uri] : workspace.uris.opened)
        files.try_emplace(uri, json::Array());
    }
    for (auto &[key, value] : files) {
      const std::string uri = key.str();
      const json::Array &diagnostics = current[uri] = std::move(*value.getAsArray());
      if (!diagnostics.empty())
        shown.insert(uri);
      json::Object parameters{{"uri", uri}, {"diagnostics", json::Array(diagnostics)}};
      for (const auto &[file, document] : workspace.documents)
        if (workspace.uris.of(file) == uri)
          parameters["version"] = document.version;
      transport.notify("textDocument/publishDiagnostics", std::move(parameters));
    }
  }

  project::Request request;
  Workspace workspace;
  Scheduler scheduler;
  Transport transport{STDIN_FILENO, llvm::outs()};
  /// The diagnostics of the texts as they are now, by URI: only their fixes are sure to fit.
  std::map<std::string, json::Array> current;
  std::set<std::string> shown;
  bool wasShutDown = false;
};

} // namespace

bool serve(project::Request request, frontend::Options parsing) {
  return Server(std::move(request), std::move(parsing)).run();
}

} // namespace cuvet::lsp
