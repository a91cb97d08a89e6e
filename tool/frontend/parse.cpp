#include "tool/frontend/parse.h"

#include "tool/frontend/errors.h"
#include "tool/frontend/lower.h"
#include "tool/frontend/sources.h"
#include "tool/frontend/spaces.h"
#include "tool/project/files.h"

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuvet::frontend {
namespace {
using project::Language;

/// lib/cuvet, beside the folder of the running program.
std::string resourceDir() {
  const std::string program = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  return project::absolute("../lib/cuvet", llvm::sys::path::parent_path(program));
}

std::vector<std::string> driverArguments(const project::Unit &unit, const std::string &resources) {
  std::vector<std::string> arguments{
      "/usr/bin/clang", // Never run. Its place tells the driver where to look for the C++ library.
      "--no-default-config", "-fsyntax-only", "-resource-dir=" + resources,
      "-isystem" + resources + "/dialect",
      // -w would leave narrowing, `register` and their like as errors.
      "-Wno-everything", "-ferror-limit=0",
      // A guessed name would put code in the AST that nobody wrote.
      "-fno-spell-checking",
      // The driver's CUDA mode would look for a toolkit and a GPU by itself.
      unit.language == Language::C ? "-xc" : "-xc++"};
  llvm::append_range(arguments, unit.arguments);
  arguments.push_back(unit.file);
  return arguments;
}

std::unique_ptr<clang::CompilerInvocation> makeInvocation(const project::Unit &unit,
                                                          bool devicePass,
                                                          const std::string &resources,
                                                          clang::CompilerInstance &driver) {
  const std::vector<std::string> arguments = driverArguments(unit, resources);
  std::vector<std::string> frontendArguments;
  if (!clang::createInvocation(
          llvm::map_to_vector(arguments, [](const std::string &a) { return a.c_str(); }),
          {.Diags = driver.getDiagnosticsPtr(),
           .VFS = driver.getVirtualFileSystemPtr(),
           .RecoverOnError = true,
           .CC1Args = &frontendArguments}))
    return nullptr;
  if (unit.language == Language::Cuda)
    // The version picks the launch function that <<<>>> is checked against.
    frontendArguments.insert(frontendArguments.end(),
                             {"-xcuda", "-fgpu-rdc", "-target-sdk-version=12.0"});

  auto invocation = std::make_unique<clang::CompilerInvocation>();
  clang::CompilerInvocation::CreateFromArgs(
      *invocation,
      llvm::map_to_vector(frontendArguments, [](const std::string &a) { return a.c_str(); }),
      driver.getDiagnostics());
  invocation->getFrontendOpts().DisableFree = false;  // The device pass may need the room.
  invocation->getDiagnosticOpts().ShowCarets = false; // Also silences "N errors generated".
  if (unit.language == Language::Cuda) {
    auto &includes = invocation->getPreprocessorOpts().Includes;
    if (devicePass)
      includes.insert(includes.begin(), kDeviceMacrosFile.str());
    includes.insert(includes.begin(), "cuvet_prelude.h");
  }
  return invocation;
}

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

class Consumer : public clang::SemaConsumer {
public:
  Consumer(clang::CompilerInstance &compiler, ErrorLog &errors, bool devicePass, Pass &pass)
      : compiler(compiler), errors(errors), devicePass(devicePass), pass(pass) {}

  void InitializeSema(clang::Sema &sema) override {
    errors.watch(sema);
    declareOneOperatorNew(sema, compiler.getLangOpts());
  }

  void HandleTranslationUnit(clang::ASTContext &context) override {
    errors.audit(context);
    restoreSpaces(context);
    pass.module = lower(compiler.getSema(), devicePass, errors.locations());
  }

private:
  clang::CompilerInstance &compiler;
  ErrorLog &errors;
  bool devicePass;
  Pass &pass;
};

class Action : public clang::ASTFrontendAction {
public:
  Action(ErrorLog &errors, bool devicePass, Pass &pass)
      : errors(errors), devicePass(devicePass), pass(pass) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef /*file*/) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<FileWatcher>(
        compiler.getSourceManager(), compiler.getLangOpts().CUDA != 0, pass));
    return std::make_unique<Consumer>(compiler, errors, devicePass, pass);
  }

private:
  ErrorLog &errors;
  bool devicePass;
  Pass &pass;
};

} // namespace

Pass parse(const project::Unit &unit, bool devicePass, const Options &options) {
  const std::string resources = resourceDir();
  if (!llvm::sys::fs::exists(resources + "/dialect"))
    return {.cause = "cuvet's own headers are missing from " + resources};
  const auto files = makeFileSystem(unit, options.buffers);
  if (const auto status = files->status(unit.file); !status)
    return {.cause = unit.file + ": " + status.getError().message()};

  // The driver's complaints are about flags that gcc has and Clang lacks.
  clang::IgnoringDiagConsumer ignore;
  clang::CompilerInstance driver;
  driver.setVirtualFileSystem(files);
  driver.createDiagnostics(&ignore, /*ShouldOwnClient=*/false);
  auto invocation = makeInvocation(unit, devicePass, resources, driver);
  if (!invocation)
    return {.cause = unit.file + ": Clang does not accept its flags"};

  ErrorLog errors(unit.file);
  clang::CompilerInstance compiler(std::move(invocation));
  compiler.setVirtualFileSystem(files);
  compiler.createDiagnostics(&errors, /*ShouldOwnClient=*/false);
  // After a fatal error Clang instantiates no templates and reports nothing more.
  compiler.getDiagnostics().setSeverity(clang::diag::err_pp_file_not_found,
                                        clang::diag::Severity::Error, {});
  Pass pass;
  Action action(errors, devicePass, pass);
  compiler.ExecuteAction(action);
  pass.cause = errors.cause();
  return pass;
}

} // namespace cuvet::frontend
