// Lowers one function's body. Clang's CFG gives the order of evaluation and the destructor calls.
//
// lower_body.cpp has the control flow and declarations, lower_expression.cpp the operators,
// lower_object.cpp where records and arrays are built, and lower_call.cpp the calls.
#pragma once

#include "tool/frontend/lower_tables.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace cuvet::frontend {

constexpr ir::Value kUnknown = 0;

class BodyLowering {
public:
  explicit BodyLowering(Tables &tables) : tables(tables), context(tables.context) {}

  /// `hiddenNames` may be used by code that the parser dropped; it is null for an intact body.
  void lowerFunction(ir::Id id, const clang::FunctionDecl *definition,
                     const llvm::StringSet<> *hiddenNames);
  void lowerStaticDestructor(const clang::VarDecl *global);

private:
  /// Where a record or array is built: in a variable, `this`, the result or a new object.
  struct Place {
    enum Kind : uint8_t { Variable, This, Result, New, Unknown } kind = Unknown;
    ir::Id variable = 0;
    const clang::CXXNewExpr *allocation = nullptr;
    int64_t offset = 0;

    Place at(std::optional<int64_t> inner) const {
      return inner ? Place{kind, variable, allocation, offset + *inner} : Place{};
    }
  };

  // Control flow and declarations.
  void planHandlers(const clang::CFGBlock &dispatch);
  void lowerPrologue(const ir::Function &function);
  void lowerBlocks(const clang::CFG &cfg);
  void lowerElement(const clang::CFGElement &element);
  void lowerTerminator(const clang::CFGBlock &block);
  void lowerSwitch(const clang::CFGBlock &block, const clang::SwitchStmt *statement);
  void lowerStatement(const clang::Stmt *statement);
  void lowerDeclaration(const clang::VarDecl *variable);
  void lowerInitializer(const clang::CXXCtorInitializer *initializer);
  void endBlock(ir::Block block);
  void finish(ir::Id id);

  ir::Value emit(ir::Instruction instruction);
  ir::Value emit(ir::Op op, ir::Value a, ir::Value b = 0) {
    return emit({.a = a, .b = b, .op = op});
  }
  ir::Value constant(int64_t number) { return emit({.number = number, .op = ir::Op::Constant}); }
  ir::Value addressOf(ir::Id variable) { return emit({.id = variable, .op = ir::Op::Variable}); }
  ir::Value fieldAddress(ir::Value base, std::optional<int64_t> offset, ir::Id field = 0);
  ir::Value load(ir::Value address, clang::QualType type, ir::Id site = 0);
  void store(ir::Value address, ir::Value stored, clang::QualType type, ir::Id site = 0);
  /// For an object whose further life is not followed. Gives an unknown.
  ir::Value loseTrackOf(ir::Value address);
  void fill(ir::Op op, ir::Value address, int64_t bytes, ir::Id site = 0);

  // Expressions. Each gives a scalar, or the address of an lvalue, record or array.
  ir::Value value(const clang::Expr *expression);
  /// For an expression that several places share, such as a default argument.
  ir::Value valueAfresh(const clang::Expr *expression, const Place *place = nullptr);
  ir::Value evaluate(const clang::Expr *expression);
  ir::Value evaluateReference(const clang::ValueDecl *declaration);
  ir::Value evaluateMember(const clang::MemberExpr *member);
  ir::Value evaluateCast(const clang::CastExpr *cast);
  ir::Value evaluateRead(const clang::CastExpr *cast);
  ir::Value evaluateUnary(const clang::UnaryOperator *unary);
  ir::Value evaluateBinary(const clang::BinaryOperator *binary);
  ir::Value arithmetic(const clang::BinaryOperator *binary, ir::Value left, ir::Value right);
  ir::Value operandOf(const clang::BinaryOperator *binary, const clang::Expr *operand);
  void noteQuery(const clang::ValueDecl *declaration);
  ir::Value scaled(ir::Value count, clang::QualType element);
  ir::Value wrapped(ir::Value number, clang::QualType type, const clang::Expr *where);
  ir::Value truth(ir::Value number) { return emit(ir::Op::Not, emit(ir::Op::Not, number)); }
  ir::Value temporary(const clang::Expr *expression, ir::Value scalar);
  ir::Value thisPointer();
  std::optional<int64_t> constantOf(const clang::Expr *expression) const;
  /// Gives a local's value in place of its initializer, if nothing is lost by that.
  bool fold(const clang::VarDecl *variable);
  /// The site of an access, unless it is to a plain local, which no rule is about.
  ir::Id accessSite(const clang::Expr *lvalue);

