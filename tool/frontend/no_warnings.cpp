#include "tool/frontend/no_warnings.h"

#include "clang/Basic/SourceLocation.h"

namespace clang {
class Expr;
class Sema;
} // namespace clang

namespace cuvet::frontend {
namespace {
thread_local bool skipping = false;
} // namespace

void skipWarnings(bool skip) { skipping = skip; }

// The linker sends Clang's calls of Sema::CheckCompletedExpr here. The mangled name spells these
// parameters, so the link fails if Clang changes them.
using Check = void(clang::Sema *, clang::Expr *, clang::SourceLocation, bool);
Check clangsCheck asm("__real_" CUVET_EXPRESSION_CHECK);
Check checkExpression asm("__wrap_" CUVET_EXPRESSION_CHECK);

void checkExpression(clang::Sema *sema, clang::Expr *expression, clang::SourceLocation location,
                     bool isConstexpr) {
  if (!skipping)
    clangsCheck(sema, expression, location, isConstexpr);
}

} // namespace cuvet::frontend
