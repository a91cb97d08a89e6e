#include "tool/frontend/lower_body.h"

#include <cmath>

using namespace clang;

namespace cuvet::frontend {
namespace {

using ir::Op;

/// The expression as the user thinks of it: without the casts that make it fit a parameter.
const Expr *uncast(const Expr *expression) {
  while (true) {
    expression = expression->IgnoreParens();
    if (const auto *made = dyn_cast<MaterializeTemporaryExpr>(expression)) {
      expression = made->getSubExpr();
      continue;
    }
    const auto *cast = dyn_cast<CastExpr>(expression);
    if (!cast || cast->getCastKind() == CK_UserDefinedConversion ||
        (isa<ExplicitCastExpr>(cast) && cast->getCastKind() == CK_FloatingToIntegral))
      return expression;
    expression = cast->getSubExpr();
  }
}

/// The object of a method that a broken call names, or else the expression itself.
const Expr *objectOf(const Expr *callee) {
  const Expr *bare = callee->IgnoreParens();
  if (const auto *member = dyn_cast<MemberExpr>(bare);
      member && isa<CXXMethodDecl>(member->getMemberDecl()))
    return member->getBase();
  const auto *overloaded = dyn_cast<UnresolvedMemberExpr>(bare);
  return overloaded && !overloaded->isImplicitAccess() ? overloaded->getBase() : callee;
}

bool isCallable(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return type->isFunctionType() || type->isFunctionPointerType() ||
         type->isMemberFunctionPointerType() || (record && record->isLambda());
}

/// Whether the callee is the function that the call names, and not an override of it.
const FunctionDecl *calleeOf(const CallExpr *call, const Expr *object) {
  const FunctionDecl *callee = call->getDirectCallee();
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (!method || !method->isVirtual() || !object)
    return callee;
  const auto *member = dyn_cast<MemberExpr>(call->getCallee()->IgnoreParens());
  return member && member->hasQualifier() ? callee : method->getDevirtualizedMethod(object, false);
}

/// The class of `given`, if the method appends a copy of it to a container.
const CXXRecordDecl *appendedElement(const CXXMethodDecl *method, const Expr *given) {
  const auto *container = dyn_cast<ClassTemplateSpecializationDecl>(method->getParent());
  if (!container || !method->getIdentifier() ||
      !llvm::is_contained({"push_back", "emplace_back"}, method->getName()))
    return nullptr;
  const TemplateArgument &element = container->getTemplateArgs()[0];
  return element.getKind() == TemplateArgument::Type &&
                 method->getASTContext().hasSameUnqualifiedType(element.getAsType(),
                                                                given->getType())
             ? given->getType()->getAsCXXRecordDecl()
             : nullptr;
}

/// `typeid(T) == typeid(float)`, by which templates choose their branches.
std::optional<bool> compareTypes(const CallExpr *call, ASTContext &context) {
  const auto *comparison = dyn_cast<CXXOperatorCallExpr>(call);
  if (!comparison ||
      (comparison->getOperator() != OO_EqualEqual && comparison->getOperator() != OO_ExclaimEqual))
    return std::nullopt;
  llvm::SmallVector<QualType, 2> types;
  for (const Expr *operand : call->arguments())
    if (const auto *query = dyn_cast<CXXTypeidExpr>(operand->IgnoreParenImpCasts());
        query && !query->isPotentiallyEvaluated())
      types.push_back(query->isTypeOperand() ? query->getTypeOperand(context)
                                             : query->getExprOperand()->getType());
  if (types.size() != 2)
    return std::nullopt;
  return context.hasSameUnqualifiedType(types[0], types[1]) ==
         (comparison->getOperator() == OO_EqualEqual);
}

} // namespace

ir::Argument BodyLowering::argument(const Expr *expression) {
  const Expr *written = uncast(expression);
  const QualType given = expression->getType();
  ir::Argument entry{.value = value(expression), .site = tables.site(written)};
  if (given.isNull() || written->getType().isNull())
    return entry;

  const bool byReference = expression->isGLValue();
  const auto *address = dyn_cast<UnaryOperator>(written);
  if (byReference) {
    entry.type = tables.type(context.getPointerType(written->getType()));
    entry.flags |= ir::Argument::AddressOf;
  } else {
    QualType type = written->getType();
    // A cast to another element type, unlike one to bytes, says what is there.
    const auto *retyped = dyn_cast<ExplicitCastExpr>(expression->IgnoreParenImpCasts());
    if (retyped && type->isPointerType() && !address && retyped->getType()->isPointerType() &&
        !retyped->getType()->getPointeeType()->isPointerType() &&
        !type->getPointeeType()->isPointerType() &&
        tables.sizeOf(retyped->getType()->getPointeeType()) > 1)
      type = retyped->getType();
    entry.type = tables.type(type->isArrayType() ? context.getArrayDecayedType(type) : type);
    if (address && address->getOpcode() == UO_AddrOf)
      entry.flags |=
          isa<ArraySubscriptExpr, CXXOperatorCallExpr>(address->getSubExpr()->IgnoreParens())
              ? ir::Argument::AddressOfElement
              : ir::Argument::AddressOf;
    if (given->isRecordType())
      entry.flags |= ir::Argument::Record;
  }
  const QualType target = byReference || !given->isPointerType() ? given : given->getPointeeType();
  if ((byReference || given->isPointerType()) && target.isConstQualified())
    entry.flags |= ir::Argument::ReadOnly;
  if (isCallable(given))
    entry.flags |= ir::Argument::Callable;
  return entry;
}

ir::Value BodyLowering::emitCall(ir::Id callee, llvm::ArrayRef<ir::Argument> arguments, ir::Id site,
                                 ir::Instruction call) {
  call.a = tables.module.arguments.size();
  call.b = arguments.size();
  call.id = callee;
  call.site = site;
  llvm::append_range(tables.module.arguments, arguments);
  return emit(call);
}

/// A field at no offset leaves the target as it is, and its site has the name.
ir::Value BodyLowering::namedTarget(ir::Value target, DeclarationName name, SourceLocation where) {
  const llvm::StringRef text = name.isIdentifier() ? name.getAsIdentifierInfo()->getName()
                               : name.getNameKind() == DeclarationName::CXXDestructorName ? "~"
                                                                                          : "";
  return emit({.a = target, .site = tables.site(where, text), .op = Op::Field});
}

void BodyLowering::destroyUnknown(ir::Value object, QualType type, ir::Id site) {
  const DeclarationName name =
      context.DeclarationNames.getCXXDestructorName(context.getCanonicalType(type));
  emitCall(0, {{.value = object}}, site,
           {.c = namedTarget(kUnknown, name, function->getLocation()), .op = Op::Call});
}

/// For a statement that may do anything to its operands.
ir::Value BodyLowering::callUnknown(const Stmt *statement, ir::Id callee) {
  llvm::SmallVector<ir::Argument> arguments;
  for (const Stmt *child : statement->children())
    if (const auto *operand = dyn_cast_or_null<Expr>(child)) {
      if (const auto *method = dyn_cast<UnresolvedMemberExpr>(operand);
          method && method->isImplicitAccess())
        arguments.push_back({.value = thisPointer()});
      arguments.push_back(argument(objectOf(operand)));
      // An assignment, unlike a call, starts with what it changes.
      if (isa<RecoveryExpr, CallExpr>(statement) && arguments.size() > 1 && operand->isGLValue())
        arguments.back().flags |= ir::Argument::Doubtful;
    }
  ir::Instruction call{.op = Op::Call};
  if (const auto *name = isa<RecoveryExpr, CallExpr>(statement) && !statement->children().empty()
                             ? dyn_cast_or_null<UnresolvedLookupExpr>(*statement->child_begin())
                             : nullptr)
    call.c = namedTarget(kUnknown, name->getName(), name->getNameLoc());
  emitCall(callee, arguments, tables.site(statement->getSourceRange()), call);
  return kUnknown;
}

/// The ceiling of a whole number or of a quotient of two, which is how many grids are sized.
ir::Value BodyLowering::roundedUp(const Expr *number) {
  const auto bare = [](const Expr *expression) {
    for (const CastExpr *cast;
         (cast = dyn_cast<CastExpr>(expression = expression->IgnoreParens())) &&
         cast->getType()->isFloatingType() && cast->getCastKind() != CK_LValueToRValue;)
      expression = cast->getSubExpr();
    return expression;
  };
  const auto whole = [&](const Expr *expression) {
    expression = bare(expression);
    if (const auto *literal = dyn_cast<FloatingLiteral>(expression);
        literal && literal->getValue().isInteger())
      return constant(std::llround(literal->getValueAsApproximateDouble()));
    return expression->getType()->isIntegerType() && expression->isPRValue() ? value(expression)
                                                                             : kUnknown;
  };
  const auto *quotient = dyn_cast<BinaryOperator>(bare(number));
  if (!quotient || quotient->getOpcode() != BO_Div || quotient->getType()->isIntegerType())
    return whole(number);
  const ir::Value dividend = whole(quotient->getLHS());
  const ir::Value divisor = whole(quotient->getRHS());
  if (dividend == kUnknown || divisor == kUnknown)
    return kUnknown;
  return emit(Op::Divide, emit(Op::Add, dividend, emit(Op::Subtract, divisor, constant(1))),
              divisor);
}

ir::Value BodyLowering::evaluateCall(const CallExpr *call) {
  if (elided.contains(call) && !places.contains(call))
    return kUnknown;
  if (const std::optional<bool> outcome = compareTypes(call, context))
    return constant(*outcome);
  const FunctionDecl *named = call->getDirectCallee();
  if (named && named->getIdentifier() && tables.isLibrary(named)) {
    if (named->getName().starts_with("__fetch_builtin_"))
      return kUnknown;
    if (named->getName() == "__builtin_expect")
      return value(call->getArg(0));
    if (const ir::Value whole =
            call->getNumArgs() == 1 && llvm::is_contained({"ceil", "ceilf"}, named->getName())
                ? roundedUp(call->getArg(0))
                : kUnknown)
      return whole;
    if (named->isConstexpr())
      if (const std::optional<int64_t> number = call->isPRValue() ? constantOf(call) : std::nullopt)
        return constant(*number);
    // Clang has these built in, and gives them no body.
    if (named->isInStdNamespace() && named->getBuiltinID() != 0 && call->getNumArgs() == 1)
      return value(call->getArg(0));
  }

  llvm::SmallVector<ir::Argument> arguments;
  ir::Instruction instruction{.number = call->isPRValue() ? tables.type(call->getType()) : 0,
                              .op = Op::Call};
  if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(call)) {
    instruction.op = Op::Launch;
    if (launch->getConfig())
      for (const Expr *setting : launch->getConfig()->arguments())
        arguments.push_back(argument(setting));
    arguments.resize(ir::kLaunchSettings);
  }
  const size_t first = arguments.size();

