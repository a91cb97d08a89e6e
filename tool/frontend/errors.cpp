#include "tool/frontend/errors.h"

#include "clang/Basic/DiagnosticAST.h"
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
  if (level < clang::DiagnosticsEngine::Error || isHarmless(diagnostic.getID()) ||
      (level == clang::DiagnosticsEngine::Error && isInLibraryBody(diagnostic)))
    return;
  const clang::SourceLocation location = diagnostic.getLocation();
  if (location.isValid())
    places.push_back(location);
  if (!first.empty())
    return;
  llvm::SmallString<256> message;
  diagnostic.FormatDiagnostic(message);
  std::ranges::replace(message, '\n', ' ');
  const std::string place =
      location.isValid() ? placeOf(diagnostic.getSourceManager(), location) : "";
  first = (place.empty() ? file : place) + ": " + message.c_str();
}

} // namespace cuvet::frontend
