#include "tool/frontend/guess_templates.h"

#include "tool/frontend/lower_templates.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"

using namespace clang;

namespace cuvet::frontend {
namespace {

constexpr size_t kMostGuesses = 48;

class Guesser {
public:
  Guesser(Sema &sema, llvm::ArrayRef<const FunctionDecl *> patterns, bool varies)
      : sema(sema), context(sema.getASTContext()), varies(varies),
        pending(llvm::from_range, patterns) {
    for (const FunctionDecl *pattern : patterns)
      for (const Decl *scope = pattern; !isa<NamespaceDecl, TranslationUnitDecl>(scope);
           scope = cast<Decl>(isa<FunctionDecl>(scope) && scope->getFriendObjectKind()
                                  ? scope->getLexicalDeclContext()
                                  : scope->getDeclContext())) {
        for (const Decl *same : scope->redecls())
          within[same->getLocation()].push_back(pattern);
        if (const auto *partial = dyn_cast<ClassTemplatePartialSpecializationDecl>(scope))
          for (const Decl *same : partial->getSpecializedTemplate()->redecls())
            within[same->getLocation()].push_back(pattern);
      }
    const QualType callback = context.getFunctionType(context.VoidTy, {}, {});
    types = {context.FloatTy, context.IntTy, context.getPointerType(context.FloatTy),
             context.getPointerType(context.IntTy), context.getPointerType(callback)};
    if (const QualType vector = vectorOfFloat(); !vector.isNull())
      types.push_back(vector);
  }

  void visit(Decl *declaration) {
    if (auto *befriended = dyn_cast<FriendDecl>(declaration))
      declaration = befriended->getFriendDecl();
    if (!declaration || declaration->isInvalidDecl() || !isWanted(declaration))
      return;
    if (auto *classes = dyn_cast<ClassTemplateDecl>(declaration))
      visitTemplate(classes);
    else if (auto *functions = dyn_cast<FunctionTemplateDecl>(declaration))
      visitTemplate(functions);
    else if (declaration->isTemplated())
      return;
    else if (auto *function = dyn_cast<FunctionDecl>(declaration))
      visitFunction(function);
    else if (auto *record = dyn_cast<CXXRecordDecl>(declaration))
      visitRecord(record);
  }

private:
  bool isWanted(const Decl *declaration) const {
    const auto patterns = within.find(declaration->getLocation());
    return patterns != within.end() &&
           llvm::any_of(patterns->second, [&](auto *pattern) { return pending.contains(pattern); });
  }

  void visitFunction(FunctionDecl *function) {
    defineInstance(sema, function);
    if (function->hasBody() && !function->isInvalidDecl())
      pending.erase(function->getTemplateInstantiationPattern());
  }

  void visitRecord(CXXRecordDecl *record) {
    if (record->isInjectedClassName() ||
        !sema.isCompleteType(record->getLocation(), context.getCanonicalTagType(record)))
      return;
    for (Decl *member : llvm::to_vector(record->getDefinition()->decls()))
      visit(member);
  }

  template <class Template> void visitTemplate(Template *pattern) {
    for (Decl *instance : llvm::to_vector(pattern->specializations()))
      visit(instance);
    const TemplateParameterList &parameters = *pattern->getTemplateParameters();
    for (const std::vector<size_t> &choices : guessesFor(countToGuess(parameters))) {
      if (!isWanted(pattern))
        return;
      TemplateArgumentListInfo arguments(pattern->getLocation(), pattern->getLocation());
      size_t values = 0;
      for (const auto [parameter, choice] : llvm::zip(parameters, choices))
        if (const TemplateArgument argument = argumentFor(parameter, choice, values);
            !argument.isNull())
          arguments.addArgument(
              sema.getTrivialTemplateArgumentLoc(argument, {}, pattern->getLocation()));
      if (Decl *instance = declare(pattern, arguments))
        visit(instance);
    }
  }

  /// Null if it has none.
  static TemplateArgument defaultOf(const NamedDecl *parameter) {
    if (const auto *type = dyn_cast<TemplateTypeParmDecl>(parameter))
      return type->getDefaultArgument().getArgument();
    if (const auto *value = dyn_cast<NonTypeTemplateParmDecl>(parameter))
      return value->getDefaultArgument().getArgument();
    return cast<TemplateTemplateParmDecl>(parameter)->getDefaultArgument().getArgument();
  }

