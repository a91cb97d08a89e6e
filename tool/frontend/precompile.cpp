#include "tool/frontend/precompile.h"

#include "tool/frontend/compiler.h"
#include "tool/frontend/layer_guard.h"
#include "tool/frontend/user_code.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"

namespace cuvet::frontend {
namespace {
using llvm::StringRef;
using Macro = clang::MacroDefinition;

class LookupWatcher : public clang::PPCallbacks {
public:
  LookupWatcher(clang::Preprocessor &preprocessor, Layer &layer)
      : identifiers(preprocessor.getIdentifierTable()), layer(layer) {
    // launch_braces.h needs the one watcher for the user's code.
    if (layer.isUsers)
      return;
    preprocessor.setTokenWatcher([this](const clang::Token &token) {
      if (token.is(clang::tok::l_paren))
        called.insert(previous);
      previous = token.isAnnotation() ? nullptr : token.getIdentifierInfo();
    });
  }

  void Ifdef(clang::SourceLocation, const clang::Token &name, const Macro &) override { ask(name); }
  void Ifndef(clang::SourceLocation, const clang::Token &name, const Macro &) override {
    ask(name);
  }
  void Defined(const clang::Token &name, const Macro &, clang::SourceRange) override { ask(name); }
  void MacroUndefined(const clang::Token &name, const Macro &,
                      const clang::MacroDirective *) override {
    ask(name);
  }

  void InclusionDirective(clang::SourceLocation, const clang::Token &, StringRef name, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef, StringRef, StringRef,
                          const clang::Module *, bool, clang::SrcMgr::CharacteristicKind) override {
    note(name);
  }

  void HasInclude(clang::SourceLocation, StringRef name, bool, clang::OptionalFileEntryRef,
                  clang::SrcMgr::CharacteristicKind) override {
    note(name);
  }

  void EndOfMainFile() override {
    for (const auto &[name, identifier] : identifiers) {
      layer.identifiers.push_back(hashOfName(name));
      if (identifier && (identifier->hadMacroDefinition() || called.contains(identifier)))
        layer.identifiers.push_back(hashOfName(name.str() + "("));
    }
    llvm::sort(layer.identifiers);
    llvm::sort(layer.lookups);
    layer.lookups.erase(llvm::unique(layer.lookups), layer.lookups.end());
  }

private:
  void ask(const clang::Token &name) { called.insert(name.getIdentifierInfo()); }

  void note(StringRef name) {
    if (!name.starts_with("."))
      layer.lookups.push_back(name.str());
  }

  const clang::IdentifierTable &identifiers;
  Layer &layer;
  const clang::IdentifierInfo *previous = nullptr;
  llvm::DenseSet<const clang::IdentifierInfo *> called;
};

/// Does once what each parse on top would do at its end. The user's templates have to wait, since
/// later declarations may change what they mean. Says whether all went well.
bool instantiateLibraries(clang::Sema &sema) {
  const clang::DiagnosticErrorTrap trap(sema.getDiagnostics());
  decltype(sema.PendingInstantiations) waiting;
  while (!sema.PendingInstantiations.empty()) {
    const auto [declaration, place] = sema.PendingInstantiations.front();
    sema.PendingInstantiations.pop_front();
    auto *function = dyn_cast<clang::FunctionDecl>(declaration);
    const clang::Decl *pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
    if (pattern && !isInUserFile(pattern))
      sema.InstantiateFunctionDefinition(place, function);
    if (!function || !function->isDefined())
      waiting.emplace_back(declaration, place);
  }
  sema.PendingInstantiations = std::move(waiting);
  return !trap.hasErrorOccurred();
}

class Generator : public clang::PCHGenerator {
public:
  Generator(clang::CompilerInstance &compiler, size_t depth,
            std::shared_ptr<clang::PCHBuffer> buffer, Layer &layer)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), layerFile(depth),
                     /*isysroot=*/"", std::move(buffer), compiler.getCodeGenOpts(),
                     compiler.getFrontendOpts().ModuleFileExtensions,
                     /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false),
        compiler(compiler), layer(layer) {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (layer.isUsers && !instantiateLibraries(compiler.getSema()))
      return;
    // Every parse on top would load all the functions that this lists.
    compiler.getSema().DeclsToCheckForDeferredDiags.clear();
    PCHGenerator::HandleTranslationUnit(context);
    if (layer.isUsers && isComplete())
      for (const clang::Decl *declaration : findUserCode(context))
        layer.declarations.push_back(getWriter().getDeclID(declaration).getRawValue());
  }

private:
  clang::CompilerInstance &compiler;
  Layer &layer;
};

std::string make(project::Unit unit, Sources sources, Layer layer) {
  cache::Inputs inputs;
  sources.inputs = &inputs;
  sources.nextLayer = layer.source;
  const size_t depth = sources.layers.size();
  unit.file = layerSourceFile(depth);

  ErrorLog errors(unit.file);
  size_t fitting = depth;
  const auto buffer = std::make_shared<clang::PCHBuffer>();
  const auto start = [&](clang::CompilerInstance &compiler) {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<LookupWatcher>(preprocessor, layer));
    if (layer.isUsers) {
      watchUserFiles(preprocessor, layer.files);
      guardLayers(preprocessor, sources.layers, fitting, &layer);
    }
    compiler.getFrontendOpts().DisableFree = true;
    return std::make_unique<Generator>(compiler, depth, buffer, layer);
  };
  const Skips skips{true, sources.devicePass ? nullptr : &layer.files.differOnDevice};
  // Whatever stops Clang here stops it for each file too, and is reported there.
  llvm::consumeError(runClang(unit, sources, {errors, start, skips, clang::TU_Prefix}));
  if (buffer->IsComplete && errors.cause().empty() && fitting == depth)
    layer.precompiled = {buffer->Data.data(), buffer->Data.size()};
  std::erase(layer.files.paths, unit.file);
  const std::string encodedInputs = inputs.encode();
  layer.inputs = encodedInputs;
  layer.libraryError = errors.libraryError();
  return layer.encode();
}

} // namespace

std::string precompile(project::Unit base, Sources sources, std::vector<std::string> headers) {
  std::string source = defineAll(base.deviceMacros);
  for (const std::string &header : headers)
    source += "#include <" + header + ">\n";
  return make(std::move(base), std::move(sources),
              {.source = source, .headers = std::move(headers)});
}

std::string precompileOpening(project::Unit unit, Sources sources,
                              std::vector<std::string> includes) {
  std::string source;
  for (const std::string &include : includes)
    source += "#include " + include + "\n";
  // The opening has those too.
  std::erase_if(unit.arguments,
                [](StringRef argument) { return argument.starts_with("--include="); });
  Layer layer{.source = source, .headers = std::move(includes), .isUsers = true};
  if (!sources.layers.empty())
    layer.files = sources.layers.back()->files;
  return make(std::move(unit), std::move(sources), std::move(layer));
}

std::vector<clang::Decl *> loadUserCode(clang::CompilerInstance &compiler, const Chain &layers) {
  std::vector<clang::Decl *> code;
  for (const auto [depth, layer] : llvm::enumerate(layers)) {
    clang::ASTReader &reader = *compiler.getASTReader();
    auto &file = *reader.getModuleManager().lookupByFileName(layerFile(depth));
    for (const std::uint64_t id : layer->declarations)
      code.push_back(reader.GetLocalDecl(file, clang::LocalDeclID::get(reader, file, id)));
  }
  return code;
}

} // namespace cuvet::frontend
