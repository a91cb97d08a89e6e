#include "tool/frontend/lower_body.h"

#include "tool/frontend/constant_calls.h"
#include "tool/frontend/spaces.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuvet::frontend {
namespace {

using ir::Op;

/// The operand of an expression that only wraps it.
const Expr *wrappedBy(const Expr *expression) {
  if (const auto *full = dyn_cast<FullExpr>(expression))
    return full->getSubExpr();
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(expression))
    return opaque->getSourceExpr();
  if (const auto *substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(expression))
    return substituted->getReplacement();
  if (const auto *pseudo = dyn_cast<PseudoObjectExpr>(expression))
    return pseudo->getResultExpr();
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expression))
    return rewritten->getSemanticForm();
  if (const auto *block = dyn_cast<StmtExpr>(expression))
    return block->getSubStmt()->body_empty() ? nullptr
                                             : dyn_cast<Expr>(block->getSubStmt()->body_back());
  const Expr *inner = expression->IgnoreParens();
  return inner != expression ? inner : nullptr;
}

bool mentionsSizeOf(const Stmt *statement, int depth = 0) {
  constexpr int kDeepest = 12;
  if (!statement || depth > kDeepest)
    return false;
  if (const auto *reference = dyn_cast<DeclRefExpr>(statement))
    if (const auto *variable = dyn_cast<VarDecl>(reference->getDecl()))
      return mentionsSizeOf(variable->getAnyInitializer(), depth + 1);
  return isa<UnaryExprOrTypeTraitExpr>(statement) ||
         (!isa<CallExpr>(statement) && llvm::any_of(statement->children(), [&](const Stmt *child) {
           return mentionsSizeOf(child, depth + 1);
         }));
}

/// The variable that `a`, `a.b` or `a[1]` is a part of.
const VarDecl *rootVariable(const Expr *lvalue) {
  while (true) {
    lvalue = lvalue->IgnoreParens();
    const auto *member = dyn_cast<MemberExpr>(lvalue);
    if (member && isa<VarDecl>(member->getMemberDecl()))
      return cast<VarDecl>(member->getMemberDecl());
    if (!member || member->isArrow())
      break;
    lvalue = member->getBase()->IgnoreParenNoopCasts(member->getMemberDecl()->getASTContext());
  }
  const auto *reference = dyn_cast<DeclRefExpr>(lvalue);
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

/// `threadIdx.x` and its kin, which Clang declares as properties and nvcc as plain members.
std::optional<int64_t> builtinOf(const Expr *expression, const Tables &tables) {
  const Expr *base = nullptr;
  const NamedDecl *axis = nullptr;
  if (const auto *pseudo = dyn_cast<PseudoObjectExpr>(expression))
    expression = pseudo->getSyntacticForm();
  if (const auto *property = dyn_cast<MSPropertyRefExpr>(expression->IgnoreParens())) {
    base = property->getBaseExpr();
    axis = property->getPropertyDecl();
  } else if (const auto *member = dyn_cast<MemberExpr>(expression->IgnoreParens())) {
    base = member->getBase();
    axis = member->getMemberDecl();
  }
  if (const auto *opaque = dyn_cast_or_null<OpaqueValueExpr>(base))
    base = opaque->getSourceExpr();
  const VarDecl *variable = base ? rootVariable(base) : nullptr;
  if (!variable || !axis->getIdentifier() || !tables.isLibrary(variable))
    return std::nullopt;
  const int first = llvm::StringSwitch<int>(variable->getName())
                        .Case("threadIdx", ir::ThreadIndex)
                        .Case("blockIdx", ir::BlockIndex)
                        .Case("blockDim", ir::BlockSize)
                        .Case("gridDim", ir::GridSize)
                        .Default(-1);
  return first < 0 ? std::nullopt : std::optional<int64_t>(first + axis->getName()[0] - 'x');
}

} // namespace