  const auto *method = dyn_cast_or_null<CXXMethodDecl>(named);
  const Expr *object = nullptr;
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(call))
    object = member->getImplicitObjectArgument();
  else if (method && isa<CXXOperatorCallExpr>(call))
    object = call->getArg(0);
  if (object && (!method || method->isImplicitObjectMemberFunction()))
    arguments.push_back(argument(object));
  for (const Expr *given :
       llvm::drop_begin(call->arguments(), object && isa<CXXOperatorCallExpr>(call)))
    arguments.push_back(argument(given));

  const ir::Id site = tables.site(call);
  if (method && method->isTrivial() && arguments.size() == 2) {
    copyRecord(arguments[0].value, arguments[1].value, method->getParent(), site);
    noteClone(arguments[0].value, arguments[1].value, method, call);
    return arguments[0].value;
  }
  if (method && tables.isLibrary(method) && call->getNumArgs() == 1 && arguments.size() == 2)
    if (const CXXRecordDecl *element = appendedElement(method, call->getArg(0));
        element && element->hasDefinition() && !element->hasUserDeclaredCopyConstructor() &&
        !element->hasUserDeclaredMoveConstructor())
      noteClone(arguments[1].value, arguments[1].value, element, call->getArg(0));
  if (isa_and_nonnull<CXXDestructorDecl>(method) && method->isTrivial())
    return kUnknown;

  const bool returnsRecord = call->isPRValue() && call->getType()->isRecordType();
  if (returnsRecord) {
    // It comes after the declared parameters, and before a variadic function's others.
    const size_t declared =
        named ? named->getNumParams() + (method && method->isImplicitObjectMemberFunction())
              : arguments.size();
    arguments.insert(arguments.begin() + std::min(first + declared, arguments.size()),
                     {.value = slot(call),
                      .type = tables.type(context.getPointerType(call->getType())),
                      .flags = ir::Argument::AddressOf});
  }

  const FunctionDecl *callee = calleeOf(call, object);
  if (!named && call->getCallee()->isPRValue() && !object)
    instruction.c = value(call->getCallee());
  else if (!callee && named) {
    const ir::Id where = tables.site(call->getCallee());
    const ir::Value table = load(arguments[first].value, context.VoidPtrTy, where);
    instruction.c = namedTarget(load(table, context.VoidPtrTy, where), named->getDeclName(),
                                call->getExprLoc());
  }
  const ir::Value outcome =
      emitCall(callee ? tables.function(callee) : 0, arguments, site, instruction);
  if (method && arguments.size() > 1)
    noteClone(arguments[0].value, arguments[1].value, method, call);
  if (discardedCalls.contains(call) && tables.module.types[instruction.number].isStatus())
    emit(Op::Discard, outcome);
  return returnsRecord ? slot(call) : outcome;
}

} // namespace cuvet::frontend
