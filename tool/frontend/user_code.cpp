#include "tool/frontend/user_code.h"

#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"

namespace cuvet::frontend {
namespace {
using namespace clang;

bool mayHoldCode(const Decl *decl) {
  if (const auto *function = dyn_cast<FunctionDecl>(decl))
    return function->doesThisDeclarationHaveABody();
  return !isa<TypedefNameDecl, EnumDecl, StaticAssertDecl, UsingDecl, UsingShadowDecl>(decl);
}

void collect(const DeclContext *scope, std::vector<Decl *> &code) {
  for (Decl *decl : scope->noload_decls()) {
    if (decl->isFromASTFile() || !isInUserFile(decl))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(decl))
      collect(cast<DeclContext>(decl), code);
    else if (decl->isInvalidDecl() || mayHoldCode(decl))
      code.push_back(decl);
  }
}

} // namespace

std::vector<Decl *> findUserCode(const ASTContext &context) {
  std::vector<Decl *> code;
  collect(context.getTranslationUnitDecl(), code);
  return code;
}

bool isInUserFile(const Decl *decl) {
  return decl->getLocation().isValid() &&
         !decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation());
}

} // namespace cuvet::frontend