  // Records and arrays.
  void plan(const clang::Stmt *statement, bool discarded = false);
  void planInitializer(const clang::Expr *initializer, Place place);
  void place(const clang::Expr *expression, Place place, bool owned);
  Place placeOf(const clang::VarDecl *variable);
  Place placeOf(const clang::CXXCtorInitializer *initializer);
  ir::Value addressOf(const Place &place);
  ir::Value slot(const clang::Expr *expression) { return addressOf(places.lookup(expression)); }
  void initialize(ir::Value address, clang::QualType type, const clang::Expr *initializer);
  ir::Value evaluateList(const clang::Expr *list);
  ir::Value evaluateConstruct(const clang::CXXConstructExpr *construct);
  ir::Value evaluateInherited(const clang::CXXInheritedCtorInitExpr *construct);
  ir::Value allocate(const clang::CXXNewExpr *expression);
  void copyRecord(ir::Value to, ir::Value from, const clang::CXXRecordDecl *record, ir::Id site);
  void noteClone(ir::Value copy, ir::Value source, const clang::CXXMethodDecl *method,
                 const clang::Expr *where);
  void noteClone(ir::Value copy, ir::Value source, const clang::CXXRecordDecl *record,
                 const clang::Expr *where);
  void destroy(ir::Value address, clang::QualType type, ir::Id site);
  ir::Id liveFlag(const clang::CXXBindTemporaryExpr *temporary);

  // Calls.
  ir::Value evaluateCall(const clang::CallExpr *call);
  ir::Value roundedUp(const clang::Expr *number);
  ir::Argument argument(const clang::Expr *expression);
  ir::Value emitCall(ir::Id function, llvm::ArrayRef<ir::Argument> arguments, ir::Id site,
                     ir::Instruction call = {.op = ir::Op::Call});
  /// What an indirect call calls, where the source gives its name. Any destructor's is `~`.
  ir::Value namedTarget(ir::Value target, clang::DeclarationName name, clang::SourceLocation where);
  void destroyUnknown(ir::Value object, clang::QualType type, ir::Id site);
  ir::Value callUnknown(const clang::Stmt *statement, ir::Id function);

  Tables &tables;
  clang::ASTContext &context;
  const clang::FunctionDecl *function = nullptr;
  const llvm::StringSet<> *hidden = nullptr;

  std::vector<ir::Instruction> instructions{{}};
  std::vector<ir::Block> blocks;
  std::vector<uint32_t> firstBlockOf; ///< By the id of Clang's block.
  uint32_t blockStart = 0;
  ir::Id returnSite = 0;
  bool offloaded = false; ///< Directives move parts of the body to the device.
  ir::Value self = kUnknown;
  ir::Value result = kUnknown;

  llvm::DenseSet<const clang::Stmt *> inCfg;
  llvm::DenseMap<const clang::Stmt *, ir::Value> values;
  llvm::DenseMap<const clang::CXXNewExpr *, ir::Value> allocations;
  llvm::DenseMap<const clang::ValueDecl *, ir::Value> recordParameters;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> captures;
  clang::FieldDecl *capturedThis = nullptr;
  llvm::DenseMap<const clang::Expr *, Place> places;
  llvm::DenseSet<const clang::Expr *> elided;
  llvm::DenseMap<const clang::VarDecl *, int64_t> folded;
  llvm::DenseSet<const clang::Stmt *> foldedAway; ///< All the parts of their initializers.
  llvm::DenseSet<const clang::Expr *> discardedCalls;
  llvm::DenseSet<const clang::Expr *> countingSizes; ///< Each `sizeof` that is no unit.
  llvm::DenseMap<const clang::Stmt *, llvm::SmallVector<const clang::VarDecl *, 2>> readIfThrown;
  llvm::DenseMap<const clang::CXXBindTemporaryExpr *, ir::Id> liveFlags;
};

} // namespace cuvet::frontend
