#include "tool/frontend/sources.h"

#include "tool/cache/filtered_file.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <algorithm>

namespace cuvet::frontend {
namespace {
namespace vfs = llvm::vfs;

/// It exists only in memory.
constexpr const char *kOwnFolder = "/cuvet-memory/";

/// A cheap test that spares nearly every file the lexing below.
bool mayHaveSpacedLaunch(llvm::StringRef text) {
  for (size_t at = text.find('<'); at != llvm::StringRef::npos; at = text.find('<', at + 1)) {
    const llvm::StringRef run =
        text.substr(at).take_while([](char c) { return c == '<' || c == ' ' || c == '\t'; });
    if (run.count('<') == 3)
      return true;
  }
  return false;
}

/// Rewrites `k << <a, b >> > (x)`, as formatters leave it, to `k <<< a, b >>>  (x)`.
void closeUpLaunches(std::string &text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment = true;
  language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());

  std::vector<llvm::MutableArrayRef<char>> brackets;
  bool afterOperator = false;
  int openLaunches = 0;
  const char *resume = text.data();
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    const char *start = lexer.getBufferLocation() - token.getLength();
    const bool isOperatorName =
        std::exchange(afterOperator, token.is(clang::tok::raw_identifier) &&
                                         token.getRawIdentifier() == "operator");
    if (start < resume || isOperatorName || (*start != '<' && *start != '>'))
      continue;
    const llvm::StringRef rest = llvm::StringRef(text).substr(start - text.data());
    const llvm::StringRef run =
        rest.take_while([&](char c) { return c == *start || c == ' ' || c == '\t'; });
    resume = run.end();
    const bool opens = *start == '<' && run.count('<') == 3;
    const bool closes = *start == '>' && openLaunches > 0 && run.count('>') >= 3 &&
                        rest.drop_front(run.size()).ltrim(" \t\r\n\\").starts_with("(");
    if (opens || closes) {
      openLaunches += opens ? 1 : -1;
      brackets.emplace_back(&text[start - text.data()], run.size());
    }
  }
  for (const llvm::MutableArrayRef<char> run : brackets) {
    // Of more than three '>', the first ones close template arguments.
    auto *first = run.begin();
    while (std::count(first + 1, run.end(), run.front()) >= 3)
      first = std::find(first + 1, run.end(), run.front());
    std::fill(std::fill_n(first, 3, char{*first}), run.end(), ' ');
  }
}

/// The length of the assembly operand, such as `"=r"(a[i])`, that `text` starts with; or 0.
size_t operandLength(llvm::StringRef text) {
  llvm::StringRef rest = text;
  if (!rest.consume_front("\""))
    return 0;
  rest = rest.ltrim("=+");
  if (rest.size() < 2 || !llvm::isAlpha(rest[0]) || rest[1] != '"')
    return 0;
  rest = rest.drop_front(2).ltrim(' ');
  for (int depth = 0;
       !rest.empty() && rest.front() != '\n' && (depth > 0 || rest.front() == '(');) {
    depth += (rest.front() == '(') - (rest.front() == ')');
    rest = rest.drop_front();
    if (depth == 0)
      return text.size() - rest.size();
  }
  return 0;
}

/// The blanks between two assembly operands that have no comma, which nvcc lets pass.
std::vector<size_t> missingCommas(llvm::StringRef text) {
  std::vector<size_t> blanks;
  for (size_t at = text.find('"'); at != llvm::StringRef::npos; at = text.find('"', at + 1)) {
    const size_t length = operandLength(text.substr(at));
    if (length == 0)
      continue;
    const size_t next = text.find_first_not_of(" \t\r\n", at + length);
    if (operandLength(text.substr(next)) > 0 && (text[next - 1] == ' ' || text[next - 1] == '\t'))
      blanks.push_back(next - 1);
  }
  return blanks;
}

/// The text of each `#pragma unroll` in a macro's body. nvcc obeys those, since it reads its
/// own preprocessor's output again.
std::vector<llvm::StringRef> pragmasInMacros(llvm::StringRef text) {
  std::vector<llvm::StringRef> pragmas;
  for (size_t at = 0; (at = text.find("#pragma unroll", at)) != llvm::StringRef::npos; ++at) {
    llvm::StringRef line = text.slice(text.rfind('\n', at) + 1, at).ltrim(" \t");
    if (line.consume_front("#") && line.ltrim(" \t").starts_with("define"))
      pragmas.push_back(text.slice(at, text.find_first_of("\r\n\\/", at)));
  }
  return pragmas;
}

