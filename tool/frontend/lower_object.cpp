#include "tool/frontend/lower_body.h"

#include "clang/AST/RecordLayout.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cuvet::frontend {
namespace {

using ir::Op;

/// Longer arrays are not built or destroyed element by element.
constexpr int64_t kMostElements = 32;

/// One initializer of a list, and the part of the object that it is for.
struct Part {
  const Expr *initializer;
  QualType type;
  std::optional<int64_t> offset;
  const FieldDecl *field = nullptr;
};

llvm::SmallVector<Part> partsOf(const Expr *list, const Tables &tables) {
  llvm::SmallVector<const Expr *> initializers;
  const FieldDecl *unionField = nullptr;
  if (const auto *braces = dyn_cast<InitListExpr>(list)) {
    llvm::append_range(initializers, braces->inits());
    unionField = braces->getInitializedFieldInUnion();
  } else if (const auto *parentheses = dyn_cast<CXXParenListInitExpr>(list)) {
    llvm::append_range(initializers, parentheses->getInitExprs());
    unionField = parentheses->getInitializedFieldInUnion();
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(list)) {
    llvm::append_range(initializers, lambda->capture_inits());
  }

  llvm::SmallVector<Part> parts;
  size_t next = 0;
  const auto take = [&](QualType type, std::optional<int64_t> offset, const FieldDecl *field) {
    if (next < initializers.size() && initializers[next++] && !(field && field->isBitField()))
      parts.push_back({initializers[next - 1], type, offset, field});
  };
  if (const ArrayType *array = tables.context.getAsArrayType(list->getType())) {
    const int64_t stride = tables.sizeOf(array->getElementType());
    while (next < std::min<size_t>(initializers.size(), kMostElements))
      take(array->getElementType(), static_cast<int64_t>(next) * stride, nullptr);
  } else if (const RecordDecl *record = list->getType()->getAsRecordDecl()) {
    if (const auto *derived = dyn_cast<CXXRecordDecl>(record); derived && derived->hasDefinition())
      for (const CXXBaseSpecifier &base : derived->bases())
        take(base.getType(), tables.offsetOf(base.getType()->getAsCXXRecordDecl(), derived),
             nullptr);
    for (const FieldDecl *field : record->fields())
      if (!field->isUnnamedBitField() && (!record->isUnion() || field == unionField))
        take(field->getType(), tables.offsetOf(field), field);
  }
  return parts;
}

bool isTransparentList(const Expr *expression) {
  const auto *list = dyn_cast<InitListExpr>(expression);
  return list && list->getNumInits() == 1 && list->getInit(0) &&
         (!isAggregate(list->getType()) || list->isTransparent() || list->isStringLiteralInit());
}

/// Whether `child` is a statement of its own, whose value goes nowhere.
bool standsAlone(const Stmt *parent, const Stmt *child) {
  if (const auto *choice = dyn_cast<IfStmt>(parent))
    return child != choice->getCond();
  if (const auto *loop = dyn_cast<ForStmt>(parent))
    return child != loop->getCond();
  if (const auto *loop = dyn_cast<WhileStmt>(parent))
    return child == loop->getBody();
  if (const auto *loop = dyn_cast<DoStmt>(parent))
    return child == loop->getBody();
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(parent))
    return child == loop->getBody();
  if (const auto *comma = dyn_cast<BinaryOperator>(parent))
    return comma->isCommaOp() && child == comma->getLHS();
  return isa<CompoundStmt, SwitchCase, LabelStmt, AttributedStmt>(parent);
}

const BinaryOperator *asProduct(const Stmt *statement) {
  const auto *binary = dyn_cast<BinaryOperator>(statement);
  return binary && binary->getOpcode() == BO_Mul ? binary : nullptr;
}

/// The last factor that is the `sizeof` of an integer.
const UnaryExprOrTypeTraitExpr *integerSizeIn(const Expr *factors) {
  factors = factors->IgnoreParenCasts();
  if (const BinaryOperator *product = asProduct(factors)) {
    const UnaryExprOrTypeTraitExpr *last = integerSizeIn(product->getRHS());
    return last ? last : integerSizeIn(product->getLHS());
  }
  const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(factors);
  return size && size->getKind() == UETT_SizeOf && size->getTypeOfArgument()->isIntegerType()
             ? size
             : nullptr;
}