std::optional<int64_t> BodyLowering::constantOf(const Expr *expression) const {
  if (expression->isValueDependent() || !expression->getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  const auto *call = dyn_cast<CallExpr>(expression);
  std::optional<llvm::APSInt> number =
      call ? ConstantCalls::valueOf(call, context, /*required=*/false) : std::nullopt;
  if (Expr::EvalResult outcome; !number && expression->EvaluateAsInt(outcome, context))
    number = outcome.Val.getInt();
  if (!number)
    return std::nullopt;
  return static_cast<int64_t>(number->extOrTrunc(64).getZExtValue());
}

// Kernels are full of constants that come from tables. On the host, a call may hide a sizeof.
bool BodyLowering::fold(const VarDecl *variable) {
  if (!variable->isConstexpr() || !variable->hasLocalStorage() || hidden ||
      !variable->getType()->isIntegralOrEnumerationType() || !isDeviceOnly(function))
    return false;
  const APValue *known = variable->evaluateValue();
  if (!known || !known->isInt() || mentionsSizeOf(variable->getInit()))
    return false;
  llvm::SmallVector<const Stmt *> parts{variable->getInit()};
  for (size_t next = 0; next < parts.size(); ++next) {
    if (!parts[next] ||
        isa<CXXBindTemporaryExpr, LambdaExpr, StmtExpr, PseudoObjectExpr>(parts[next]))
      return false;
    llvm::append_range(parts, parts[next]->children());
  }
  foldedAway.insert_range(parts);
  folded[variable] = static_cast<int64_t>(known->getInt().extOrTrunc(64).getZExtValue());
  return true;
}

ir::Value BodyLowering::value(const Expr *expression) {
  if (const auto known = values.find(expression); known != values.end())
    return known->second;
  // Clang's CFG has it in a block that cannot be reached.
  if (inCfg.contains(expression))
    return kUnknown;
  const ir::Value outcome = evaluate(expression);
  if (!isa<DeclRefExpr, IntegerLiteral, CXXThisExpr>(expression))
    values[expression] = outcome;
  return outcome;
}

ir::Value BodyLowering::valueAfresh(const Expr *expression, const Place *target) {
  const llvm::SaveAndRestore outerValues(values, decltype(values)());
  const llvm::SaveAndRestore outerOrder(inCfg, decltype(inCfg)());
  const llvm::SaveAndRestore outerPlaces(places, decltype(places)());
  const llvm::SaveAndRestore outerAllocations(allocations, decltype(allocations)());
  if (target)
    place(expression, *target, true);
  plan(expression);
  return value(expression);
}

ir::Id BodyLowering::accessSite(const Expr *lvalue) {
  const VarDecl *variable = rootVariable(lvalue);
  const bool plain = variable && variable->hasLocalStorage() &&
                     !variable->getType()->isReferenceType() && !captures.contains(variable);
  return plain || offloaded ? 0 : tables.site(lvalue->IgnoreParens());
}

ir::Value BodyLowering::temporary(const Expr *expression, ir::Value scalar) {
  const ir::Value address = addressOf(
      tables.unnamedVariable(expression->getType(), ir::Storage::Local, tables.site(expression)));
  store(address, scalar, expression->getType());
  return address;
}

ir::Value BodyLowering::thisPointer() {
  if (!capturedThis)
    return self;
  const ir::Value address = fieldAddress(self, tables.offsetOf(capturedThis));
  return capturedThis->getType()->isPointerType()
             ? load(address, capturedThis->getType(),
                    tables.site(capturedThis->getLocation(), "this"))
             : address;
}

ir::Value BodyLowering::scaled(ir::Value count, QualType element) {
  const int64_t bytes = element->isVoidType() ? 1 : tables.sizeOf(element);
  if (bytes <= 1)
    return bytes == 1 ? count : kUnknown;
  return emit(Op::Multiply, count,
              emit({.number = bytes, .id = tables.type(element), .op = Op::SizeOf}));
}

ir::Value BodyLowering::wrapped(ir::Value number, QualType type, const Expr *where) {
  const int64_t bits = tables.sizeOf(type) * 8;
  if (number == kUnknown || bits == 0 || bits >= 64)
    return number;
  return emit({.number = type->isSignedIntegerOrEnumerationType() ? -bits : bits,
               .a = number,
               .site = where ? tables.site(where) : 0,
               .op = Op::Wrap});
}

ir::Value BodyLowering::evaluate(const Expr *expression) {
  const QualType type = expression->getType();
  if (isa<RecoveryExpr>(expression) || type.isNull() || expression->isTypeDependent())
    return isa<DeclRefExpr, OverloadExpr>(expression) ? kUnknown : callUnknown(expression, 0);
  if (isa<PseudoObjectExpr>(expression))
    if (const std::optional<int64_t> builtin = builtinOf(expression, tables))
      return emit({.number = *builtin, .op = Op::Builtin});
  if (const Expr *inner = wrappedBy(expression))
    return value(inner);

  if (const auto *cast = dyn_cast<CastExpr>(expression))
    return evaluateCast(cast);
  if (const auto *reference = dyn_cast<DeclRefExpr>(expression))
    return evaluateReference(reference->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(expression))
    return evaluateMember(member);
  if (const auto *binary = dyn_cast<BinaryOperator>(expression))
    return evaluateBinary(binary);
  if (const auto *unary = dyn_cast<UnaryOperator>(expression))
    return evaluateUnary(unary);
  if (const auto *call = dyn_cast<CallExpr>(expression))
    return evaluateCall(call);
  if (const auto *construct = dyn_cast<CXXConstructExpr>(expression))
    return evaluateConstruct(construct);
  if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(expression))
    return evaluateInherited(inherited);
  if (isa<InitListExpr, CXXParenListInitExpr, LambdaExpr, CXXStdInitializerListExpr>(expression))
    return evaluateList(expression);
  if (isa<CXXThisExpr>(expression))
    return thisPointer();

  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(expression)) {
    const ir::Value base = value(subscript->getBase());
    const ir::Value bytes = scaled(value(subscript->getIdx()), type);
    // A trailing array of one element stands for any length.
    const QualType array = subscript->getBase()->IgnoreParenImpCasts()->getType();
    const int64_t extent = array->isArrayType() ? tables.sizeOf(array) : 0;
    return emit({.number = extent,
                 .a = base,
                 .b = bytes,
                 .op = extent > tables.sizeOf(type) ? Op::Index : Op::Offset});
  }
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(expression)) {
    if (expression->isPRValue() && isAggregate(type))
      return slot(expression);
    return emit({.a = value(choice->getCond()),
                 .b = value(choice->getTrueExpr()),
                 .c = value(choice->getFalseExpr()),
                 .op = Op::Select});
  }
  if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(expression)) {
    if (const ir::Id flag = liveFlag(bound))
      store(addressOf(flag), constant(1), context.BoolTy);
    const ir::Value object = value(bound->getSubExpr());
    // Clang's CFG has no destructors for the temporaries of a default argument or initializer.
    if (!inCfg.contains(bound) && !elided.contains(bound))
      loseTrackOf(object);
    return object;
  }
  if (isa<MaterializeTemporaryExpr, CompoundLiteralExpr>(expression)) {
    const auto *inner = cast<Expr>(*expression->child_begin());
    // Clang's CFG destroys a temporary that outlives its statement only if a variable refers to it.
    if (const auto *made = dyn_cast<MaterializeTemporaryExpr>(expression);
        made && made->getExtendingDecl() && type.isDestructedType() &&
        !context.hasSameUnqualifiedType(made->getExtendingDecl()->getType().getNonReferenceType(),
                                        type))
      loseTrackOf(value(inner));
    return isAggregate(type) || expression->isPRValue() ? value(inner)
                                                        : temporary(inner, value(inner));
  }
  if (const auto *allocation = dyn_cast<CXXNewExpr>(expression)) {
    const ir::Value object = allocate(allocation);
    if (allocation->hasInitializer() && !allocation->isArray())
      initialize(object, allocation->getAllocatedType(), allocation->getInitializer());
    else if (allocation->hasInitializer())
      emit({.a = object, .op = Op::Copy});
    return object;
  }
  if (const auto *deletion = dyn_cast<CXXDeleteExpr>(expression))
    return emitCall(deletion->getOperatorDelete() ? tables.function(deletion->getOperatorDelete())
                                                  : 0,
                    argument(deletion->getArgument()), tables.site(expression));
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(expression)) {
    const auto *defaulted = dyn_cast<CXXDefaultArgExpr>(expression);
    const Place target = places.lookup(expression);
    const ir::Value outcome = valueAfresh(
        defaulted ? defaulted->getExpr() : cast<CXXDefaultInitExpr>(expression)->getExpr(),
        places.contains(expression) ? &target : nullptr);
    // Nor for the parameter itself.
    if (defaulted && defaulted->isPRValue() && type.isDestructedType())
      loseTrackOf(outcome);
    return outcome;
  }
  if (isa<StringLiteral>(expression) && !places.contains(expression))
    return addressOf(tables.unnamedVariable(type, ir::Storage::Literal, 0));
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, CXXScalarValueInitExpr, ImplicitValueInitExpr>(
          expression)) {
    if (!isAggregate(type))
      return emit({.site = type->isPointerType() ? tables.site(expression->getSourceRange()) : 0,
                   .op = Op::Constant});
    fill(Op::Zero, slot(expression), tables.sizeOf(type));
    return slot(expression);
  }
  if (const auto *trait = dyn_cast<UnaryExprOrTypeTraitExpr>(expression);
      trait && trait->getKind() == UETT_SizeOf) {
    const int64_t bytes = tables.sizeOf(trait->getTypeOfArgument().getNonReferenceType());
    if (bytes != 0 && countingSizes.contains(trait))
      return constant(bytes);
    return bytes == 0 ? kUnknown
                      : emit({.number = bytes,
                              .id = tables.type(trait->getTypeOfArgument().getNonReferenceType()),
                              .op = Op::SizeOf});
  }
  if (places.contains(expression)) {
    const auto *loop = dyn_cast<ArrayInitLoopExpr>(expression);
    emit({.number = tables.sizeOf(type),
          .a = slot(expression),
          .b = loop ? value(loop->getCommonExpr()) : kUnknown,
          .op = Op::Copy});
    return slot(expression);
  }
  if (const auto *literal = dyn_cast<FloatingLiteral>(expression))
    return literal->getValue().isZero() ? constant(0) : kUnknown;
  if (isa<AtomicExpr, VAArgExpr>(expression))
    return callUnknown(expression, tables.madeUpFunction("builtin", ir::Function::Library));
  const std::optional<int64_t> number = constantOf(expression);
  return number ? constant(*number) : kUnknown;
}

