#include "tool/frontend/shortcuts.h"

#include "tool/frontend/lower.h"
#include "tool/frontend/no_warnings.h"
#include "tool/frontend/spaces.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace cuvet::frontend {
namespace {
using namespace clang;

bool isUnlowered(const SourceManager &sources, SourceLocation location) {
  return sources.isInSystemHeader(location) &&
         !isLoweredHeader(sources.getFilename(sources.getExpansionLoc(location)));
}

/// The user's templates must be parsed where they stand, since names mean other things later on.
class TemplateDelayer : public PPCallbacks {
public:
  explicit TemplateDelayer(CompilerInstance &compiler) : compiler(compiler) {}

  void FileChanged(SourceLocation location, FileChangeReason /*reason*/,
                   SrcMgr::CharacteristicKind /*kind*/, FileID /*previous*/) override {
    compiler.getLangOpts().DelayedTemplateParsing =
        isUnlowered(compiler.getSourceManager(), location);
  }

private:
  CompilerInstance &compiler;
};

/// Whether an instance's template arguments lead to anything that the user declared. Whatever it
/// does not understand is taken to.
class Involvement {
public:
  explicit Involvement(const SourceManager &sources) : sources(sources) {}

  bool of(const Decl *decl) {
    if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(decl))
      return false;
    if (const auto [entry, isNew] = known.try_emplace(decl, true); !isNew)
      return entry->second;
    const bool involved =
        (decl->getLocation().isValid() && !sources.isInSystemHeader(decl->getLocation())) ||
        of(argumentsOf(decl)) || of(cast<Decl>(decl->getDeclContext()));
    return known[decl] = involved;
  }

private:
  static llvm::ArrayRef<TemplateArgument> argumentsOf(const Decl *decl) {
    if (const auto *record = dyn_cast<ClassTemplateSpecializationDecl>(decl))
      return record->getTemplateArgs().asArray();
    if (const auto *function = dyn_cast<FunctionDecl>(decl);
        function && function->getTemplateSpecializationArgs())
      return function->getTemplateSpecializationArgs()->asArray();
    return {};
  }

  bool of(QualType type) {
    const Type *bare = type.getCanonicalType()->getBaseElementTypeUnsafe();
    if (const TagDecl *tag = bare->getAsTagDecl())
      return of(tag);
    if (bare->isPointerType() || bare->isReferenceType())
      return of(bare->getPointeeType());
    return !bare->isBuiltinType();
  }

  bool of(llvm::ArrayRef<TemplateArgument> arguments) {
    return llvm::any_of(arguments, [&](const TemplateArgument &argument) {
      switch (argument.getKind()) {
      case TemplateArgument::Type:
        return of(argument.getAsType());
      case TemplateArgument::Integral:
        return of(argument.getIntegralType());
      case TemplateArgument::Pack:
        return of(argument.pack_elements());
      case TemplateArgument::Template: {
        const TemplateDecl *pattern = argument.getAsTemplate().getAsTemplateDecl();
        return !pattern || of(pattern);
      }
      default:
        return true;
      }
    });
  }

  const SourceManager &sources;
  llvm::DenseMap<const Decl *, bool> known;
};

class Skipper : public ASTConsumer {
public:
  Skipper(CompilerInstance &compiler, Skips skips)
      : compiler(compiler), skips(skips), involvement(compiler.getSourceManager()) {}

  bool shouldSkipFunctionBody(Decl *decl) override {
    const SourceManager &sources = compiler.getSourceManager();
    if (sources.isInSystemHeader(decl->getLocation()))
      return skips.libraries && !decl->isTemplated() && isUnlowered(sources, decl->getLocation());
    const FunctionDecl *function = decl->getAsFunction();
    return skips.deviceCode && *skips.deviceCode && function && isDeviceOnly(function);
  }

  /// Sema has just queued `function`. Those that it needs for a type or a constant are not queued.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *function) override {
    auto &queue = compiler.getSema().PendingInstantiations;
    if (skips.libraries && !queue.empty() && queue.back().first == function &&
        isUnlowered(compiler.getSourceManager(), function->getLocation()) &&
        !involvement.of(function))
      queue.pop_back();
  }

private:
  CompilerInstance &compiler;
  Skips skips;
  Involvement involvement;
};

} // namespace

std::unique_ptr<ASTConsumer> makeSkipper(CompilerInstance &compiler, Skips skips) {
  skipWarnings(skips.libraries);
  compiler.getFrontendOpts().SkipFunctionBodies = true;
  // Clang loads all the delayed templates of a precompiled header as soon as it needs one.
  if (skips.libraries && compiler.getPreprocessor().TUKind != TU_Prefix)
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<TemplateDelayer>(compiler));
  return std::make_unique<Skipper>(compiler, skips);
}

} // namespace cuvet::frontend
