#include "tool/frontend/lower_body.h"

#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/Analyses/PostOrderCFGView.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuvet::frontend {
namespace {

using ir::Op;

/// Marks a target that is already a block of the IR, and not yet one of Clang's.
constexpr uint32_t kOwnBlock = 1U << 31;

bool endsInThrow(const CFGBlock &block) {
  return llvm::any_of(block, [](const CFGElement &element) {
    const auto statement = element.getAs<CFGStmt>();
    return statement && isa<CXXThrowExpr>(statement->getStmt());
  });
}

bool mayThrow(const Stmt *statement, Tables &tables) {
  const FunctionDecl *callee = nullptr;
  if (const auto *construct = dyn_cast<CXXConstructExpr>(statement))
    callee = construct->getConstructor();
  else if (const auto *call = dyn_cast<CallExpr>(statement))
    callee = call->getDirectCallee();
  else
    return isa<CXXThrowExpr, CXXNewExpr, CXXDynamicCastExpr, CXXTypeidExpr>(statement);
  if (!callee)
    return true;
  const auto *prototype = callee->getType()->getAs<FunctionProtoType>();
  if (callee->isTrivial() ||
      (prototype && !isUnresolvedExceptionSpec(prototype->getExceptionSpecType()) &&
       prototype->isNothrow()))
    return false;
  const ir::Id returned = tables.type(callee->getReturnType());
  return !tables.isLibrary(callee) ||
         !(callee->isExternC() || tables.module.types[returned].isStatus());
}

/// The locals that can hold a status, and that are named in a block or in any that follows it.
llvm::SmallSetVector<const VarDecl *, 8> integersNamedFrom(const CFGBlock *start) {
  llvm::SmallSetVector<const VarDecl *, 8> named;
  llvm::SmallSetVector<const CFGBlock *, 16> reached;
  reached.insert(start);
  for (size_t index = 0; index < reached.size(); ++index) {
    const CFGBlock *block = reached[index];
    for (const CFGBlock *next : block->succs())
      if (next)
        reached.insert(next);
    for (const CFGElement &element : *block) {
      const auto statement = element.getAs<CFGStmt>();
      const auto *name = statement ? dyn_cast<DeclRefExpr>(statement->getStmt()) : nullptr;
      const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
      if (variable && variable->hasLocalStorage() &&
          variable->getType()->isIntegralOrEnumerationType())
        named.insert(variable);
    }
  }
  return named;
}

} // namespace

ir::Value BodyLowering::emit(ir::Instruction instruction) {
  instructions.push_back(instruction);
  return instructions.size() - 1;
}

ir::Value BodyLowering::fieldAddress(ir::Value base, std::optional<int64_t> offset, ir::Id field) {
  if (!offset)
    return emit(Op::Offset, base, kUnknown);
  if (*offset == 0 && field == 0)
    return base;
  return emit({.number = *offset, .a = base, .id = field, .op = Op::Field});
}

ir::Value BodyLowering::loseTrackOf(ir::Value address) {
  emit(Op::Store, kUnknown, address);
  return kUnknown;
}

ir::Value BodyLowering::load(ir::Value address, QualType type, ir::Id site) {
  const int64_t bytes = tables.sizeOf(type);
  if (address == kUnknown || bytes == 0)
    return kUnknown;
  const ir::Value loaded = emit({.number = bytes,
                                 .a = address,
                                 .id = tables.type(type),
                                 .site = site,
                                 .op = Op::Load,
                                 .isVolatile = type.isVolatileQualified()});
  return type.isVolatileQualified() && !type->isPointerType() ? kUnknown : loaded;
}

void BodyLowering::store(ir::Value address, ir::Value stored, QualType type, ir::Id site) {
  emit({.number = tables.sizeOf(type),
        .a = address,
        .b = stored,
        .id = tables.type(type),
        .site = site,
        .op = Op::Store,
        .isVolatile = !type.isNull() && type.isVolatileQualified()});
}

void BodyLowering::fill(Op op, ir::Value address, int64_t bytes, ir::Id site) {
  emit({.number = bytes, .a = address, .site = site, .op = op});
}

