#include "tool/frontend/lower_templates.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuvet::frontend {
namespace {

class Instantiator {
public:
  explicit Instantiator(Sema &sema)
      : sema(sema), context(sema.getASTContext()), sources(sema.getSourceManager()) {}

  void visit(Decl *declaration) {
    if (declaration->isInvalidDecl())
      return;
    if (auto *classes = dyn_cast<ClassTemplateDecl>(declaration))
      visitClass(classes);
    else if (auto *functions = dyn_cast<FunctionTemplateDecl>(declaration))
      visitFunction(functions);
  }

private:
  /// The arguments to try a template with, or none if it needs no trial or takes more than types.
  template <class Template> llvm::SmallVector<TemplateArgument> trialFor(const Template *pattern) {
    const TemplateParameterList &parameters = *pattern->getTemplateParameters();
    const auto isPlainType = [](const NamedDecl *parameter) {
      const auto *type = dyn_cast<TemplateTypeParmDecl>(parameter);
      return type && !type->isParameterPack() && !type->hasDefaultArgument();
    };
    if (!sources.isInMainFile(pattern->getLocation()) || !pattern->specializations().empty() ||
        pattern->hasAssociatedConstraints() || !llvm::all_of(parameters, isPlainType))
      return {};
    return {parameters.size(), TemplateArgument(QualType(context.FloatTy))};
  }

  void visitClass(ClassTemplateDecl *pattern) {
    if (!pattern->isThisDeclarationADefinition())
      return;
    const SourceLocation where = pattern->getLocation();
    TemplateArgumentListInfo written(where, where);
    for (const TemplateArgument &argument : trialFor(pattern))
      written.addArgument(sema.getTrivialTemplateArgumentLoc(argument, {}, where));
    if (written.size() != 0 && classInstance(sema, pattern, written).isNull())
      return;
    for (ClassTemplateSpecializationDecl *instance : llvm::to_vector(pattern->specializations()))
      if (instance->hasDefinition() && !instance->isInvalidDecl())
        for (CXXMethodDecl *method : llvm::to_vector(instance->methods()))
          if (isa<CXXDestructorDecl>(method) || sources.isInMainFile(where))
            defineInstance(sema, method);
  }

  void visitFunction(FunctionTemplateDecl *pattern) {
    const llvm::SmallVector<TemplateArgument> arguments = trialFor(pattern);
    if (!arguments.empty() && pattern->isThisDeclarationADefinition() &&
        !isa<CXXMethodDecl>(pattern->getTemplatedDecl()))
      if (FunctionDecl *instance = sema.InstantiateFunctionDeclaration(
              pattern, TemplateArgumentList::CreateCopy(context, arguments),
              pattern->getLocation()))
        defineInstance(sema, instance);
  }

  Sema &sema;
  ASTContext &context;
  const SourceManager &sources;
};

} // namespace

QualType classInstance(Sema &sema, ClassTemplateDecl *pattern,
                       TemplateArgumentListInfo &arguments) {
  const SourceLocation where = pattern->getLocation();
  const DiagnosticErrorTrap trap(sema.getDiagnostics());
  const QualType type = sema.CheckTemplateIdType(ElaboratedTypeKeyword::None, TemplateName(pattern),
                                                 where, arguments, nullptr, false);
  return type.isNull() || !sema.isCompleteType(where, type) || trap.hasErrorOccurred() ? QualType()
                                                                                       : type;
}

void defineInstance(Sema &sema, FunctionDecl *function) {
  // A kernel is judged at its launches, and this one has none.
  if (function->hasAttr<CUDAGlobalAttr>() || function->isDefined() || function->isInvalidDecl() ||
      function->isDefaulted() || !function->isImplicitlyInstantiable())
    return;
  const DiagnosticErrorTrap trap(sema.getDiagnostics());
  sema.InstantiateFunctionDefinition(function->getLocation(), function, /*Recursive=*/true);
  if (trap.hasErrorOccurred())
    function->setInvalidDecl();
}

void instantiateUnused(Sema &sema, UserCode userCode) {
  sema.getDiagnostics().setSuppressAllDiagnostics(true);
  for (Decl *declaration : userCode)
    Instantiator(sema).visit(declaration);
}

} // namespace cuvet::frontend
