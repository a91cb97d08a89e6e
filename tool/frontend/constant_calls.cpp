#include "tool/frontend/constant_calls.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace cuvet::frontend {
namespace {
using namespace clang;

thread_local ConstantCalls *current = nullptr;

std::optional<llvm::APSInt> evaluate(const Expr *expression, const ASTContext &context,
                                     bool required) {
  llvm::SmallVector<PartialDiagnosticAt> objections;
  Expr::EvalResult result;
  result.Diag = &objections;
  if (!expression->isPRValue() || !expression->getType()->isIntegralOrEnumerationType() ||
      !expression->EvaluateAsInt(result, context, Expr::SE_NoSideEffects, required) ||
      !objections.empty())
    return std::nullopt;
  return result.Val.getInt();
}

using Replaced = llvm::SmallVector<std::pair<Stmt **, Stmt *>>;

/// Puts their values in the place of the calls that are sure to be evaluated.
void replaceCalls(Stmt *&place, const ASTContext &context, Replaced &replaced) {
  if (auto *call = dyn_cast<CallExpr>(place)) {
    if (const std::optional<llvm::APSInt> value = ConstantCalls::valueOf(call, context, true)) {
      replaced.emplace_back(&place, call);
      place = ConstantExpr::Create(context, call, APValue(*value));
    }
    return;
  }
  const auto *binary = dyn_cast<BinaryOperator>(place);
  if (isa<CastExpr, ParenExpr, UnaryOperator>(place) || (binary && !binary->isLogicalOp()))
    for (Stmt *&child : place->children())
      replaceCalls(child, context, replaced);
}

} // namespace

ConstantCalls::ConstantCalls() { current = this; }
ConstantCalls::~ConstantCalls() { current = nullptr; }

std::optional<llvm::APSInt> ConstantCalls::valueOf(const CallExpr *call, const ASTContext &context,
                                                   bool required) {
  const FunctionDecl *callee = call->getDirectCallee();
  if (!current || !callee || !callee->isConstexpr() || call->isInstantiationDependent() ||
      call->getStmtClass() != Stmt::CallExprClass ||
      !isa<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts()))
    return std::nullopt;
  Key key{callee, required, {}};
  for (const Expr *argument : call->arguments()) {
    const std::optional<llvm::APSInt> value = evaluate(argument, context, required);
    if (!value || !value->isRepresentableByInt64() || callee->isVariadic())
      return std::nullopt;
    std::get<2>(key).push_back(value->getExtValue());
  }
  if (const auto found = current->known.find(key); found != current->known.end())
    return found->second;
  std::optional<llvm::APSInt> value = evaluate(call, context, required);
  if (value)
    current->known.emplace(std::move(key), *value);
  return value;
}

// The linker sends Clang's calls of VarDecl::checkForConstantInitialization here.
using Notes = llvm::SmallVectorImpl<PartialDiagnosticAt>;
bool clangsCheck(VarDecl *variable, Notes &notes) asm("__real_" CUVET_CONSTANT_CHECK);
bool checkInitializer(VarDecl *variable, Notes &notes) asm("__wrap_" CUVET_CONSTANT_CHECK);

bool checkInitializer(VarDecl *variable, Notes &notes) {
  Replaced replaced;
  if (variable->isConstexpr() && variable->getInit()) {
    // This moves the initializer.
    variable->ensureEvaluatedStmt();
    replaceCalls(*variable->getInitAddress(), variable->getASTContext(), replaced);
  }
  const bool constant = clangsCheck(variable, notes);
  for (const auto [place, call] : replaced)
    *place = call;
  return constant;
}

} // namespace cuvet::frontend