void BodyLowering::lowerFunction(ir::Id id, const FunctionDecl *definition,
                                 const llvm::StringSet<> *hiddenNames) {
  function = definition;
  hidden = hiddenNames;
  const llvm::StringRef text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(function->getBody()->getSourceRange()),
                           context.getSourceManager(), context.getLangOpts());
  offloaded = text.contains("pragma acc") || text.contains("pragma omp target");
  CFG::BuildOptions options;
  options.AddInitializers = options.AddImplicitDtors = options.AddTemporaryDtors = true;
  options.setAllAlwaysAdd();
  const std::unique_ptr<CFG> cfg = CFG::buildCFG(function, function->getBody(), &context, options);
  if (!cfg)
    return;

  for (const CFGBlock *block : *cfg) {
    for (const CFGElement &element : *block)
      if (const auto statement = element.getAs<CFGStmt>())
        inCfg.insert(statement->getStmt());
    if (block->getTerminator().isTemporaryDtorsBranch())
      liveFlags[cast<CXXBindTemporaryExpr>(block->getTerminatorStmt())] =
          tables.unnamedVariable(context.BoolTy, ir::Storage::Local, 0);
  }
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      planInitializer(initializer->getInit(), placeOf(initializer));
  plan(function->getBody());
  for (const CFGBlock *dispatch : cfg->try_blocks())
    planHandlers(*dispatch);

  lowerPrologue(ir::Function(tables.module.functions[id]));
  lowerBlocks(*cfg);
  finish(id);
  if (hidden)
    tables.module.functions[id].flags |= ir::Function::Damaged;
}

/// No edge leads to a handler, so what it and the code after it may read is read at each
/// expression that may throw.
void BodyLowering::planHandlers(const CFGBlock &dispatch) {
  const auto *attempt = dyn_cast_or_null<CXXTryStmt>(dispatch.getTerminatorStmt());
  if (!attempt)
    return;
  auto read = integersNamedFrom(&dispatch);
  read.remove_if([&](const VarDecl *variable) {
    return !context.getSourceManager().isBeforeInTranslationUnit(variable->getLocation(),
                                                                 attempt->getBeginLoc());
  });
  for (llvm::SmallVector<const Stmt *> work{attempt->getTryBlock()}; !work.empty();)
    if (const Stmt *statement = work.pop_back_val()) {
      if (mayThrow(statement, tables))
        llvm::append_range(readIfThrown[statement], read);
      llvm::append_range(work, statement->children());
    }
}

void BodyLowering::lowerStaticDestructor(const VarDecl *global) {
  const ir::Id site = tables.site(global->getLocation(), global->getName());
  destroy(addressOf(tables.variable(global)), global->getType(), site);
  endBlock({.exit = ir::Exit::Return});
  finish(tables.madeUpFunction(global->getName(),
                               ir::Function::Host | ir::Function::StaticDestructor, site));
}

void BodyLowering::lowerPrologue(const ir::Function &entry) {
  unsigned declared = 0;
  for (uint32_t index = 0; index < entry.parameters.size; ++index) {
    const ir::Parameter parameter = tables.module.parameters[entry.parameters.begin + index];
    const ir::Value incoming = emit({.number = index, .op = Op::Parameter});
    if (parameter.flags & ir::Parameter::This) {
      self = incoming;
    } else if (parameter.flags & ir::Parameter::Result) {
      result = incoming;
    } else if (const ParmVarDecl *declaration = function->getParamDecl(declared++);
               parameter.flags & ir::Parameter::ByValueRecord) {
      recordParameters[declaration] = incoming;
    } else {
      store(addressOf(parameter.variable), incoming, declaration->getType());
    }
  }
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  if (method && method->getParent()->isLambda())
    method->getParent()->getCaptureFields(captures, capturedThis);
  if (isa<CXXConstructorDecl>(function) && method->getParent()->isDynamicClass()) {
    const ir::Id table = tables.unnamedVariable({}, ir::Storage::Literal,
                                                tables.site(method->getParent()->getLocation()),
                                                "the table of a class's virtual functions");
    store(self, addressOf(table), context.VoidPtrTy);
  }
  // The flags are numbered in the order of Clang's blocks, which keeps the IR the same on each run.
  llvm::SmallVector<ir::Id> flags(llvm::make_second_range(liveFlags));
  llvm::sort(flags);
  for (const ir::Id flag : flags)
    fill(Op::Zero, addressOf(flag), 1);
}

void BodyLowering::lowerBlocks(const CFG &cfg) {
  firstBlockOf.resize(cfg.getNumBlockIDs());
  for (const CFGBlock *block : PostOrderCFGView(&cfg)) {
    if (block == &cfg.getExit())
      continue;
    firstBlockOf[block->getBlockID()] = blocks.size();
    returnSite = 0;
    for (const CFGElement &element : *block)
      lowerElement(element);
    lowerTerminator(*block);
  }
  // Two blocks end every function: one that aborts, and one that falls off its end.
  const uint32_t abort = blocks.size();
  endBlock({.exit = ir::Exit::Abort});
  firstBlockOf[cfg.getExit().getBlockID()] = blocks.size();
  endBlock({.exit = ir::Exit::Return, .site = tables.site(function->getBody()->getEndLoc())});

  for (ir::Block &block : blocks)
    if (block.exit == ir::Exit::Jump || block.exit == ir::Exit::Branch)
      for (uint32_t *target : {&block.next, &block.otherwise})
        *target = *target == UINT32_MAX ? abort
                  : *target & kOwnBlock ? *target & ~kOwnBlock
                                        : firstBlockOf[*target];
}

