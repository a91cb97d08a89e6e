#include "tool/project/json.h"

#include "checks/lexing.h"
#include "checks/sources.h"
#include "checks/wording.h"
#include "tool/project/files.h"

namespace cuvet::project {
namespace {

constexpr int kMaxDepth = 64;

} // namespace

bool nestsTooDeep(llvm::StringRef text) {
  int depth = 0;
  return llvm::any_of(separate(text).code, [&](char letter) {
    depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
    return depth > kMaxDepth;
  });
}

llvm::Expected<llvm::json::Value> readJson(const std::string &file) {
  const auto failure = [&](const llvm::Twine &cause) {
    return llvm::createStringError("'" + printable(file) + "' " + printable(cause.str()));
  };
  const Contents contents = readDocument(file, kLargestFile);
  if (!contents.error.empty())
    return llvm::createStringError(contents.error);
  llvm::StringRef text = contents.bytes;
  text.consume_front("\xEF\xBB\xBF");
  if (text.contains("\n<<<<<<< "))
    return failure("has a merge conflict");
  if (nestsTooDeep(text))
    return failure("nests too deep");
  llvm::Expected<llvm::json::Value> root = llvm::json::parse(text);
  if (!root)
    return failure("is not valid JSON: " + llvm::toString(root.takeError()));
  return root;
}

} // namespace cuvet::project
