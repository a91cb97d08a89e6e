#include "tool/frontend/compiler.h"

#include "tool/frontend/constant_calls.h"
#include "tool/frontend/launch_braces.h"
#include "tool/frontend/spaces.h"
#include "tool/frontend/system_pragmas.h"
#include "tool/project/files.h"

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"

namespace cuvet::frontend {
namespace {
using project::Language;

auto asCStrings(const std::vector<std::string> &strings) {
  return llvm::map_to_vector(strings, [](const std::string &string) { return string.c_str(); });
}

std::vector<std::string> driverArguments(const project::Unit &unit, const std::string &resources) {
  std::vector<std::string> arguments{
      "/usr/bin/clang", // Never run. Its place tells the driver where to look for the C++ library.
      "--no-default-config", "-fsyntax-only", "-resource-dir=" + resources,
      "-isystem" + resources + "/dialect",
      // -w alone would leave narrowing, `register` and their like as errors.
      "-Wno-everything", "-w", "-ferror-limit=0",
      // A guessed name would put code in the AST that nobody wrote.
      "-fno-spell-checking",
      // gcc leaves this name to programs. dialect/ia32intrin.h declares it for the others.
      "-D__rdtsc=__cuvet_rdtsc",
      // The driver's CUDA mode would look for a toolkit and a GPU by itself.
      unit.language == Language::C ? "-xc" : "-xc++"};
  llvm::append_range(arguments, unit.arguments);
  arguments.push_back(unit.file);
  return arguments;
}

std::unique_ptr<clang::CompilerInvocation>
makeInvocation(const project::Unit &unit, const std::string &resources,
               const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &files) {
  // The driver's complaints are about flags that gcc has and Clang lacks.
  clang::DiagnosticOptions options;
  const auto silence =
      clang::CompilerInstance::createDiagnostics(*files, options, new clang::IgnoringDiagConsumer);
  std::vector<std::string> arguments;
  if (!clang::createInvocation(
          asCStrings(driverArguments(unit, resources)),
          {.Diags = silence, .VFS = files, .RecoverOnError = true, .CC1Args = &arguments}))
    return nullptr;
  if (unit.language == Language::Cuda)
    // The version picks the launch function that <<<>>> is checked against.
    arguments.insert(arguments.end(), {"-xcuda", "-fgpu-rdc", "-target-sdk-version=12.0"});

  auto invocation = std::make_unique<clang::CompilerInvocation>();
  clang::CompilerInvocation::CreateFromArgs(*invocation, asCStrings(arguments), *silence);
  invocation->getDiagnosticOpts().ShowCarets = false; // Also silences "N errors generated".
  return invocation;
}

void addPrelude(clang::PreprocessorOptions &options, const Sources &sources, bool isCuda) {
  if (sources.devicePass && (sources.layers.empty() || !sources.layers.back()->isUsers))
    options.Includes.insert(options.Includes.begin(), kDeviceMacrosFile.str());
  if (!sources.layers.empty()) {
    options.ImplicitPCHInclude = layerFile(sources.layers.size() - 1);
    // layer.h says how it is known to fit.
    options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
    options.AllowPCHWithCompilerErrors = true;
  } else if (isCuda) {
    options.Includes.insert(options.Includes.begin(), "cuvet_prelude.h");
  }
}

class SemaSetup : public clang::SemaConsumer {
public:
  SemaSetup(clang::CompilerInstance &compiler, ErrorLog &errors)
      : compiler(compiler), errors(errors) {}

  void InitializeSema(clang::Sema &sema) override {
    errors.watch(sema);
    if (compiler.getPreprocessorOpts().ImplicitPCHInclude.empty())
      declareOneOperatorNew(sema, compiler.getLangOpts());
  }

private:
  clang::CompilerInstance &compiler;
  ErrorLog &errors;
};

class Action : public clang::ASTFrontendAction {
public:
  Action(const Sources &sources, const Client &client) : sources(sources), client(client) {}

  bool BeginInvocation(clang::CompilerInstance &compiler) override {
    addPrelude(compiler.getPreprocessorOpts(), sources, compiler.getLangOpts().CUDA);
    return true;
  }

  clang::TranslationUnitKind getTranslationUnitKind() override { return client.kind; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef /*file*/) override {
    limitSystemHeaderPragmas(compiler.getPreprocessor());
    if (compiler.getLangOpts().CUDA)
      acceptLaunchBraces(compiler.getPreprocessor());
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<SemaSetup>(compiler, client.errors));
    consumers.push_back(makeSkipper(compiler, client.skips));
    consumers.push_back(client.start(compiler));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

private:
  const Sources &sources;
  const Client &client;
};

} // namespace

llvm::Error runClang(const project::Unit &unit, const Sources &sources, const Client &client) {
  Action action(sources, client);
  std::optional<ConstantCalls> constantCalls;
  if (client.skips.libraries)
    constantCalls.emplace();
  return runClang(sources.layers.empty() ? unit : afterLayer(unit, *sources.layers.back()), sources,
                  client.errors, action);
}

llvm::Error runClang(const project::Unit &unit, const Sources &sources,
                     clang::DiagnosticConsumer &diagnostics, clang::FrontendAction &action) {
  const std::string resources = project::resourceDir();
  if (!llvm::sys::fs::exists(resources + "/dialect"))
    return llvm::createStringError("cuvet's own headers are missing from " + resources);
  const auto files = makeFileSystem(unit, sources);
  if (const auto status = files->status(unit.file); !status)
    return llvm::errorCodeToError(status.getError());
  auto invocation = makeInvocation(unit, resources, files);
  if (!invocation)
    return llvm::createStringError("Clang does not accept its flags");

  clang::CompilerInstance compiler(std::move(invocation));
  compiler.setVirtualFileSystem(files);
  compiler.createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
  // After a fatal error Clang instantiates no templates and reports nothing more.
  compiler.getDiagnostics().setSeverity(clang::diag::err_pp_file_not_found,
                                        clang::diag::Severity::Error, {});
  compiler.ExecuteAction(action);
  return llvm::Error::success();
}

} // namespace cuvet::frontend
