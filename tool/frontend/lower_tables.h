// Fills a module's tables from Clang's declarations, giving each declaration one entry.
#pragma once

#include "tool/ir/module.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <deque>
#include <memory>

namespace clang {
class MangleContext;
} // namespace clang

namespace cuvet::frontend {

class Tables {
public:
  Tables(clang::ASTContext &context, ir::Module &module);
  ~Tables();

  ir::Text text(llvm::StringRef string);
  ir::Id site(clang::SourceRange range, llvm::StringRef spelling = {});
  /// The site of an expression, with its text.
  ir::Id site(const clang::Expr *expression);
  ir::Id type(clang::QualType type);
  ir::Id variable(const clang::VarDecl *declaration);
  ir::Id unnamedVariable(clang::QualType type, ir::Storage storage, ir::Id site,
                         llvm::StringRef name = {});
  ir::Id field(const clang::FieldDecl *declaration);
  /// Also queues the function's body, where it has one that the analysis needs.
  ir::Id function(const clang::FunctionDecl *declaration);
  ir::Id madeUpFunction(llvm::StringRef name, uint32_t flags, ir::Id site = 0);

  /// These give zero or nothing for a type that errors left incomplete.
  int64_t sizeOf(clang::QualType type) const;
  std::optional<int64_t> offsetOf(const clang::FieldDecl *field) const;
  std::optional<int64_t> offsetOf(const clang::CXXRecordDecl *base,
                                  const clang::CXXRecordDecl *derived) const;

  bool isLibrary(const clang::Decl *declaration) const;

  clang::ASTContext &context;
  ir::Module &module;
  std::deque<std::pair<ir::Id, const clang::FunctionDecl *>> bodies;

private:
  ir::TypeKind kindOf(clang::QualType type) const;
  std::string keyOf(const clang::NamedDecl *declaration);
  ir::Range declarators(const clang::FunctionDecl *function, const clang::ParmVarDecl *parameter);
  void addParameters(ir::Function &function, const clang::FunctionDecl *declaration);

  std::unique_ptr<clang::MangleContext> mangler;
  llvm::StringMap<ir::Text> strings;
  llvm::DenseMap<clang::FileID, ir::Text> files;
  llvm::DenseMap<clang::SourceRange, ir::Id> expressionSites;
  llvm::DenseMap<clang::QualType, ir::Id> types;
  llvm::DenseMap<const clang::Decl *, ir::Id> entries;
};

/// Leaves out template arguments and inline namespaces, which differ between library versions.
std::string qualifiedName(const clang::NamedDecl *declaration);

/// Whether values of a type live in memory, so that an expression gives their address.
inline bool isAggregate(clang::QualType type) {
  return type->isRecordType() || type->isArrayType();
}

} // namespace cuvet::frontend
