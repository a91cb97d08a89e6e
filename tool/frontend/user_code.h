// The code that the user wrote, as opposed to that of libraries.
#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace cuvet::frontend {

/// The user's declarations that may hold code or define a variable, in order, and taken out of
/// their namespaces.
using UserCode = llvm::ArrayRef<clang::Decl *>;

/// Those that were parsed, and not loaded from a layer.
std::vector<clang::Decl *> findUserCode(const clang::ASTContext &context);

bool isInUserFile(const clang::Decl *decl);

/// Visits template instances too.
class UserCodeVisitor : public clang::DynamicRecursiveASTVisitor {
public:
  UserCodeVisitor() {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  /// Stops when a Visit function returns false.
  void run(UserCode code) {
    for (clang::Decl *decl : code)
      if (!TraverseDecl(decl))
        return;
  }
};

} // namespace cuvet::frontend