  /// Up to the last that has no default.
  static size_t countToGuess(const TemplateParameterList &parameters) {
    size_t count = parameters.size();
    while (count != 0 && !defaultOf(parameters.getParam(count - 1)).isNull())
      --count;
    return count;
  }

  /// Each is a choice for each parameter: the same for all, and then with one that differs.
  std::vector<std::vector<size_t>> guessesFor(size_t count) const {
    std::vector<std::vector<size_t>> guesses;
    for (size_t common = 0; common < types.size(); ++common)
      guesses.emplace_back(count, common);
    for (size_t common = 0; common < types.size() && count > 1; ++common)
      for (size_t odd = 0; odd < types.size(); ++odd)
        for (size_t at = 0; at < count && odd != common && guesses.size() < kMostGuesses; ++at)
          guesses.emplace_back(count, common)[at] = odd;
    return guesses;
  }

  /// `values` counts the value parameters that have been guessed.
  TemplateArgument argumentFor(const NamedDecl *parameter, size_t choice, size_t &values) const {
    if (const TemplateArgument given = defaultOf(parameter);
        !given.isNull() && !given.isInstantiationDependent())
      return given;
    if (isa<TemplateTypeParmDecl>(parameter))
      return {types[choice]};
    const auto *value = dyn_cast<NonTypeTemplateParmDecl>(parameter);
    if (!value)
      return {};
    const QualType type = value->getType()->isDependentType() ? context.IntTy : value->getType();
    if (!type->isIntegralOrEnumerationType())
      return {};
    const std::vector<int64_t> numbers = numbersFor(type);
    if (numbers.empty())
      return {};
    if (const size_t before = values++; varies && before != 0 && numbers.size() > 1)
      choice += 1 + (before - 1) % (numbers.size() - 1);
    return {context, context.MakeIntValue(numbers[choice % numbers.size()], type), type};
  }

  static std::vector<int64_t> numbersFor(QualType type) {
    if (type->isBooleanType())
      return {1, 0};
    const EnumDecl *enumeration = type->getAsEnumDecl();
    if (!enumeration)
      return {32, 1, 2, 4, 256, 0};
    std::vector<int64_t> numbers;
    for (const EnumConstantDecl *enumerator : enumeration->enumerators())
      numbers.push_back(enumerator->getInitVal().tryExtValue().value_or(0));
    return numbers;
  }

  Decl *declare(FunctionTemplateDecl *pattern, TemplateArgumentListInfo &arguments) {
    FunctionDecl *instance = nullptr;
    sema::TemplateDeductionInfo failure(pattern->getLocation());
    return sema.DeduceTemplateArguments(pattern, &arguments, instance, failure) ==
                   TemplateDeductionResult::Success
               ? instance
               : nullptr;
  }

  Decl *declare(ClassTemplateDecl *pattern, TemplateArgumentListInfo &arguments) {
    const QualType type = classInstance(sema, pattern, arguments);
    return type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  }

  /// Stands in for containers, where the file has it.
  QualType vectorOfFloat() {
    const NamespaceDecl *standard = sema.getStdNamespace();
    auto *vector =
        standard ? standard->lookup(&context.Idents.get("vector")).find_first<ClassTemplateDecl>()
                 : nullptr;
    if (!vector)
      return {};
    TemplateArgumentListInfo arguments(vector->getLocation(), vector->getLocation());
    arguments.addArgument(
        sema.getTrivialTemplateArgumentLoc({types.front()}, {}, vector->getLocation()));
    return classInstance(sema, vector, arguments);
  }

  Sema &sema;
  ASTContext &context;
  bool varies;
  std::vector<QualType> types;
  llvm::DenseSet<const FunctionDecl *> pending;
  /// The patterns in the declaration at each place, which an instance shares with its template.
  llvm::DenseMap<SourceLocation, std::vector<const FunctionDecl *>> within;
};

} // namespace

void instantiateByGuess(Sema &sema, UserCode userCode,
                        llvm::ArrayRef<const FunctionDecl *> patterns, Guesses guesses) {
  Guesser guesser(sema, patterns, guesses == Guesses::Varied);
  for (Decl *declaration : userCode)
    guesser.visit(declaration);
}

} // namespace cuvet::frontend
