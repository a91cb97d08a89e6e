#include "tool/frontend/lower.h"

#include "tool/frontend/lower_body.h"
#include "tool/frontend/spaces.h"
#include "tool/frontend/user_code.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuvet::frontend {
namespace {

/// Finds what the parser dropped from a body. Clang leaves no node for some broken statements, and
/// no message for one that only uses a broken declaration, so this compares the text with the tree.
class Damage {
public:
  Damage(const FunctionDecl *function, llvm::ArrayRef<SourceLocation> errors)
      : sources(function->getASTContext().getSourceManager()) {
    const CharSourceRange range = sources.getExpansionRange(function->getBody()->getSourceRange());
    const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    const auto [lastFile, end] = sources.getDecomposedLoc(range.getEnd());
    if (file.isInvalid() || file != lastFile)
      return;
    for (const SourceLocation error : errors) {
      const auto [errorFile, offset] = sources.getDecomposedExpansionLoc(error);
      found |= errorFile == file && offset >= begin && offset <= end;
    }
    visit(function->getBody());

    const llvm::StringRef text = sources.getBufferData(file);
    Lexer lexer(sources.getLocForStartOfFile(file), function->getLangOpts(), text.begin(),
                text.begin() + begin, text.end());
    for (Token token;
         !lexer.LexFromRawLexer(token) && sources.getFileOffset(token.getLocation()) < end;)
      if (token.is(tok::raw_identifier) && !seen.contains(token.getLocation()))
        hiddenNames.insert(token.getRawIdentifier());
    for (const ParmVarDecl *parameter : function->parameters())
      found |= parameter->isInvalidDecl();
  }

  bool found = false;
  llvm::StringSet<> hiddenNames;

private:
  void visit(const Stmt *statement) {
    if (!statement)
      return;
    if (const auto *expression = dyn_cast<Expr>(statement))
      found |= expression->containsErrors();
    if (const auto *reference = dyn_cast<DeclRefExpr>(statement))
      seen.insert(sources.getSpellingLoc(reference->getLocation()));
    else if (const auto *member = dyn_cast<MemberExpr>(statement))
      seen.insert(sources.getSpellingLoc(member->getMemberLoc()));
    else if (const auto *declarations = dyn_cast<DeclStmt>(statement))
      for (const Decl *declaration : declarations->decls()) {
        // `unknown(&p);` reads as a broken declaration of `p`.
        if (declaration->isInvalidDecl())
          found = true;
        else
          seen.insert(sources.getSpellingLoc(declaration->getLocation()));
      }
    for (const Stmt *child : statement->children())
      visit(child);
  }

  const SourceManager &sources;
  llvm::DenseSet<SourceLocation> seen;
};

bool callsUserCode(const Stmt *statement, const Tables &tables) {
  if (!statement)
    return false;
  const FunctionDecl *callee = nullptr;
  if (const auto *call = dyn_cast<CallExpr>(statement))
    callee = call->getDirectCallee();
  else if (const auto *construct = dyn_cast<CXXConstructExpr>(statement))
    callee = construct->getConstructor();
  if (callee && !callee->isTrivial() && !callee->isConstexpr() && !tables.isLibrary(callee))
    return true;
  return llvm::any_of(statement->children(),
                      [&](const Stmt *child) { return callsUserCode(child, tables); });
}

/// Finds the functions that the user defined, and the instances of the user's templates.
class Finder {
public:
  explicit Finder(Tables &tables) : tables(tables) {}

  void visit(const Decl *declaration) {
    if (!isInUserFile(declaration))
      return;
    if (const auto *function = dyn_cast<FunctionDecl>(declaration))
      visitFunction(function);
    else if (const auto *variable = dyn_cast<VarDecl>(declaration))
      visitGlobal(variable);
    else if (const auto *functions = dyn_cast<FunctionTemplateDecl>(declaration))
      visitInstances(functions);
    else if (const auto *classes = dyn_cast<ClassTemplateDecl>(declaration))
      visitInstances(classes);
    else if (const auto *variables = dyn_cast<VarTemplateDecl>(declaration))
      visitInstances(variables);
    else if (const auto *befriended = dyn_cast<FriendDecl>(declaration);
             befriended && befriended->getFriendDecl())
      visit(befriended->getFriendDecl());
    else if (const auto *scope = dyn_cast<DeclContext>(declaration);
             scope && !scope->isDependentContext())
      for (const Decl *member : scope->decls())
        visit(member);
  }

private:
  template <class Template> void visitInstances(const Template *pattern) {
    if (!visited.insert(pattern->getCanonicalDecl()).second)
      return;
    // Those from a layer come in no particular order.
    PrintingPolicy policy = tables.context.getPrintingPolicy();
    policy.AnonymousTagLocations = false;
    std::multimap<std::string, const Decl *> instances;
    for (const NamedDecl *instance : pattern->specializations()) {
      std::string name;
      llvm::raw_string_ostream out(name);
      instance->getNameForDiagnostic(out, policy, /*Qualified=*/false);
      instances.emplace(std::move(name), instance);
    }
    for (const Decl *instance : llvm::make_second_range(instances))
      visit(instance);
  }

  void visitFunction(const FunctionDecl *function) {
    const bool wanted = !tables.module.devicePass || isDeviceOnly(function);
    // Inline device code matters only where a kernel calls it.
    const bool helper = isDeviceOnly(function) && !function->hasAttr<CUDAGlobalAttr>() &&
                        (function->isInlined() || !function->isExternallyVisible());
    if (wanted && !helper && function->doesThisDeclarationHaveABody() &&
        !function->isDependentContext() && !function->isImplicit())
      tables.function(function);
  }

  void visitGlobal(const VarDecl *variable) {
    if (tables.module.devicePass || variable->isInvalidDecl() || variable->isTemplated() ||
        variable->isThisDeclarationADefinition() == VarDecl::DeclarationOnly ||
        !visited.insert(variable).second)
      return;
    if (variable->isExternallyVisible())
      tables.variable(variable);
    tables.module.runsBeforeMain |=
        !variable->hasConstantInitialization() && callsUserCode(variable->getInit(), tables);
    if (variable->getType().isDestructedType())
      BodyLowering(tables).lowerStaticDestructor(variable);
  }

  Tables &tables;
  llvm::DenseSet<const Decl *> visited;
};

} // namespace

ir::Module lower(Sema &sema, UserCode userCode, bool devicePass,
                 llvm::ArrayRef<SourceLocation> errors) {
  ir::Module module{.devicePass = devicePass};
  Tables tables(sema.getASTContext(), module);
  const SourceManager &sources = sema.getSourceManager();
  module.file =
      module.sites[tables.site(sources.getLocForStartOfFile(sources.getMainFileID()))].file;
  Finder finder(tables);
  for (const Decl *declaration : userCode)
    finder.visit(declaration);
  for (; !tables.bodies.empty(); tables.bodies.pop_front()) {
    const auto [id, definition] = tables.bodies.front();
    std::optional<Damage> damage;
    if (!errors.empty() && !module.functions[id].is(ir::Function::Library))
      damage.emplace(definition, errors);
    BodyLowering(tables).lowerFunction(id, definition,
                                       damage && damage->found ? &damage->hiddenNames : nullptr);
  }
  return module;
}

} // namespace cuvet::frontend
