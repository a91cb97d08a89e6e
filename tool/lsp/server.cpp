#include "tool/lsp/server.h"

#include "tool/lsp/scheduler.h"

#include "llvm/Support/LSP/Transport.h"

#include <unistd.h>

namespace cuvet::lsp {
namespace {
namespace json = llvm::json;
namespace protocol = llvm::lsp;
using Reply = protocol::Callback<json::Value>;

/// Lets the scheduler work while the transport waits for a message.
class Input final : public protocol::JSONTransportInput {
public:
  explicit Input(Scheduler &scheduler) : scheduler(scheduler), file(stdin) {
    // What stdio has read ahead, poll would not see.
    std::setvbuf(stdin, nullptr, _IONBF, 0);
  }

  bool hasError() const override { return file.hasError(); }
  bool isEndOfInput() const override { return file.isEndOfInput(); }
  llvm::LogicalResult readDelimitedMessage(std::string &) override { return llvm::failure(); }
  llvm::LogicalResult readStandardMessage(std::string &message) override {
    scheduler.workUntilInput(STDIN_FILENO);
    return file.readStandardMessage(message);
  }

private:
  Scheduler &scheduler;
  protocol::JSONTransportInputOverFile file;
};

/// Of any message, for one that LLVM's types hold too little of.
struct Raw {
  json::Object fields;
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM finds it by this name.
bool fromJSON(const json::Value &value, Raw &raw, json::Path) {
  if (const json::Object *object = value.getAsObject())
    raw.fields = *object;
  return true;
}

class Server {
public:
  Server(project::Request request, frontend::Options parsing)
      : request(request), workspace{Units(request), std::move(parsing)},
        scheduler(workspace, [this](json::Object files, bool whole) { publish(files, whole); }),
        transport(std::make_unique<Input>(scheduler), llvm::outs()) {}

  bool run() {
    protocol::MessageHandler handler(transport);
    handler.method("initialize", this, &Server::initialize);
    handler.method("shutdown", this, &Server::shutDown);
    handler.method("textDocument/codeAction", this, &Server::offerFixes);
    handler.notification("textDocument/didOpen", this, &Server::open);
    handler.notification("textDocument/didChange", this, &Server::change);
    handler.notification("textDocument/didSave", this, &Server::save);
    handler.notification("textDocument/didClose", this, &Server::close);
    handler.notification("workspace/didChangeWatchedFiles", this, &Server::recheck);
    return !llvm::errorToBool(transport.run(handler)) && wasShutDown;
  }

private:
  void initialize(const Raw &parameters, Reply reply) {
    if (const auto root = llvm::expectedToOptional(
            protocol::URIForFile::fromURI(parameters.fields.getString("rootUri").value_or(""))))
      request.paths = {root->file().str()};
    workspace.units = Units(request);
    const json::Value sync =
        json::Object{{"openClose", true},
                     {"change", static_cast<int>(protocol::TextDocumentSyncKind::Full)},
                     {"save", true}};
    const json::Value actions = json::Object{{"codeActionKinds", json::Array{"quickfix"}}};
    reply(json::Object{
        {"serverInfo", json::Object{{"name", "cuvet"}, {"version", std::string(version())}}},
        {"capabilities",
         json::Object{{"textDocumentSync", sync}, {"codeActionProvider", actions}}}});
  }

  void shutDown(const Raw &, Reply reply) {
    wasShutDown = true;
    reply(nullptr);
  }

  /// Null for a document that is not open.
  Document *touch(const protocol::URIForFile &uri) {
    const auto document = workspace.documents.find(realPath(uri.file().str()));
    if (document == workspace.documents.end())
      return nullptr;
    workspace.focus = document->first;
    current.clear();
    scheduler.invalidate();
    return &document->second;
  }

  void open(const protocol::DidOpenTextDocumentParams &parameters) {
    const protocol::TextDocumentItem &item = parameters.textDocument;
    const std::string file = realPath(item.uri.file().str());
    workspace.documents[file] = {item.text, item.version};
    workspace.uris.opened[file] = item.uri.uri();
    touch(item.uri);
  }

  void change(const protocol::DidChangeTextDocumentParams &parameters) {
    Document *document = touch(parameters.textDocument.uri);
    if (!document || parameters.contentChanges.empty())
      return;
    document->text = parameters.contentChanges.back().text;
    document->version = parameters.textDocument.version;
    document->typedIn = true;
  }

  /// A save names its document just as a close does.
  void save(const protocol::DidCloseTextDocumentParams &parameters) {
    if (Document *document = touch(parameters.textDocument.uri)) {
      document->typedIn = false;
      workspace.units.reconsider(workspace.focus);
    }
  }

  void close(const protocol::DidCloseTextDocumentParams &parameters) {
    if (touch(parameters.textDocument.uri)) {
      workspace.documents.erase(workspace.focus);
      workspace.uris.opened.erase(workspace.focus);
    }
  }

  void recheck(const Raw &) { scheduler.invalidate(); }

  void offerFixes(const protocol::CodeActionParams &parameters, Reply reply) {
    json::Array actions;
    const std::string uri = workspace.uris.of(realPath(parameters.textDocument.uri.file().str()));
    for (const json::Value &diagnostic : current[uri]) {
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
    reply(std::move(actions));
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
  protocol::JSONTransport transport;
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
