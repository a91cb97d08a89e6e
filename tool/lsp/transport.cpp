#include "tool/lsp/transport.h"

#include "tool/project/files.h"
#include "tool/project/json.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"

#include <unistd.h>

namespace cuvet::lsp {
namespace {
namespace json = llvm::json;

constexpr size_t kLongestHeader = 1 << 12;
constexpr llvm::StringLiteral kLengthField = "content-length:";

/// The offset after the first empty line.
std::optional<size_t> endOfHeader(llvm::StringRef text) {
  for (size_t at = 0; (at = text.find('\n', at)) != llvm::StringRef::npos;)
    if (llvm::StringRef rest = text.substr(++at);
        rest.consume_front("\r\n") || rest.consume_front("\n"))
      return text.size() - rest.size();
  return std::nullopt;
}

/// What is left of a message with a wrong length may come first, so the last field counts.
std::optional<size_t> lengthIn(llvm::StringRef header) {
  const size_t field = header.rfind_insensitive(kLengthField);
  size_t length = 0;
  if (field == llvm::StringRef::npos ||
      header.substr(field + kLengthField.size())
          .split('\n')
          .first.trim()
          .getAsInteger(10, length) ||
      length > project::kLargestFile)
    return std::nullopt;
  return length;
}

} // namespace

bool Transport::receive() {
  std::array<char, 1 << 16> block;
  const ssize_t count = llvm::sys::RetryAfterSignal(-1, read, input, block.data(), block.size());
  if (count > 0)
    pending.append(block.data(), count);
  return count > 0 || (count < 0 && errno == EAGAIN);
}

std::optional<std::string> Transport::nextBody() {
  while (const std::optional<size_t> start = endOfHeader(pending)) {
    const llvm::StringRef header = llvm::StringRef(pending).take_front(*start);
    const std::optional<size_t> length = lengthIn(header);
    if (length && *length > pending.size() - *start)
      return std::nullopt;
    if (length) {
      std::string body = pending.substr(*start, *length);
      pending.erase(0, *start + *length);
      return body;
    }
    if (!header.trim().empty())
      refuse(nullptr, ErrorCode::ParseError, "the header has no valid Content-Length");
    pending.erase(0, *start);
  }
  pending.erase(0, pending.size() - std::min(pending.size(), kLongestHeader));
  return std::nullopt;
}

std::optional<Incoming> Transport::decode(llvm::StringRef body) {
  llvm::Expected<json::Value> message = project::nestsTooDeep(body)
                                            ? llvm::createStringError("the message nests too deep")
                                            : json::parse(body);
  if (!message) {
    refuse(nullptr, ErrorCode::ParseError, llvm::toString(message.takeError()));
    return std::nullopt;
  }
  json::Object none;
  json::Object &fields = message->getAsObject() ? *message->getAsObject() : none;
  // Answering a response could start an endless exchange of errors.
  if (!fields.get("method") && (fields.get("result") || fields.get("error")))
    return std::nullopt;

  const json::Value *id = fields.get("id");
  const bool validId = id && (id->getAsString() || id->getAsInteger());
  const std::optional<llvm::StringRef> method = fields.getString("method");
  if (fields.getString("jsonrpc") != "2.0" || !method || (id && !validId)) {
    refuse(validId ? *id : nullptr, ErrorCode::InvalidRequest,
           R"(a message is an object with "jsonrpc": "2.0", a method, and an integer or a string )"
           "for any id");
    return std::nullopt;
  }
  Incoming incoming{.method = method->str()};
  if (id)
    incoming.id = *id;
  if (json::Value *parameters = fields.get("params"))
    incoming.parameters = std::move(*parameters);
  return incoming;
}

std::optional<Incoming> Transport::next() {
  while (const std::optional<std::string> body = nextBody())
    if (std::optional<Incoming> incoming = decode(*body))
      return incoming;
  return std::nullopt;
}

void Transport::reply(json::Value id, json::Value result) {
  send(json::Object{{"id", std::move(id)}, {"result", std::move(result)}});
}

void Transport::refuse(json::Value id, ErrorCode code, llvm::StringRef message) {
  send(json::Object{
      {"id", std::move(id)},
      {"error", json::Object{{"code", static_cast<int>(code)}, {"message", message}}}});
}

void Transport::notify(llvm::StringRef method, json::Value parameters) {
  send(json::Object{{"method", method}, {"params", std::move(parameters)}});
}

void Transport::send(json::Object message) {
  message["jsonrpc"] = "2.0";
  const std::string body = llvm::formatv("{0}", json::Value(std::move(message)));
  (output << "Content-Length: " << body.size() << "\r\n\r\n" << body).flush();
}

} // namespace cuvet::lsp