/// Where an integer's `sizeof` is written twice in one product, the first counts elements, such as
/// one for each byte of a key. One that a macro hides may have been overlooked.
const Expr *countingSizeIn(const BinaryOperator *product, const ASTContext &context) {
  const SourceManager &sources = context.getSourceManager();
  const auto writtenIn = [&](const Expr *size) {
    return sources.getFileID(sources.getTopMacroCallerLoc(size->getBeginLoc()));
  };
  const UnaryExprOrTypeTraitExpr *second = integerSizeIn(product->getRHS());
  const UnaryExprOrTypeTraitExpr *first = second ? integerSizeIn(product->getLHS()) : nullptr;
  const bool twice =
      first && writtenIn(first) == writtenIn(second) &&
      context.hasSameUnqualifiedType(first->getTypeOfArgument(), second->getTypeOfArgument());
  return twice ? first : nullptr;
}

} // namespace

BodyLowering::Place BodyLowering::placeOf(const VarDecl *variable) {
  if (variable->isNRVOVariable() && function && function->getReturnType()->isRecordType())
    return {.kind = Place::Result};
  return {.kind = Place::Variable, .variable = tables.variable(variable)};
}

BodyLowering::Place BodyLowering::placeOf(const CXXCtorInitializer *initializer) {
  Place target{.kind = Place::This};
  if (initializer->isBaseInitializer())
    return target.at(tables.offsetOf(initializer->getBaseClass()->getAsCXXRecordDecl(),
                                     cast<CXXMethodDecl>(function)->getParent()));
  if (const IndirectFieldDecl *nested = initializer->getIndirectMember()) {
    for (const NamedDecl *step : nested->chain())
      target = target.at(tables.offsetOf(cast<FieldDecl>(step)));
    return target;
  }
  return initializer->getMember() ? target.at(tables.offsetOf(initializer->getMember())) : target;
}

ir::Value BodyLowering::addressOf(const Place &target) {
  switch (target.kind) {
  case Place::Variable:
    return fieldAddress(addressOf(target.variable), target.offset);
  case Place::This:
    return fieldAddress(self, target.offset);
  case Place::Result:
    return fieldAddress(result, target.offset);
  case Place::New:
    return fieldAddress(allocate(target.allocation), target.offset);
  case Place::Unknown:
    break;
  }
  return kUnknown;
}

/// Says where the object that `expression` makes is built. An `owned` one is no temporary.
void BodyLowering::place(const Expr *expression, Place target, bool owned) {
  places[expression] = target;
  const auto *construct = dyn_cast<CXXConstructExpr>(expression);
  if (isa<FullExpr, ParenExpr, CXXBindTemporaryExpr>(expression) || isTransparentList(expression) ||
      (isa<CastExpr>(expression) && cast<CastExpr>(expression)->getSubExpr()->isPRValue())) {
    if (owned && isa<CXXBindTemporaryExpr>(expression))
      elided.insert(expression);
    place(cast<Expr>(*expression->child_begin()), target, owned);
  } else if (const auto *choice = dyn_cast<ConditionalOperator>(expression)) {
    place(choice->getTrueExpr(), target, true);
    place(choice->getFalseExpr(), target, true);
  } else if (const auto *comma = dyn_cast<BinaryOperator>(expression);
             comma && comma->isCommaOp()) {
    place(comma->getRHS(), target, owned);
  } else if (construct && construct->isElidable()) {
    const Expr *source = construct->getArg(0)->IgnoreParenNoopCasts(context);
    if (const auto *made = dyn_cast<MaterializeTemporaryExpr>(source)) {
      elided.insert(construct);
      place(made->getSubExpr(), target, true);
    }
  } else if (isa<InitListExpr, CXXParenListInitExpr, LambdaExpr>(expression)) {
    for (const Part &part : partsOf(expression, tables))
      if (isAggregate(part.type))
        place(part.initializer, target.at(part.offset), true);
  }
}

void BodyLowering::planInitializer(const Expr *initializer, Place target) {
  if (!initializer)
    return;
  if (!initializer->getType().isNull() && isAggregate(initializer->getType()) &&
      (initializer->isPRValue() || isa<StringLiteral>(initializer)))
    place(initializer, target, true);
  plan(initializer);
}