void BodyLowering::noteQuery(const ValueDecl *declaration) {
  const llvm::StringRef name = declaration->getIdentifier() ? declaration->getName() : "";
  if (name.ends_with("ageableMemoryAccess") || name.ends_with("PAGEABLE_MEMORY_ACCESS"))
    tables.madeUpFunction(ir::kPageableQuery, ir::Function::Library);
}

/// A signed term of an unsigned sum keeps its sign, since the sum wraps round as a whole.
ir::Value BodyLowering::operandOf(const BinaryOperator *binary, const Expr *operand) {
  const auto *cast = dyn_cast<ImplicitCastExpr>(operand);
  const bool keepsSign = cast && cast->getCastKind() == CK_IntegralCast &&
                         (binary->isAdditiveOp() || binary->getOpcode() == BO_AddAssign ||
                          binary->getOpcode() == BO_SubAssign);
  return value(keepsSign ? cast->getSubExpr() : operand);
}

ir::Value BodyLowering::evaluateReference(const ValueDecl *declaration) {
  if (declaration->isInvalidDecl() ||
      (hidden && declaration->getIdentifier() && isa<VarDecl>(declaration) &&
       hidden->contains(declaration->getName())))
    return kUnknown;
  noteQuery(declaration);
  if (const auto *enumerator = dyn_cast<EnumConstantDecl>(declaration))
    return constant(enumerator->getInitVal().tryExtValue().value_or(0));
  if (const auto *callee = dyn_cast<FunctionDecl>(declaration))
    return emit({.id = tables.function(callee), .op = Op::Function});
  if (const FieldDecl *capture = captures.lookup(declaration)) {
    const ir::Value address = fieldAddress(self, tables.offsetOf(capture));
    return capture->getType()->isReferenceType() ? load(address, capture->getType()) : address;
  }
  if (const auto *binding = dyn_cast<BindingDecl>(declaration))
    return binding->getBinding() ? valueAfresh(binding->getBinding()) : kUnknown;
  if (const ir::Value record = recordParameters.lookup(declaration))
    return record;
  const auto *variable = dyn_cast<VarDecl>(declaration);
  if (!variable || (variable->hasLocalStorage() && variable->getDeclContext() != function) ||
      (!variable->hasLocalStorage() && tables.isLibrary(variable)))
    return kUnknown;
  const ir::Value address = addressOf(placeOf(variable));
  return variable->getType()->isReferenceType() ? load(address, variable->getType()) : address;
}

