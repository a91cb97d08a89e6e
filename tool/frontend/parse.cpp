#include "tool/frontend/parse.h"

#include "tool/frontend/compiler.h"
#include "tool/frontend/lower.h"
#include "tool/frontend/lower_templates.h"
#include "tool/frontend/spaces.h"

#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"

namespace cuvet::frontend {
namespace {

/// Notes the user's files as they are read.
class FileWatcher : public clang::PPCallbacks {
public:
  FileWatcher(const clang::SourceManager &sources, bool isCuda, Pass &pass)
      : sources(sources), isCuda(isCuda), pass(pass) {}

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/,
                        clang::SourceLocation /*location*/) override {
    const auto file = sources.getFileEntryRefForID(id);
    if (!file || reason != LexedFileChangeReason::EnterFile || clang::SrcMgr::isSystem(kind))
      return;
    pass.userFiles.push_back(file->getName().str());
    // Text, not tokens: `#if __CUDA_ARCH__ > 0` tells the preprocessor's observers nothing.
    const llvm::StringRef text = sources.getBufferData(id);
    for (const char *test : {"__CUDA_ARCH__", "__CUDA_ARCH_FEAT", "__CUDA_ARCH_HAS", "NV_IF_TARGET",
                             "NV_IF_ELSE_TARGET", "NV_DISPATCH_TARGET"})
      pass.differsOnDevice |= isCuda && text.contains(test);
  }

private:
  const clang::SourceManager &sources;
  bool isCuda;
  Pass &pass;
};

class Lowerer : public clang::ASTConsumer {
public:
  Lowerer(clang::CompilerInstance &compiler, ErrorLog &errors, bool devicePass, Pass &pass)
      : compiler(compiler), errors(errors), devicePass(devicePass), pass(pass) {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    errors.audit(context);
    if (!devicePass && errors.locations().empty())
      instantiateUnused(compiler.getSema());
    restoreSpaces(context);
    pass.module = lower(compiler.getSema(), devicePass, errors.locations());
    // The worker is about to exit, unless a device pass follows and needs the room.
    compiler.getFrontendOpts().DisableFree = devicePass || !pass.differsOnDevice;
  }

private:
  clang::CompilerInstance &compiler;
  ErrorLog &errors;
  bool devicePass;
  Pass &pass;
};

} // namespace

Pass parse(const project::Unit &unit, const Sources &sources, bool skipLibraries) {
  Pass pass;
  ErrorLog errors(unit.file);
  const auto start = [&](clang::CompilerInstance &compiler) {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<FileWatcher>(
        compiler.getSourceManager(), unit.language == project::Language::Cuda, pass));
    return std::make_unique<Lowerer>(compiler, errors, sources.devicePass, pass);
  };
  if (auto error = runClang(unit, sources, {errors, start, skipLibraries}))
    return {.cause = unit.file + ": " + llvm::toString(std::move(error))};
  pass.cause = errors.cause();
  return pass;
}

} // namespace cuvet::frontend
