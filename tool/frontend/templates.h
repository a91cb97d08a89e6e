// Lists the user's templates that use CUDA. Only instances are analysed, so one that no file
// instantiates needs attention.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
} // namespace clang

namespace cuvet::frontend {

/// Whether to instantiate the templates that have no instance; see guess_templates.h.
enum class Guesses : std::uint8_t {
  None,
  Alike,  ///< Value parameters of one type get the same value, where that compiles.
  Varied, ///< The first gets that value too, and the others differ from it.
};

struct Template {
  std::string name;
  /// Its instances have this place as their site in the IR.
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t lastLine = 0;
};

/// The definitions of function templates, and of class templates' methods, that call CUDA or launch
/// a kernel, themselves or through the user's functions. Device code is left out: it is judged at a
/// launch.
std::vector<const clang::FunctionDecl *> findTemplates(llvm::ArrayRef<clang::Decl *> userCode);

std::vector<Template> describeTemplates(clang::ASTContext &context,
                                        llvm::ArrayRef<const clang::FunctionDecl *> patterns);

} // namespace cuvet::frontend
