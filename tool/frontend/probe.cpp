#include "tool/frontend/probe.h"

#include "tool/cache/bytes.h"
#include "tool/frontend/compiler.h"
#include "tool/frontend/system_pragmas.h"
#include "tool/frontend/user_files.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace cuvet::frontend {
namespace {
using namespace clang;

unsigned weightOf(StringRef name, StringRef path) {
  static constexpr llvm::StringLiteral kFreestanding[] = {"float",   "limits", "stdarg",
                                                          "stdbool", "stddef", "stdint"};
  StringRef stem = name;
  const bool isOfC = stem.consume_back(".h") || stem.consume_front("c");
  if (isOfC && (llvm::is_contained(kFreestanding, stem) ||
                (name.ends_with(".h") && path.starts_with("/usr/include/"))))
    return 0;
  return name.contains('/') ? kHeavy : name.contains('.') ? 4 : 1;
}

class Emptier : public PPCallbacks {
public:
  Emptier(SourceManager &sources, std::vector<LibraryHeader> &headers)
      : sources(sources), headers(headers) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef name, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind kind) override {
    if (!file || !SrcMgr::isSystem(kind) || !seen.insert(name).second)
      return;
    headers.push_back({name.str(), weightOf(name, file->getName())});
    if (!sources.isFileOverridden(*file))
      sources.overrideFileContents(*file, llvm::MemoryBuffer::getMemBuffer(""));
  }

private:
  SourceManager &sources;
  std::vector<LibraryHeader> &headers;
  llvm::StringSet<> seen;
};

class ProbeAction : public PreprocessorFrontendAction {
public:
  ProbeAction(const Sources &sources, Probe &result, UserFiles &files)
      : sources(sources), result(result), files(files) {}

  bool BeginSourceFileAction(CompilerInstance &compiler) override {
    Preprocessor &preprocessor = compiler.getPreprocessor();
    limitSystemHeaderPragmas(preprocessor);
    preprocessor.addPPCallbacks(
        std::make_unique<Emptier>(compiler.getSourceManager(), result.headers));
    const auto unsaved = llvm::make_first_range(sources.buffers);
    watchOpenings(preprocessor, {unsaved.begin(), unsaved.end()},
                  [this](const Opening &opening) { result.openings.push_back(opening); });
    watchUserFiles(preprocessor, files);
    preprocessor.SetMacroExpansionOnlyInDirectives();
    compiler.getFrontendOpts().DisableFree = false;
    return true;
  }

  /// Clang's own action for this would ignore #pragma once.
  void ExecuteAction() override {
    Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
    preprocessor.EnterMainSourceFile();
    preprocessor.LexTokensUntilEOF();
  }

private:
  const Sources &sources;
  Probe &result;
  UserFiles &files;
};

} // namespace

std::string Probe::encode() const {
  cache::Writer writer;
  writer.number(headers.size());
  for (const LibraryHeader &header : headers)
    writer.text(header.name).number(header.weight);
  writer.number(openings.size());
  for (const Opening &opening : openings)
    writer.texts(opening.includes).number(opening.tokens).number(opening.contents);
  return writer.number(differsOnDevice).bytes;
}

Probe Probe::decode(StringRef bytes) {
  cache::Reader reader(bytes);
  Probe found;
  found.headers.resize(reader.count());
  for (LibraryHeader &header : found.headers)
    header = {reader.text().str(), static_cast<unsigned>(reader.number())};
  found.openings.resize(reader.count());
  for (Opening &opening : found.openings)
    opening = {reader.texts(), static_cast<unsigned>(reader.number()), reader.number()};
  found.differsOnDevice = reader.number() != 0;
  return found;
}

Probe probe(project::Unit unit, const Sources &sources) {
  // What programs most often ask of the headers that are now empty.
  unit.arguments.insert(unit.arguments.end(), {"-DCUDART_VERSION=(__CUVET_TOOLKIT_MAJOR__*1000)",
                                               "-DCUDA_VERSION=CUDART_VERSION"});
  if (unit.language == project::Language::Cuda)
    unit.arguments.insert(unit.arguments.end(), {"-D__CUDACC__", "-D__NVCC__"});
  Probe result;
  UserFiles files;
  IgnoringDiagConsumer silence;
  ProbeAction action(sources, result, files);
  llvm::consumeError(runClang(unit, sources, silence, action));
  result.differsOnDevice = files.differOnDevice;
  return result;
}

} // namespace cuvet::frontend
