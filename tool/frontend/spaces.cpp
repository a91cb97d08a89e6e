#include "tool/frontend/spaces.h"

#include "tool/frontend/user_code.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/ParsedAttrInfo.h"
#include "clang/Sema/Sema.h"

namespace cuvet::frontend {
namespace {

/// __attribute__((cuvet_static)) gives a local the static storage that __shared__ implies. The
/// keyword would clash with `extern`.
struct ImpliedStatic : clang::ParsedAttrInfo {
  ImpliedStatic() {
    static constexpr Spelling kSpellings[] = {{clang::ParsedAttr::AS_GNU, "cuvet_static"}};
    Spellings = kSpellings;
  }

  AttrHandling handleDeclAttribute(clang::Sema & /*sema*/, clang::Decl *decl,
                                   const clang::ParsedAttr & /*attribute*/) const override {
    auto *variable = llvm::dyn_cast<clang::VarDecl>(decl);
    if (variable && variable->isLocalVarDecl() && variable->hasLocalStorage())
      variable->setStorageClass(clang::SC_Static);
    return AttributeApplied;
  }
};

const clang::ParsedAttrInfoRegistry::Add<ImpliedStatic> kRegistration("cuvet_static", "");

bool isAnnotated(const clang::Decl *decl, llvm::StringRef name) {
  return llvm::any_of(decl->specific_attrs<clang::AnnotateAttr>(),
                      [&](const clang::AnnotateAttr *a) { return a->getAnnotation() == name; });
}

class Restorer : public UserCodeVisitor {
public:
  using UserCodeVisitor::UserCodeVisitor;

  bool VisitFunctionDecl(clang::FunctionDecl *function) override {
    const bool isMarked = isAnnotated(function, "cuvet.host") ||
                          isAnnotated(function, "cuvet.device") ||
                          function->hasAttr<clang::CUDAGlobalAttr>();
    // Clang, too, lets both sides call these.
    if (!isMarked && (function->isConstexpr() || function->isDefaulted() ||
                      function->isImplicit() || clang::isLambdaCallOperator(function)))
      return true;
    function->dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr>();
    restore<clang::CUDAHostAttr>(function, "cuvet.host");
    restore<clang::CUDADeviceAttr>(function, "cuvet.device");
    return true;
  }

  bool VisitVarDecl(clang::VarDecl *variable) override {
    restore<clang::CUDADeviceAttr>(variable, "cuvet.device");
    restore<clang::CUDADeviceAttr>(variable, "cuvet.managed");
    restore<clang::CUDAConstantAttr>(variable, "cuvet.constant");
    restore<clang::CUDASharedAttr>(variable, "cuvet.shared");
    return true;
  }

private:
  template <class Attribute> void restore(clang::Decl *decl, llvm::StringRef annotation) {
    if (isAnnotated(decl, annotation) && !decl->hasAttr<Attribute>())
      decl->addAttr(Attribute::Create(context, decl->getLocation()));
  }
};

} // namespace

void declareOneOperatorNew(clang::Sema &sema, clang::LangOptions &language) {
  if (!language.CUDA)
    return;
  language.CUDA = false;
  sema.DeclareGlobalNewDelete();
  language.CUDA = true;
}

bool isDeviceOnly(const clang::FunctionDecl *function) {
  return function->hasAttr<clang::CUDAGlobalAttr>() ||
         (isAnnotated(function, "cuvet.device") && !isAnnotated(function, "cuvet.host"));
}

void restoreSpaces(clang::ASTContext &context) {
  if (context.getLangOpts().CUDA)
    Restorer(context).run();
}

} // namespace cuvet::frontend
