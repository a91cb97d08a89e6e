#include "tool/frontend/templates.h"

#include "checks/api.h"
#include "tool/frontend/lower_tables.h"
#include "tool/frontend/spaces.h"
#include "tool/frontend/user_code.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cuvet::frontend {
namespace {

/// As a project's own allocator or deallocator does.
bool takesUntypedMemory(const ParmVarDecl *parameter) {
  QualType type = parameter->getType();
  while (!type->getPointeeType().isNull())
    type = type->getPointeeType();
  return type->isVoidType() && !type.isConstQualified();
}

class CudaUse {
public:
  bool of(const NamedDecl *declaration) {
    const FunctionDecl *function = declaration->getUnderlyingDecl()->getAsFunction();
    if (!function)
      return false;
    if (function->getIdentifier() && findApi(function->getName()))
      return true;
    if (!isInUserFile(function))
      return false;
    if (const FunctionDecl *pattern = function->getTemplateInstantiationPattern())
      function = pattern;
    if (const auto [entry, isNew] = known.try_emplace(function->getCanonicalDecl()); !isNew)
      return entry->second;
    const FunctionDecl *definition = function->getDefinition();
    const bool uses =
        definition ? isIn(definition) : llvm::any_of(function->parameters(), takesUntypedMemory);
    return known[function->getCanonicalDecl()] = uses;
  }

private:
  bool isIn(const FunctionDecl *definition) {
    if (isDeviceOnly(definition) ||
        (definition->isConstexpr() && !isLambdaCallOperator(definition)))
      return false;
    const auto *constructor = dyn_cast<CXXConstructorDecl>(definition);
    return isIn(definition->getBody()) ||
           (constructor && llvm::any_of(constructor->inits(), [&](const CXXCtorInitializer *entry) {
              return isIn(entry->getInit());
            }));
  }

  bool isIn(const Stmt *statement) {
    if (!statement)
      return false;
    const auto uses = [&](const NamedDecl *callee) { return of(callee); };
    const auto *reference = dyn_cast<DeclRefExpr>(statement);
    const auto *member = dyn_cast<MemberExpr>(statement);
    const auto *overloads = dyn_cast<OverloadExpr>(statement);
    const auto *construct = dyn_cast<CXXConstructExpr>(statement);
    return isa<CUDAKernelCallExpr>(statement) || (reference && of(reference->getDecl())) ||
           (member && of(member->getMemberDecl())) ||
           (overloads && llvm::any_of(overloads->decls(), uses)) ||
           (construct && of(construct->getConstructor())) ||
           llvm::any_of(statement->children(), [&](const Stmt *child) { return isIn(child); });
  }

  llvm::DenseMap<const Decl *, bool> known;
};

class TemplateFinder {
public:
  void visit(const Decl *declaration) {
    const auto *record = dyn_cast_if_present<CXXRecordDecl>(declaration);
    if (!declaration || (declaration->isImplicit() && !(record && record->isLambda())))
      return;
    if (const auto *pattern = dyn_cast<TemplateDecl>(declaration))
      visit(pattern->getTemplatedDecl());
    else if (const auto *befriended = dyn_cast<FriendDecl>(declaration))
      visit(befriended->getFriendDecl());
    else if (const auto *function = dyn_cast<FunctionDecl>(declaration))
      visitFunction(function);
    else if (record && !isTemplateInstantiation(record->getTemplateSpecializationKind()))
      for (const Decl *member : record->decls())
        visit(member);
  }

  std::vector<const FunctionDecl *> found;

private:
  void visitFunction(const FunctionDecl *function) {
    if (function->isDependentContext() && function->doesThisDeclarationHaveABody() &&
        cudaUse.of(function))
      found.push_back(function);
  }

  CudaUse cudaUse;
};

} // namespace

std::vector<const FunctionDecl *> findTemplates(llvm::ArrayRef<Decl *> userCode) {
  TemplateFinder finder;
  for (const Decl *declaration : userCode)
    finder.visit(declaration);
  return std::move(finder.found);
}

std::vector<Template> describeTemplates(ASTContext &context,
                                        llvm::ArrayRef<const FunctionDecl *> patterns) {
  ir::Module places;
  Tables tables(context, places);
  std::vector<Template> templates;
  for (const FunctionDecl *pattern : patterns) {
    const ir::Id id = tables.site(pattern->getLocation());
    const ir::Site &site = places.sites[id];
    templates.push_back({qualifiedName(pattern), places.strings[site.file], site.line, site.column,
                         context.getSourceManager().getExpansionLineNumber(pattern->getEndLoc())});
  }
  return templates;
}

} // namespace cuvet::frontend
