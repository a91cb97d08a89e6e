// JSON-RPC over a pair of descriptors, with the protocol's Content-Length headers.
//
// No input ends the session but its end: a malformed message is answered with an error, and reading
// goes on at the next header.
#pragma once

#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"

namespace cuvet::lsp {

using llvm::lsp::ErrorCode;

/// A request, or a notification if it has no id.
struct Incoming {
  std::optional<llvm::json::Value> id;
  std::string method;
  llvm::json::Value parameters = nullptr;
};

class Transport {
public:
  Transport(int input, llvm::raw_ostream &output) : input(input), output(output) {}

  /// Reads once, and so does not wait if `poll` found input. False at its end.
  bool receive();
  /// The next well-formed message that has arrived whole.
  std::optional<Incoming> next();

  void reply(llvm::json::Value id, llvm::json::Value result);
  void refuse(llvm::json::Value id, ErrorCode code, llvm::StringRef message);
  void notify(llvm::StringRef method, llvm::json::Value parameters);

private:
  std::optional<std::string> nextBody();
  std::optional<Incoming> decode(llvm::StringRef body);
  void send(llvm::json::Object message);

  int input;
  llvm::raw_ostream &output;
  std::string pending;
};

} // namespace cuvet::lsp
