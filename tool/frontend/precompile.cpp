#include "tool/frontend/precompile.h"

#include "tool/frontend/compiler.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTWriter.h"

namespace cuvet::frontend {
namespace {
using llvm::StringRef;
using Macro = clang::MacroDefinition;

class LookupWatcher : public clang::PPCallbacks {
public:
  LookupWatcher(clang::Preprocessor &preprocessor, Layer &layer)
      : identifiers(preprocessor.getIdentifierTable()), layer(layer) {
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

} // namespace

std::string precompile(project::Unit base, Sources sources, std::vector<std::string> headers) {
  std::string source = defineAll(base.deviceMacros);
  for (const std::string &header : headers)
    source += "#include <" + header + ">\n";
  cache::Inputs inputs;
  sources.inputs = &inputs;
  sources.nextLayer = source;
  const size_t depth = sources.layers.size();
  base.file = layerSourceFile(depth);

  ErrorLog errors(base.file);
  Layer layer{.source = source, .headers = std::move(headers)};
  const auto buffer = std::make_shared<clang::PCHBuffer>();
  const auto start = [&](clang::CompilerInstance &compiler) {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<LookupWatcher>(preprocessor, layer));
    compiler.getFrontendOpts().DisableFree = true;
    return std::make_unique<clang::PCHGenerator>(
        preprocessor, compiler.getModuleCache(), layerFile(depth), /*isysroot=*/"", buffer,
        compiler.getCodeGenOpts(), compiler.getFrontendOpts().ModuleFileExtensions,
        /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false);
  };
  // Whatever stops Clang here stops it for each file too, and is reported there.
  llvm::consumeError(
      runClang(base, sources, {errors, start, {.libraries = true}, clang::TU_Prefix}));
  if (buffer->IsComplete && errors.cause().empty())
    layer.precompiled = {buffer->Data.data(), buffer->Data.size()};
  const std::string encodedInputs = inputs.encode();
  layer.inputs = encodedInputs;
  layer.libraryError = errors.libraryError();
  return layer.encode();
}

} // namespace cuvet::frontend
