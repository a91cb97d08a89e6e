#include "tool/frontend/errors.h"

#include "tool/frontend/user_code.h"

#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/Path.h"

#include <algorithm>

namespace cuvet::frontend {
namespace {
namespace diag = clang::diag;

/// Errors on code that nvcc accepts, after which Clang builds the same AST as without them.
bool isHarmless(unsigned id) {
  switch (id) {
  // PTX is judged as the host's assembly, but the statement and its operands are kept.
  case diag::err_asm_invalid_escape:
  case diag::err_asm_invalid_input_constraint:
  case diag::err_asm_invalid_output_constraint:
  case diag::err_asm_invalid_input_size:
  case diag::err_asm_invalid_output_size:
  case diag::err_asm_unknown_register_name:
  case diag::err_invalid_asm_value_for_constraint:
  // A kernel's definition cannot inherit the __device__ that the prelude forced on its declaration.
  case diag::err_attributes_are_not_compatible:
  // Clang goes on as if the keyword were there.
  case diag::err_missing_dependent_template_keyword:
  // Clang keeps the default argument of a template's member that is defined outside its class.
  case diag::err_param_default_argument_member_template_redecl:
  // A misplaced [[attribute]] or a bad `#pragma unroll` is dropped, and nothing else.
  case diag::err_attribute_not_type_attr:
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_requires_positive_value:
  case diag::err_pragma_loop_compatibility:
    return true;
  default:
    return false;
  }
}

std::string placeOf(const clang::SourceManager &sources, clang::SourceLocation location) {
  const clang::PresumedLoc place =
      sources.getPresumedLoc(sources.getFileLoc(location), /*UseLineDirectives=*/false);
  if (place.isInvalid())
    return "";
  llvm::SmallString<256> name(place.getFilename());
  llvm::sys::path::remove_dots(name, /*remove_dot_dot=*/true);
  // "<built-in>" and "<command line>" would not tell the user which file is meant.
  return name.starts_with("<") ? "" : (name + ":" + llvm::Twine(place.getLine())).str();
}

std::string describe(const clang::Diagnostic &diagnostic, const std::string &file) {
  llvm::SmallString<256> message;
  diagnostic.FormatDiagnostic(message);
  std::ranges::replace(message, '\n', ' ');
  const clang::SourceLocation location = diagnostic.getLocation();
  const std::string place =
      location.isValid() ? placeOf(diagnostic.getSourceManager(), location) : "";
  return (place.empty() ? file : place) + ": " + message.c_str();
}

/// Collects where the user's code has holes.
class HoleFinder : public UserCodeVisitor {
public:
  bool VisitDecl(clang::Decl *decl) override {
    if (decl->isInvalidDecl())
      holes.push_back(decl->getLocation());
    return true;
  }

  bool VisitRecoveryExpr(clang::RecoveryExpr *expression) override {
    holes.push_back(expression->getExprLoc());
    return true;
  }

  std::vector<clang::SourceLocation> holes;
};

} // namespace

/// Toolkit headers call intrinsics that only nvcc knows. What goes wrong inside such a function
/// stays there, unless callers need the body for its type or its value.
bool ErrorLog::isInLibraryBody(const clang::Diagnostic &diagnostic) const {
  const clang::FunctionDecl *function = sema ? sema->getCurFunctionDecl() : nullptr;
  if (!function || function->isConstexpr() || function->getReturnType()->getContainedAutoType())
    return false;
  const clang::SourceManager &sources = sema->getSourceManager();
  return sources.isInSystemHeader(function->getLocation()) &&
         sources.isInSystemHeader(diagnostic.getLocation());
}

void ErrorLog::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                const clang::Diagnostic &diagnostic) {
  if (level < clang::DiagnosticsEngine::Error || isHarmless(diagnostic.getID()))
    return;
  if (level == clang::DiagnosticsEngine::Error && isInLibraryBody(diagnostic)) {
    if (firstInLibrary.empty())
      firstInLibrary = describe(diagnostic, file);
    return;
  }
  if (diagnostic.getLocation().isValid())
    places.push_back(diagnostic.getLocation());
  if (!first.empty())
    return;
  first = describe(diagnostic, file);
  lacks = llvm::is_contained({diag::err_pp_file_not_found, diag::err_pp_hash_error},
                             diagnostic.getID());
}

void ErrorLog::audit(UserCode userCode) {
  if (firstInLibrary.empty())
    return;
  HoleFinder finder;
  finder.run(userCode);
  llvm::append_range(places, finder.holes);
  if (first.empty() && !finder.holes.empty())
    first = firstInLibrary;
}

} // namespace cuvet::frontend