/// Walks from the top down, since Clang's CFG meets an object before it meets what that is for.
void BodyLowering::plan(const Stmt *statement, bool discarded) {
  if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration); variable && !fold(variable)) {
        const bool known = variable->hasLocalStorage() && !variable->isInvalidDecl();
        planInitializer(variable->getInit(), known ? placeOf(variable) : Place{});
      }
    return;
  }
  if (const auto *exit = dyn_cast<ReturnStmt>(statement)) {
    const Expr *returned = exit->getRetValue();
    if (returned && exit->getNRVOCandidate() && exit->getNRVOCandidate()->isNRVOVariable())
      elided.insert(returned->IgnoreImplicit());
    return planInitializer(returned, {.kind = Place::Result});
  }

  const auto *expression = dyn_cast<Expr>(statement);
  if (expression && !expression->getType().isNull() && expression->isPRValue() &&
      isAggregate(expression->getType()) && !places.contains(expression))
    place(expression,
          {.kind = Place::Variable,
           .variable = tables.unnamedVariable(expression->getType(), ir::Storage::Local,
                                              tables.site(expression->getSourceRange()))},
          false);
  if (const auto *allocation = dyn_cast<CXXNewExpr>(statement);
      allocation && allocation->hasInitializer() &&
      isAggregate(allocation->getInitializer()->getType()))
    place(allocation->getInitializer(),
          allocation->isArray() ? Place{} : Place{.kind = Place::New, .allocation = allocation},
          true);
  if (const BinaryOperator *product = asProduct(statement))
    if (const Expr *count = countingSizeIn(product, context))
      countingSizes.insert(count);
  if (const auto *call = dyn_cast<CallExpr>(statement)) {
    if (discarded)
      discardedCalls.insert(call);
    if (call->getDirectCallee())
      elided.insert(call->getCallee());
    if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(call); launch && launch->getConfig()) {
      elided.insert(launch->getConfig());
    }
  }

  const auto *lambda = dyn_cast<LambdaExpr>(statement);
  const auto *block = dyn_cast<StmtExpr>(statement);
  if (block && !block->getSubStmt()->body_empty()) {
    for (const Stmt *child : block->getSubStmt()->body())
      plan(child, discarded || child != block->getSubStmt()->body_back());
    return;
  }
  const auto *choice = dyn_cast<ConditionalOperator>(statement);
  for (const Stmt *child : statement->children())
    if (child && !(lambda && child == lambda->getBody()))
      plan(child, standsAlone(statement, child) ||
                      (discarded && (isa<FullExpr, ParenExpr>(statement) ||
                                     (choice && child != choice->getCond()))));
}

void BodyLowering::initialize(ir::Value address, QualType type, const Expr *initializer) {
  const ir::Value made = value(initializer);
  if (!isAggregate(type))
    store(address, made, type);
  else if (!places.contains(initializer))
    emit({.number = tables.sizeOf(type), .a = address, .b = made, .op = Op::Copy});
}

