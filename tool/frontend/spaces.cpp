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

/// Whether it has the attribute itself, or the user wrote the keyword that stands for it.
template <class Attribute> bool isDeclared(const clang::VarDecl *variable, llvm::StringRef name) {
  const auto *attribute = variable->getAttr<Attribute>();
  return (attribute && !attribute->isImplicit()) ||
         (isAnnotated(variable, name) && isInUserFile(variable));
}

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

uint32_t sideOf(const clang::FunctionDecl *function) {
  using enum ir::Function::Flag;
  if (function->hasAttr<clang::CUDAGlobalAttr>())
    return Kernel | Device;
  bool host = isAnnotated(function, "cuvet.host");
  bool device = isAnnotated(function, "cuvet.device");
  // Clang, too, lets both sides call these.
  const bool implied = !host && !device &&
                       (function->isConstexpr() || function->isDefaulted() ||
                        function->isImplicit() || clang::isLambdaCallOperator(function));
  if (implied || !isInUserFile(function)) {
    host = function->hasAttr<clang::CUDAHostAttr>();
    device = function->hasAttr<clang::CUDADeviceAttr>();
  }
  return !device ? Host : host ? Host | Device : Device;
}

ir::Storage storageOf(const clang::VarDecl *variable) {
  if (isDeclared<clang::CUDASharedAttr>(variable, "cuvet.shared"))
    return variable->hasExternalStorage() ? ir::Storage::DynamicShared : ir::Storage::Shared;
  if (variable->hasLocalStorage())
    return ir::Storage::Local;
  if (isAnnotated(variable, "cuvet.managed"))
    return ir::Storage::Managed;
  const bool device = isDeclared<clang::CUDADeviceAttr>(variable, "cuvet.device") ||
                      isDeclared<clang::CUDAConstantAttr>(variable, "cuvet.constant");
  return device ? ir::Storage::Device : ir::Storage::Static;
}

} // namespace cuvet::frontend
