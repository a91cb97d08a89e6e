#include "tool/frontend/parse.h"

#include "tool/frontend/compiler.h"
#include "tool/frontend/guess_templates.h"
#include "tool/frontend/layer_guard.h"
#include "tool/frontend/lower.h"
#include "tool/frontend/lower_templates.h"
#include "tool/frontend/precompile.h"

#include "clang/Lex/Preprocessor.h"

namespace cuvet::frontend {
namespace {

class Lowerer : public clang::ASTConsumer {
public:
  Lowerer(clang::CompilerInstance &compiler, const Sources &sources, ErrorLog &errors, Pass &pass,
          size_t &fitting)
      : compiler(compiler), sources(sources), errors(errors), pass(pass), fitting(fitting) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef /*declarations*/) override { return layersHold(); }

  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (!layersHold())
      return;
    std::vector<clang::Decl *> userCode = loadUserCode(compiler, sources.layers);
    llvm::append_range(userCode, findUserCode(context));
    errors.audit(userCode);
    if (!layersHold())
      return;
    if (!sources.devicePass && errors.locations().empty()) {
      const auto patterns = findTemplates(userCode);
      pass.templates = describeTemplates(context, patterns);
      instantiateUnused(compiler.getSema(), userCode);
      if (sources.guesses != Guesses::None)
        instantiateByGuess(compiler.getSema(), userCode, patterns, sources.guesses);
    }
    pass.module = lower(compiler.getSema(), userCode, sources.devicePass, errors.locations());
    // The worker is about to exit, unless a device pass follows and needs the room.
    compiler.getFrontendOpts().DisableFree = sources.devicePass || !pass.files.differOnDevice;
  }

private:
  bool layersHold() {
    // An error may come of a header that was read too early. Code that is being typed has errors
    // anyway, and has to be read quickly.
    if (!errors.cause().empty() && !errors.lacksSomething() && !sources.editing)
      while (fitting > 0 && !sources.layers[fitting - 1]->headers.empty())
        --fitting;
    return fitting == sources.layers.size();
  }

  clang::CompilerInstance &compiler;
  const Sources &sources;
  ErrorLog &errors;
  Pass &pass;
  size_t &fitting;
};

/// Clang skips null bytes, so it would take a file of them for a clean one.
bool isBinary(const project::Unit &unit, const Sources &sources) {
  constexpr size_t kHead = 4096;
  const auto text =
      plainFiles(sources)->getBufferForFile(unit.file, -1, /*RequiresNullTerminator=*/false);
  return text && (*text)->getBuffer().take_front(kHead).contains('\0');
}

} // namespace

Pass parse(const project::Unit &unit, Sources sources, bool skipLibraries) {
  if (isBinary(unit, sources))
    return {.cause = unit.file + ": it is UTF-16 or binary; save it as UTF-8"};
  dropMisfits(unit, sources);
  for (size_t fitting = sources.layers.size();; sources.layers.resize(fitting)) {
    Pass pass;
    ErrorLog errors(unit.file);
    for (const Layer *layer : sources.layers)
      errors.inherit(layer->libraryError);
    if (!sources.layers.empty())
      pass.files = sources.layers.back()->files;
    const auto start = [&](clang::CompilerInstance &compiler) {
      compiler.getFrontendOpts().DisableFree = false;
      watchUserFiles(compiler.getPreprocessor(), pass.files);
      guardLayers(compiler.getPreprocessor(), sources.layers, fitting);
      return std::make_unique<Lowerer>(compiler, sources, errors, pass, fitting);
    };
    const Skips skips{skipLibraries, sources.devicePass ? nullptr : &pass.files.differOnDevice};
    if (auto error = runClang(unit, sources, {errors, start, skips}))
      return {.cause = unit.file + ": " + llvm::toString(std::move(error))};
    // Clang itself may refuse a layer.
    if (!pass.module && fitting == sources.layers.size() && fitting > 0)
      fitting = 0;
    if (fitting < sources.layers.size())
      continue;
    pass.cause = errors.cause();
    pass.layers = fitting;
    for (const Layer *layer : sources.layers)
      sources.inputs->merge(layer->inputs);
    return pass;
  }
}

} // namespace cuvet::frontend