void BodyLowering::endBlock(ir::Block block) {
  block.instructions = {blockStart, static_cast<uint32_t>(instructions.size() - blockStart)};
  blockStart = instructions.size();
  blocks.push_back(block);
}

void BodyLowering::finish(ir::Id id) {
  ir::Module &module = tables.module;
  const auto append = [](auto &table, const auto &entries) {
    const ir::Range range{static_cast<uint32_t>(table.size()),
                          static_cast<uint32_t>(entries.size())};
    table.insert(table.end(), entries.begin(), entries.end());
    return range;
  };
  module.functions[id].blocks = append(module.blocks, blocks);
  module.functions[id].instructions = append(module.instructions, instructions);
}

void BodyLowering::lowerTerminator(const CFGBlock &block) {
  const auto target = [](const CFGBlock *next) { return next ? next->getBlockID() : UINT32_MAX; };
  const Stmt *terminator = block.getTerminatorStmt();
  if (block.hasNoReturnElement() || endsInThrow(block) || block.succ_empty() ||
      isa_and_nonnull<IndirectGotoStmt>(terminator))
    return endBlock({.exit = ir::Exit::Abort});
  if (returnSite != 0 && *block.succ_begin() == &block.getParent()->getExit())
    return endBlock({.exit = ir::Exit::Return, .site = returnSite});
  if (const auto *choice = dyn_cast_or_null<SwitchStmt>(terminator))
    return lowerSwitch(block, choice);

  const CFGBlock *first = *block.succ_begin();
  const CFGBlock *second =
      block.succ_size() == 2 ? block.succ_begin()[1].getReachableBlock() : nullptr;
  if (!first || !second)
    return endBlock({.exit = ir::Exit::Jump, .next = target(first ? first : second)});
  ir::Value condition = kUnknown;
  if (block.getTerminator().isTemporaryDtorsBranch())
    condition = load(addressOf(liveFlag(cast<CXXBindTemporaryExpr>(terminator))), context.BoolTy);
  else if (const Expr *tested = block.getLastCondition(); tested && tested->isPRValue())
    condition = value(tested);
  endBlock({.exit = ir::Exit::Branch,
            .condition = condition,
            .next = target(first),
            .otherwise = target(second)});
}

void BodyLowering::lowerSwitch(const CFGBlock &block, const SwitchStmt *statement) {
  const ir::Value tested = value(statement->getCond());
  // The last successor is the default, or what follows the switch.
  for (const CFGBlock *next : llvm::drop_end(block.succs())) {
    const auto *label = next ? dyn_cast_or_null<CaseStmt>(next->getLabel()) : nullptr;
    if (!label)
      continue;
    const std::optional<int64_t> number =
        label->getRHS() ? std::nullopt : constantOf(label->getLHS());
    endBlock({.exit = ir::Exit::Branch,
              .condition = number ? emit(Op::Equal, tested, constant(*number)) : kUnknown,
              .next = next->getBlockID(),
              .otherwise = static_cast<uint32_t>(blocks.size() + 1) | kOwnBlock});
  }
  const CFGBlock *fallback = *block.succ_rbegin();
  endBlock({.exit = ir::Exit::Jump, .next = fallback ? fallback->getBlockID() : UINT32_MAX});
}