ir::Value BodyLowering::evaluateMember(const MemberExpr *member) {
  const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
  if (!field)
    return isa<CXXMethodDecl>(member->getMemberDecl()) ? kUnknown
                                                       : evaluateReference(member->getMemberDecl());
  noteQuery(field);
  const ir::Value base = value(member->getBase());
  if (base == kUnknown || field->isBitField() || (hidden && hidden->contains(field->getName())))
    return kUnknown;
  const ir::Value address = fieldAddress(base, tables.offsetOf(field), tables.field(field));
  return field->getType()->isReferenceType() ? load(address, field->getType(), tables.site(member))
                                             : address;
}

ir::Value BodyLowering::evaluateRead(const CastExpr *cast) {
  const Expr *source = cast->getSubExpr();
  const QualType type = cast->getType();
  if (isAggregate(type)) {
    emit({.number = tables.sizeOf(type),
          .a = slot(cast),
          .b = value(source),
          .site = accessSite(source),
          .op = Op::Copy});
    return slot(cast);
  }
  if (const std::optional<int64_t> builtin = builtinOf(source, tables))
    return emit({.number = *builtin, .op = Op::Builtin});
  const VarDecl *variable = rootVariable(source);
  if (const auto known = folded.find(variable); known != folded.end())
    return constant(known->second);
  // A constant from outside the function has no store in it.
  if (variable && (!variable->hasLocalStorage() || variable->getDeclContext() != function))
    if (const std::optional<int64_t> number = constantOf(cast)) {
      const Expr *initializer = variable->getAnyInitializer();
      const bool sized = !isAggregate(variable->getType()) && mentionsSizeOf(initializer) &&
                         !tables.isLibrary(variable);
      return sized ? valueAfresh(initializer) : constant(*number);
    }
  return load(value(source), source->getType(), accessSite(source));
}