ir::Value BodyLowering::evaluateList(const Expr *list) {
  if (isTransparentList(list))
    return value(cast<InitListExpr>(list)->getInit(0));
  if (!isAggregate(list->getType()))
    return list->children().empty() ? constant(0) : kUnknown;
  const ir::Value object = slot(list);

  if (const auto *view = dyn_cast<CXXStdInitializerListExpr>(list)) {
    const ConstantArrayType *array = context.getAsConstantArrayType(view->getSubExpr()->getType());
    store(object, value(view->getSubExpr()), context.VoidPtrTy);
    store(fieldAddress(object, sizeof(void *)), array ? constant(array->getSExtSize()) : kUnknown,
          context.getSizeType());
    return object;
  }
  if (const auto *lambda = dyn_cast<LambdaExpr>(list)) {
    if (const FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      for (const FunctionDecl *instance : generic->specializations())
        tables.function(instance);
    else
      tables.function(lambda->getCallOperator());
  }
  for (const Part &part : partsOf(list, tables))
    initialize(fieldAddress(object, part.offset, part.field ? tables.field(part.field) : 0),
               part.type, part.initializer);

  const auto *braces = dyn_cast<InitListExpr>(list);
  if (const ArrayType *array = braces ? context.getAsArrayType(list->getType()) : nullptr) {
    const int64_t built = std::min<int64_t>(braces->getNumInits(), kMostElements);
    const int64_t done = built * tables.sizeOf(array->getElementType());
    const bool zeroes = built == braces->getNumInits() &&
                        isa_and_nonnull<ImplicitValueInitExpr>(braces->getArrayFiller());
    if (const int64_t rest = tables.sizeOf(list->getType()) - done; rest > 0)
      fill(zeroes ? Op::Zero : Op::Copy, fieldAddress(object, done), rest);
  }
  return object;
}

void BodyLowering::copyRecord(ir::Value to, ir::Value from, const CXXRecordDecl *record,
                              ir::Id site) {
  // Another member may lie in a record's padding, or where an empty one is.
  if (!record->isEmpty() && tables.sizeOf(context.getCanonicalTagType(record)) != 0)
    emit({.number = context.getASTRecordLayout(record).getDataSize().getQuantity(),
          .a = to,
          .b = from,
          .id = tables.type(context.getCanonicalTagType(record)),
          .site = site,
          .op = Op::Copy});
}

void BodyLowering::noteClone(ir::Value copy, ir::Value source, const CXXMethodDecl *method,
                             const Expr *where) {
  const auto *constructor = dyn_cast<CXXConstructorDecl>(method);
  const bool copies =
      constructor ? constructor->isCopyOrMoveConstructor()
                  : method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator();
  if (copies && method->isDefaulted() && !function->isDefaulted())
    noteClone(copy, source, method->getParent(), where);
}

void BodyLowering::noteClone(ir::Value copy, ir::Value source, const CXXRecordDecl *record,
                             const Expr *where) {
  const CXXDestructorDecl *destructor = record->getDestructor();
  if (destructor && !destructor->isTrivial() && !tables.isLibrary(destructor))
    emit({.a = copy,
          .b = source,
          .id = tables.function(destructor),
          .site = tables.site(where),
          .op = Op::Clone});
}

ir::Value BodyLowering::evaluateConstruct(const CXXConstructExpr *construct) {
  const ir::Value object = slot(construct);
  if (elided.contains(construct))
    return object;
  const CXXConstructorDecl *constructor = construct->getConstructor();
  const QualType type = construct->getType();
  const int64_t bytes = tables.sizeOf(type);
  if (constructor->isCopyOrMoveConstructor() && constructor->isTrivial()) {
    const Expr *source = construct->getArg(0);
    const ir::Value original = value(source);
    copyRecord(object, original, constructor->getParent(), accessSite(source->IgnoreImpCasts()));
    noteClone(object, original, constructor, construct);
    return object;
  }
  const ir::Id site = tables.site(construct);
  if (construct->getConstructionKind() == CXXConstructionKind::Complete &&
      !constructor->getParent()->isEmpty())
    fill(construct->requiresZeroInitialization() ? Op::Zero : Op::Declare, object, bytes, site);
  if (constructor->isTrivial())
    return object;

  llvm::SmallVector<ir::Argument> arguments{{.value = object, .site = site}};
  for (const Expr *given : construct->arguments())
    arguments.push_back(argument(given));
  const int64_t stride = tables.sizeOf(context.getBaseElementType(type));
  if (stride == 0 || bytes / stride > kMostElements) {
    fill(Op::Copy, object, bytes);
    return object;
  }
  for (int64_t offset = 0; offset < bytes; offset += stride) {
    arguments[0].value = fieldAddress(object, offset);
    emitCall(tables.function(constructor), arguments, site);
  }
  if (arguments.size() > 1)
    noteClone(object, arguments[1].value, constructor, construct);
  return object;
}

/// A constructor that `using` brought in passes its own parameters on.
ir::Value BodyLowering::evaluateInherited(const CXXInheritedCtorInitExpr *construct) {
  const ir::Value object = slot(construct);
  llvm::SmallVector<ir::Argument> arguments{{.value = object}};
  for (unsigned index = 1; index <= function->getNumParams(); ++index)
    arguments.push_back({.value = emit({.number = index, .op = Op::Parameter}),
                         .type = tables.type(function->getParamDecl(index - 1)->getType())});
  emitCall(tables.function(construct->getConstructor()), arguments, tables.site(construct));
  return object;
}

ir::Value BodyLowering::allocate(const CXXNewExpr *expression) {
  if (const auto known = allocations.find(expression); known != allocations.end())
    return known->second;
  const FunctionDecl *allocator = expression->getOperatorNew();
  if (allocator && allocator->isReservedGlobalPlacementOperator())
    return value(expression->getPlacementArg(0));
  const Expr *count = expression->getArraySize().value_or(nullptr);
  llvm::SmallVector<ir::Argument> arguments{
      {.value = scaled(count ? value(count) : constant(1), expression->getAllocatedType())}};
  for (const Expr *given : expression->placement_arguments())
    arguments.push_back(argument(given));
  const ir::Value object =
      emitCall(allocator ? tables.function(allocator) : 0, arguments, tables.site(expression),
               {.number = tables.type(expression->getType()), .op = Op::Call});
  return allocations[expression] = object;
}

void BodyLowering::destroy(ir::Value address, QualType type, ir::Id site) {
  const QualType element = context.getBaseElementType(type);
  const CXXRecordDecl *record = element->getAsCXXRecordDecl();
  const int64_t stride = tables.sizeOf(element);
  if (!record || stride == 0 || record->hasTrivialDestructor())
    return;
  const int64_t bytes = tables.sizeOf(type);
  if (!record->getDestructor() || bytes == 0 || bytes / stride > kMostElements) {
    emitCall(0, {{.value = address}}, site);
    return;
  }
  for (int64_t offset = bytes - stride; offset >= 0; offset -= stride)
    emitCall(tables.function(record->getDestructor()),
             {{.value = fieldAddress(address, offset), .site = site}}, site);
}

/// The variable that says whether a temporary in one arm of `?:`, `&&` or `||` was made.
ir::Id BodyLowering::liveFlag(const CXXBindTemporaryExpr *temporary) {
  return liveFlags.lookup(temporary);
}

} // namespace cuvet::frontend