/// Respells what only nvcc accepts.
cache::FileText respell(cache::FileText buffer) {
  if (!buffer)
    return buffer;
  const std::vector<size_t> commas = missingCommas((*buffer)->getBuffer());
  const std::vector<llvm::StringRef> pragmas = pragmasInMacros((*buffer)->getBuffer());
  if (commas.empty() && pragmas.empty() && !mayHaveSpacedLaunch((*buffer)->getBuffer()))
    return buffer;
  std::string text = (*buffer)->getBuffer().str();
  for (const size_t blank : commas)
    text[blank] = ',';
  for (const llvm::StringRef pragma : pragmas)
    text.replace(pragma.data() - (*buffer)->getBufferStart(), pragma.size(), pragma.size(), ' ');
  closeUpLaunches(text);
  return llvm::MemoryBuffer::getMemBufferCopy(text, (*buffer)->getBufferIdentifier());
}

class CudaFileSystem : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file || path.str().starts_with(kOwnFolder))
      return file;
    return std::make_unique<cache::FilteredFile>(std::move(*file), respell);
  }
};

class PipeCategory : public std::error_category {
  const char *name() const noexcept override { return "cuvet"; }
  std::string message(int /*code*/) const override { return "it is a pipe, not a file"; }
};

/// Opening a pipe would wait for a writer.
class PipelessFileSystem : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    static const PipeCategory kPipe;
    const auto found = status(path);
    if (!found)
      return found.getError();
    if (found->getType() == llvm::sys::fs::file_type::fifo_file)
      return std::error_code(1, kPipe);
    return ProxyFileSystem::openFileForRead(path);
  }
};

} // namespace

std::string layerFile(size_t depth) { return layerSourceFile(depth) + ".pch"; }

std::string layerSourceFile(size_t depth) { return kOwnFolder + std::to_string(depth) + ".h"; }

std::string defineAll(const std::vector<std::string> &macros) {
  std::string text;
  for (const llvm::StringRef macro : macros)
    text += ("#define " + macro.split('=').first + " " + macro.split('=').second + "\n").str();
  return text;
}

cache::FileSystem plainFiles(const Sources &sources) {
  auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const auto &[path, text] : sources.buffers)
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text));
  auto files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      llvm::makeIntrusiveRefCnt<PipelessFileSystem>(vfs::createPhysicalFileSystem()));
  files->pushOverlay(memory);
  return files;
}

cache::FileSystem makeFileSystem(const project::Unit &unit, const Sources &sources) {
  auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const auto [depth, layer] : llvm::enumerate(sources.layers)) {
    memory->addFile(layerFile(depth), 0,
                    llvm::MemoryBuffer::getMemBuffer(layer->precompiled, "",
                                                     /*RequiresNullTerminator=*/false));
    memory->addFile(layerSourceFile(depth), 0, llvm::MemoryBuffer::getMemBufferCopy(layer->source));
  }
  memory->addFile(layerSourceFile(sources.layers.size()), 0,
                  llvm::MemoryBuffer::getMemBufferCopy(sources.nextLayer));
  memory->addFile(kDeviceMacrosFile, 0,
                  llvm::MemoryBuffer::getMemBufferCopy(defineAll(unit.deviceMacros)));

  auto files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      sources.inputs ? sources.inputs->watch(plainFiles(sources)) : plainFiles(sources));
  files->pushOverlay(memory);
  // A stale entry's folder may be gone, and its paths are absolute anyway.
  std::ignore = files->setCurrentWorkingDirectory(unit.directory);
  if (unit.language != project::Language::Cuda)
    return files;
  return llvm::makeIntrusiveRefCnt<CudaFileSystem>(files);
}

void dropMisfits(const project::Unit &unit, Sources &sources) {
  const cache::FileSystem files =
      makeFileSystem(unit, {.buffers = sources.buffers, .inputs = sources.inputs});
  sources.layers.erase(
      llvm::find_if(sources.layers, [&](const Layer *layer) { return !layer->fits(unit, *files); }),
      sources.layers.end());
}

} // namespace cuvet::frontend
