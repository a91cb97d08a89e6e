// A visitor of all the code that the user wrote, template instances included, and of no library.
#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

namespace cuvet::frontend {

class UserCodeVisitor : public clang::DynamicRecursiveASTVisitor {
public:
  explicit UserCodeVisitor(clang::ASTContext &context) : context(context) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  /// Stops when a Visit function returns false.
  void run() {
    for (clang::Decl *decl : context.getTranslationUnitDecl()->noload_decls())
      if (decl->getLocation().isValid() &&
          !context.getSourceManager().isInSystemHeader(decl->getLocation()) && !TraverseDecl(decl))
        return;
  }

protected:
  clang::ASTContext &context;
};

} // namespace cuvet::frontend
