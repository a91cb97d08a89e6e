#include "tool/frontend/probe.h"

#include "tool/frontend/compiler.h"
#include "tool/frontend/user_files.h"

#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace cuvet::frontend {
namespace {
using namespace clang;

unsigned weightOf(StringRef name, StringRef path) {
  if (name.ends_with(".h") && path.starts_with("/usr/include/"))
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

class ProbeAction : public PreprocessOnlyAction {
public:
  explicit ProbeAction(std::vector<LibraryHeader> &headers, UserFiles &files)
      : headers(headers), files(files) {}

  bool BeginSourceFileAction(CompilerInstance &compiler) override {
    Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<Emptier>(compiler.getSourceManager(), headers));
    watchUserFiles(preprocessor, files);
    preprocessor.SetMacroExpansionOnlyInDirectives();
    compiler.getFrontendOpts().DisableFree = false;
    return true;
  }

private:
  std::vector<LibraryHeader> &headers;
  UserFiles &files;
};

} // namespace

Probe probe(project::Unit unit, const Sources &sources) {
  // What programs most often ask of the headers that are now empty.
  unit.arguments.insert(unit.arguments.end(), {"-DCUDART_VERSION=(__CUVET_TOOLKIT_MAJOR__*1000)",
                                               "-DCUDA_VERSION=CUDART_VERSION"});
  if (unit.language == project::Language::Cuda)
    unit.arguments.insert(unit.arguments.end(), {"-D__CUDACC__", "-D__NVCC__"});
  Probe result;
  UserFiles files;
  IgnoringDiagConsumer silence;
  ProbeAction action(result.headers, files);
  llvm::consumeError(runClang(unit, sources, silence, action));
  result.differsOnDevice = files.differOnDevice;
  return result;
}

} // namespace cuvet::frontend