ir::Value BodyLowering::evaluateCast(const CastExpr *cast) {
  const Expr *source = cast->getSubExpr();
  const QualType from = source->getType();
  switch (cast->getCastKind()) {
  case CK_LValueToRValue:
    return evaluateRead(cast);
  case CK_NullToPointer:
    return emit({.site = tables.site(cast->getSourceRange()), .op = Op::Constant});
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return truth(value(source));
  case CK_IntegralCast:
  case CK_PointerToIntegral: {
    const int64_t before = tables.sizeOf(from);
    const int64_t after = tables.sizeOf(cast->getType());
    if (after > before || (after == before && from->isEnumeralType()))
      return value(source);
    return wrapped(value(source), cast->getType(), after < before ? source : nullptr);
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    const bool down = cast->getCastKind() == CK_BaseToDerived;
    const QualType lowest = down ? cast->getType() : from;
    const CXXRecordDecl *derived =
        lowest->isPointerType() ? lowest->getPointeeCXXRecordDecl() : lowest->getAsCXXRecordDecl();
    std::optional<int64_t> offset = 0;
    for (const CXXBaseSpecifier *step : cast->path()) {
      const CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
      const std::optional<int64_t> inner = tables.offsetOf(base, derived);
      offset = offset && inner ? std::optional(*offset + (down ? -*inner : *inner)) : std::nullopt;
      derived = base;
    }
    // Where a virtual base lies depends on the whole object.
    return offset ? fieldAddress(value(source), offset) : loseTrackOf(value(source));
  }
  case CK_FunctionToPointerDecay:
    // A direct call names its callee itself.
    return elided.contains(cast) ? kUnknown : value(source);
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_ArrayToPointerDecay:
  case CK_IntegralToPointer:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
  case CK_Dynamic:
  case CK_IntegralToFloating:
  case CK_FloatingCast:
    return value(source);
  case CK_Dependent:
    return callUnknown(cast, 0);
  case CK_ToVoid:
    // An address that nothing uses says that its variable is ignored on purpose.
    value(source->IgnoreParens());
    return kUnknown;
  case CK_FloatingToBoolean:
    return kUnknown;
  default:
    // Floats are unknowns, unless they are only whole numbers passing through.
    const std::optional<int64_t> number = constantOf(cast);
    return number                                         ? constant(*number)
           : cast->getCastKind() == CK_FloatingToIntegral ? value(source)
                                                          : kUnknown;
  }
}

ir::Value BodyLowering::evaluateUnary(const UnaryOperator *unary) {
  const Expr *operand = unary->getSubExpr();
  const QualType type = operand->getType();
  if (unary->isIncrementDecrementOp()) {
    const ir::Value address = value(operand);
    const ir::Id site = accessSite(operand);
    const ir::Value before = load(address, type, site);
    const ir::Value step = constant(unary->isIncrementOp() ? 1 : -1);
    ir::Value after = kUnknown;
    if (type->isPointerType())
      after = emit(Op::Offset, before, scaled(step, type->getPointeeType()));
    else if (type->isIntegerType())
      after = emit(Op::Add, before, step);
    store(address, after, type, site);
    return unary->isGLValue() ? address : unary->isPrefix() ? after : before;
  }
  if (type->isFloatingType() && unary->getOpcode() != UO_AddrOf)
    return kUnknown;
  switch (unary->getOpcode()) {
  case UO_Minus:
    return emit(Op::Subtract, constant(0), value(operand));
  case UO_Not:
    return wrapped(emit(Op::Subtract, constant(-1), value(operand)), type, nullptr);
  case UO_LNot:
    return emit(Op::Not, value(operand));
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
    return value(operand);
  default:
    return kUnknown;
  }
}