void BodyLowering::lowerElement(const CFGElement &element) {
  if (const auto statement = element.getAs<CFGStmt>())
    return lowerStatement(statement->getStmt());
  if (const auto initializer = element.getAs<CFGInitializer>())
    return lowerInitializer(initializer->getInitializer());

  const ir::Id end = tables.site(function->getBody()->getEndLoc());
  if (const auto local = element.getAs<CFGAutomaticObjDtor>()) {
    const VarDecl *variable = local->getVarDecl();
    if (placeOf(variable).kind != Place::Result && !isa<ParmVarDecl>(variable))
      destroy(evaluateReference(variable), variable->getType().getNonReferenceType(),
              tables.site(local->getTriggerStmt()->getEndLoc(), variable->getName()));
  } else if (const auto temporary = element.getAs<CFGTemporaryDtor>()) {
    const CXXBindTemporaryExpr *bound = temporary->getBindTemporaryExpr();
    if (const ir::Id flag = liveFlag(bound))
      fill(Op::Zero, addressOf(flag), 1);
    if (!elided.contains(bound))
      destroy(slot(bound), bound->getType(), tables.site(bound));
  } else if (const auto deleted = element.getAs<CFGDeleteDtor>()) {
    const CXXDeleteExpr *expression = deleted->getDeleteExpr();
    const CXXDestructorDecl *destructor = deleted->getCXXRecordDecl()->getDestructor();
    const ir::Value object = value(expression->getArgument());
    if (expression->isArrayForm() || !destructor || destructor->isVirtual())
      destroyUnknown(object, expression->getDestroyedType(), tables.site(expression));
    else
      destroy(object, expression->getDestroyedType(), tables.site(expression));
  } else if (const auto member = element.getAs<CFGMemberDtor>()) {
    destroy(fieldAddress(self, tables.offsetOf(member->getFieldDecl())),
            member->getFieldDecl()->getType(), end);
  } else if (const auto base = element.getAs<CFGBaseDtor>()) {
    const QualType type = base->getBaseSpecifier()->getType();
    const CXXRecordDecl *derived = cast<CXXMethodDecl>(function)->getParent();
    const std::optional<int64_t> offset = tables.offsetOf(type->getAsCXXRecordDecl(), derived);
    destroy(offset ? fieldAddress(self, offset) : loseTrackOf(self), type, end);
  } else if (const auto cleanup = element.getAs<CFGCleanupFunction>()) {
    const ir::Id site = tables.site(cleanup->getVarDecl()->getLocation());
    emitCall(tables.function(cleanup->getFunctionDecl()),
             {{.value = evaluateReference(cleanup->getVarDecl()), .site = site}}, site);
  }
}

void BodyLowering::lowerStatement(const Stmt *statement) {
  if (foldedAway.contains(statement))
    return;
  if (const auto *expression = dyn_cast<Expr>(statement)) {
    // A leaf is evaluated where it is used, and many never are.
    if (isa<DeclRefExpr, IntegerLiteral, FloatingLiteral, StringLiteral, CXXThisExpr>(expression)) {
      inCfg.erase(expression);
      return;
    }
    for (const VarDecl *variable : readIfThrown.lookup(expression))
      load(evaluateReference(variable), variable->getType());
    const ir::Value outcome = evaluate(expression);
    values[expression] = outcome;
  } else if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        lowerDeclaration(variable);
  } else if (const auto *exit = dyn_cast<ReturnStmt>(statement)) {
    returnSite = tables.site(exit->getBeginLoc());
    const Expr *returned = exit->getRetValue();
    if (returned && result == kUnknown && !returned->getType()->isVoidType())
      emit(Op::Result, value(returned));
  } else if (const auto *assembly = dyn_cast<GCCAsmStmt>(statement)) {
    const std::string text = assembly->getAsmString();
    const bool ends = llvm::is_contained({"exit", "trap"}, llvm::StringRef(text).trim(" \t\n;"));
    callUnknown(statement, tables.madeUpFunction(ends ? "asm exit" : "asm", ir::Function::Library));
  }
}

void BodyLowering::lowerDeclaration(const VarDecl *variable) {
  if (const auto known = folded.find(variable); known != folded.end())
    return store(addressOf(placeOf(variable)), constant(known->second), variable->getType());
  const Expr *initializer = variable->getInit();
  if (variable->isInvalidDecl() || !variable->hasLocalStorage() ||
      (hidden && hidden->contains(variable->getName()))) {
    // A static's initializer runs only once, so what it holds later is not known.
    if (initializer && !initializer->getType().isNull() &&
        !initializer->getType()->isArithmeticType() && variable->isLocalVarDecl())
      store(kUnknown, value(initializer), context.VoidPtrTy);
    return;
  }
  // As for a cast to void.
  if (variable->hasAttr<UnusedAttr>())
    addressOf(placeOf(variable));
  if (initializer)
    return initialize(addressOf(placeOf(variable)), variable->getType(), initializer);
  fill(Op::Declare, addressOf(placeOf(variable)), tables.sizeOf(variable->getType()),
       tables.site(variable->getLocation()));
}

void BodyLowering::lowerInitializer(const CXXCtorInitializer *initializer) {
  const FieldDecl *field = initializer->getAnyMember();
  if (field && !field->isBitField())
    initialize(fieldAddress(addressOf(placeOf(initializer)), 0, tables.field(field)),
               field->getType(), initializer->getInit());
}

} // namespace cuvet::frontend