ir::Value BodyLowering::arithmetic(const BinaryOperator *binary, ir::Value left, ir::Value right) {
  const auto *compound = dyn_cast<CompoundAssignOperator>(binary);
  const BinaryOperatorKind kind =
      compound ? BinaryOperator::getOpForCompoundAssignment(binary->getOpcode())
               : binary->getOpcode();
  const QualType leftType = binary->getLHS()->getType();
  const QualType rightType = binary->getRHS()->getType();
  const auto exact = [](QualType type) {
    return type->isIntegralOrEnumerationType() || type->isPointerType() || type->isNullPtrType();
  };
  if (!exact(leftType) || !exact(rightType))
    return kUnknown;

  if (binary->isComparisonOp()) {
    if (kind == BO_GT || kind == BO_LE)
      std::swap(left, right);
    const ir::Value test = emit({.number = leftType->isUnsignedIntegerType(),
                                 .a = left,
                                 .b = right,
                                 .op = binary->isEqualityOp() ? Op::Equal : Op::Less});
    return kind == BO_NE || kind == BO_LE || kind == BO_GE ? emit(Op::Not, test) : test;
  }
  if (leftType->isPointerType() && rightType->isPointerType())
    return emit(Op::Divide, emit(Op::Subtract, left, right),
                scaled(constant(1), leftType->getPointeeType()));
  if (rightType->isPointerType())
    return emit(Op::Offset, right, scaled(left, rightType->getPointeeType()));
  if (leftType->isPointerType())
    return emit(Op::Offset, left,
                scaled(kind == BO_Sub ? emit(Op::Subtract, constant(0), right) : right,
                       leftType->getPointeeType()));

  static const llvm::SmallDenseMap<unsigned, Op> kOps{
      {BO_Add, Op::Add},        {BO_Sub, Op::Subtract},  {BO_Mul, Op::Multiply},
      {BO_Div, Op::Divide},     {BO_Rem, Op::Remainder}, {BO_Shl, Op::ShiftLeft},
      {BO_Shr, Op::ShiftRight}, {BO_And, Op::And},       {BO_Or, Op::Or},
      {BO_Xor, Op::Xor}};
  const auto op = kOps.find(kind);
  if (op == kOps.end())
    return kUnknown;
  const ir::Value outcome = emit(op->second, left, right);
  const QualType type = binary->getType();
  if (kind == BO_Mul || kind == BO_Shl)
    return wrapped(outcome, type, binary);
  const bool modular = (kind == BO_Sub || kind == BO_Add) && type->isUnsignedIntegerType();
  return modular ? wrapped(outcome, type, nullptr) : outcome;
}

ir::Value BodyLowering::evaluateBinary(const BinaryOperator *binary) {
  const Expr *left = binary->getLHS();
  if (binary->isCommaOp())
    return value(binary->getRHS());
  const ir::Value first = operandOf(binary, left);
  const ir::Value second = operandOf(binary, binary->getRHS());
  if (binary->isPtrMemOp())
    return loseTrackOf(first);
  if (binary->isLogicalOp()) {
    const bool both = binary->getOpcode() == BO_LAnd;
    return emit({.a = first,
                 .b = both ? truth(second) : constant(1),
                 .c = both ? constant(0) : truth(second),
                 .op = Op::Select});
  }
  if (!binary->isAssignmentOp())
    return arithmetic(binary, first, second);

  const QualType type = left->getType();
  const ir::Id site = accessSite(left);
  if (isAggregate(type)) {
    emit({.number = tables.sizeOf(type), .a = first, .b = second, .site = site, .op = Op::Copy});
    return first;
  }
  const ir::Value stored = binary->isCompoundAssignmentOp()
                               ? arithmetic(binary, load(first, type, site), second)
                               : second;
  store(first, stored, type, site);
  return binary->isGLValue() ? first : stored;
}

} // namespace cuvet::frontend
