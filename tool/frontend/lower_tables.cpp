#include "tool/frontend/lower_tables.h"

#include "tool/frontend/lower.h"
#include "tool/frontend/spaces.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuvet::frontend {
namespace {

constexpr size_t kLongestSpelling = 60;

constexpr llvm::StringLiteral kStatusTypes[] = {
    "cudaError_enum",   "cublasStatus_t",   "cufftResult_t", "curandStatus",
    "cusparseStatus_t", "cusolverStatus_t", "cudnnStatus_t", "ncclResult_t",
    "nvrtcResult",      "nvjpegStatus_t",   "NppStatus",     "cutensorStatus_t"};

template <class Entry> ir::Id add(std::vector<Entry> &table, const Entry &entry) {
  table.push_back(entry);
  return static_cast<ir::Id>(table.size() - 1);
}

const TemplateArgumentList *classArguments(const FunctionDecl *function) {
  const auto *owner = dyn_cast<ClassTemplateSpecializationDecl>(function->getDeclContext());
  return owner ? &owner->getTemplateArgs() : nullptr;
}

/// The name of a container's allocator, which says where its elements are.
std::string allocatorOf(const TemplateArgumentList &arguments) {
  const bool second = arguments.size() == 2 && arguments[1].getKind() == TemplateArgument::Type;
  const CXXRecordDecl *allocator =
      second ? arguments[1].getAsType()->getAsCXXRecordDecl() : nullptr;
  return allocator ? qualifiedName(allocator) : "";
}

std::optional<int64_t> initialValue(const VarDecl *definition) {
  const Expr *initializer = definition->getInit();
  if (!initializer)
    return 0;
  if (initializer->isValueDependent())
    return std::nullopt;
  if (const auto *construct = dyn_cast<CXXConstructExpr>(initializer))
    return construct->getNumArgs() == 0 && construct->getConstructor()->isTrivial()
               ? std::optional<int64_t>(0)
               : std::nullopt;
  Expr::EvalResult result;
  if (isAggregate(definition->getType()) || definition->getType()->isReferenceType() ||
      !initializer->EvaluateAsRValue(result, definition->getASTContext()))
    return std::nullopt;
  if (result.Val.isInt())
    return result.Val.getInt().tryExtValue();
  if (result.Val.isLValue() && result.Val.isNullPointer())
    return 0;
  return std::nullopt;
}

/// A library may name a template's parameters only where it defines it.
llvm::StringRef nameOf(const ParmVarDecl *parameter, const FunctionDecl *function) {
  const FunctionTemplateDecl *pattern = function->getPrimaryTemplate();
  if (parameter->getIdentifier() || !pattern)
    return parameter->getName();
  const unsigned index = parameter->getFunctionScopeIndex();
  for (const FunctionDecl *other : pattern->getTemplatedDecl()->redecls())
    if (index < other->getNumParams() && other->getParamDecl(index)->getIdentifier())
      return other->getParamDecl(index)->getName();
  return {};
}

} // namespace

std::string qualifiedName(const NamedDecl *declaration) {
  std::string name = isa<CXXConstructorDecl>(declaration)
                         ? cast<CXXConstructorDecl>(declaration)->getParent()->getNameAsString()
                         : declaration->getNameAsString();
  for (const DeclContext *scope = declaration->getDeclContext(); scope; scope = scope->getParent())
    if (const auto *named = dyn_cast<NamedDecl>(scope);
        named && named->getIdentifier() && !scope->isInlineNamespace())
      name.insert(0, named->getName().str() + "::");
  return name;
}

bool isLoweredHeader(llvm::StringRef path) {
  static constexpr llvm::StringLiteral kHeaders[] = {"unique_ptr.h",
                                                     "tuple",
                                                     "move.h",
                                                     "utility.h",
                                                     "utility",
                                                     "array",
                                                     "stl_pair.h",
                                                     "stl_iterator.h",
                                                     "vector_types.h",
                                                     "initializer_list",
                                                     "vector_functions.hpp",
                                                     "driver_functions.h"};
  return llvm::is_contained(kHeaders, llvm::sys::path::filename(path));
}

Tables::Tables(ASTContext &context, ir::Module &module)
    : context(context), module(module), mangler(context.createMangleContext()) {
  strings[""] = 0;
}

Tables::~Tables() = default;

ir::Text Tables::text(llvm::StringRef string) {
  const auto [entry, added] = strings.try_emplace(string, module.strings.size());
  if (added)
    module.strings.emplace_back(string);
  return entry->second;
}

ir::Id Tables::site(SourceRange range, llvm::StringRef spelling) {
  if (range.isInvalid())
    return 0;
  const SourceManager &sources = context.getSourceManager();
  const auto [file, begin] = sources.getDecomposedLoc(sources.getFileLoc(range.getBegin()));
  const SourceLocation last = sources.getFileLoc(range.getEnd());
  const auto [lastFile, end] = sources.getDecomposedLoc(last);
  const auto [name, added] = files.try_emplace(file);
  if (const OptionalFileEntryRef entry = added ? sources.getFileEntryRefForID(file) : std::nullopt)
    name->second = text(sources.getFileManager().getCanonicalName(*entry));
  const uint32_t length =
      lastFile == file && end >= begin
          ? end - begin + Lexer::MeasureTokenLength(last, sources, context.getLangOpts())
          : 0;
  return add(module.sites, {name->second, sources.getLineNumber(file, begin),
                            sources.getColumnNumber(file, begin), length, text(spelling)});
}

ir::Id Tables::site(const Expr *expression) {
  const SourceRange range = expression->getSourceRange();
  if (range.isInvalid())
    return 0;
  if (const ir::Id known = expressionSites.lookup(range))
    return known;
  std::string spelling = Lexer::getSourceText(CharSourceRange::getTokenRange(range),
                                              context.getSourceManager(), context.getLangOpts())
                             .str();
  if (spelling.empty() || spelling.find('\n') != std::string::npos) {
    spelling.clear();
    llvm::raw_string_ostream out(spelling);
    expression->printPretty(out, nullptr, context.getPrintingPolicy(), 0, " ");
  }
  if (spelling.size() > kLongestSpelling)
    spelling = spelling.substr(0, kLongestSpelling) + "...";
  return expressionSites[range] = site(range, spelling);
}

ir::TypeKind Tables::kindOf(QualType type) const {
  using enum ir::TypeKind;
  for (const auto *alias = type->getAs<TypedefType>(); alias;
       alias = alias->desugar()->getAs<TypedefType>())
    if (alias->getDecl()->getName() == "CUdeviceptr")
      return DeviceAddress;
  if (const EnumDecl *declaration = type->getAsEnumDecl(); declaration && isLibrary(declaration)) {
    const TypedefNameDecl *alias = declaration->getTypedefNameForAnonDecl();
    const llvm::StringRef name = alias ? alias->getName() : declaration->getName();
    if (name == "cudaError")
      return RuntimeStatus;
    if (llvm::is_contained(kStatusTypes, name))
      return Status;
  }
  if (type->isVoidType())
    return Void;
  if (type->isIntegralOrEnumerationType())
    return Integer;
  if (type->isRealFloatingType())
    return Float;
  if (type->isPointerOrReferenceType() || type->isNullPtrType())
    return Pointer;
  if (type->isArrayType())
    return Array;
  return type->isRecordType() ? Record : Other;
}

ir::Id Tables::type(QualType type) {
  if (type.isNull() || type->isDependentType() || type->containsErrors())
    return 0;
  type = type.getUnqualifiedType();
  if (const ir::Id known = types.lookup(type))
    return known;
  ir::Type entry{.size = sizeOf(type), .kind = kindOf(type)};
  if (entry.size != 0 && !type->isReferenceType())
    entry.alignment = context.getTypeAlignInChars(type).getQuantity();
  const RecordDecl *record = type->getAsRecordDecl();
  // The analysis knows some of a library's templates by name, which a user's class may share.
  if (isa_and_nonnull<ClassTemplateSpecializationDecl>(record) && isLibrary(record))
    entry.name = text(record->getQualifiedNameAsString());
  else if (record)
    entry.name =
        text(record->getTypedefNameForAnonDecl() ? record->getTypedefNameForAnonDecl()->getName()
                                                 : record->getName());
  else if (entry.kind != ir::TypeKind::Pointer && entry.kind != ir::TypeKind::Array)
    entry.name = text(type.getCanonicalType().getAsString(context.getPrintingPolicy()));
  if (const ArrayType *array = context.getAsArrayType(type))
    entry.element = this->type(array->getElementType());
  else if (type->isPointerOrReferenceType())
    entry.element = this->type(type->getPointeeType());
  if (entry.element != 0)
    entry.name = text(module.strings[module.types[entry.element].name] +
                      (entry.kind == ir::TypeKind::Array ? "[]" : "*"));
  return types[type] = add(module.types, entry);
}

int64_t Tables::sizeOf(QualType type) const {
  if (type.isNull() || type->isDependentType() || type->containsErrors())
    return 0;
  if (type->isReferenceType())
    return sizeof(void *);
  if (type->isIncompleteType() || type->isFunctionType() || type->isUndeducedType() ||
      type->isPlaceholderType() || !type->isConstantSizeType())
    return 0;
  const TagDecl *tag = type->getBaseElementTypeUnsafe()->getAsTagDecl();
  return tag && tag->isInvalidDecl() ? 0 : context.getTypeSizeInChars(type).getQuantity();
}

std::optional<int64_t> Tables::offsetOf(const FieldDecl *field) const {
  if (field->isInvalidDecl() || field->isBitField() ||
      sizeOf(context.getCanonicalTagType(field->getParent())) == 0)
    return std::nullopt;
  return context.getFieldOffset(field) / context.getCharWidth();
}

std::optional<int64_t> Tables::offsetOf(const CXXRecordDecl *base,
                                        const CXXRecordDecl *derived) const {
  if (!base || !derived || sizeOf(context.getCanonicalTagType(derived)) == 0)
    return std::nullopt;
  for (const CXXBaseSpecifier &specifier : derived->bases())
    if (declaresSameEntity(specifier.getType()->getAsCXXRecordDecl(), base) &&
        !specifier.isVirtual())
      return context.getASTRecordLayout(derived).getBaseClassOffset(base).getQuantity();
  return std::nullopt;
}

bool Tables::isLibrary(const Decl *declaration) const {
  const SourceLocation location = declaration->getCanonicalDecl()->getLocation();
  return location.isInvalid() || context.getSourceManager().isInSystemHeader(location);
}

std::string Tables::keyOf(const NamedDecl *declaration) {
  std::string key;
  llvm::raw_string_ostream out(key);
  const auto *function = dyn_cast<FunctionDecl>(declaration);
  if (declaration->isInvalidDecl() || !mangler->shouldMangleDeclName(declaration))
    out << declaration->getDeclName();
  else if (const auto *constructor = dyn_cast<CXXConstructorDecl>(declaration))
    mangler->mangleName(GlobalDecl(constructor, Ctor_Complete), out);
  else if (const auto *destructor = dyn_cast<CXXDestructorDecl>(declaration))
    mangler->mangleName(GlobalDecl(destructor, Dtor_Complete), out);
  else if (function && function->hasAttr<CUDAGlobalAttr>())
    mangler->mangleName(GlobalDecl(function, KernelReferenceKind::Kernel), out);
  else
    mangler->mangleName(function ? GlobalDecl(function) : GlobalDecl(cast<VarDecl>(declaration)),
                        out);
  // Clang lets a host function and a device function share a signature.
  if (function && sideOf(function) == ir::Function::Device)
    out << ".device";
  if (!declaration->isExternallyVisible()) {
    const SourceManager &sources = context.getSourceManager();
    if (const OptionalFileEntryRef main = sources.getFileEntryRefForID(sources.getMainFileID()))
      out << '@' << sources.getFileManager().getCanonicalName(*main);
  }
  return key;
}

ir::Id Tables::variable(const VarDecl *declaration) {
  declaration = declaration->getCanonicalDecl();
  if (const ir::Id known = entries.lookup(declaration))
    return known;
  const VarDecl *definition = declaration->getDefinition();
  if (!definition)
    definition = declaration->getActingDefinition();
  const VarDecl *fullest = definition ? definition : declaration->getMostRecentDecl();
  ir::Variable entry{.name = text(declaration->getName()),
                     .type = type(fullest->getType()),
                     .site = site(fullest->getLocation()),
                     .storage = storageOf(fullest)};
  if (entry.storage != ir::Storage::Local) {
    entry.key = text(keyOf(declaration));
    entry.defined = definition != nullptr;
    entry.external = declaration->isExternallyVisible();
    entry.constant = fullest->getType().isConstant(context);
    const std::optional<int64_t> initial = definition ? initialValue(definition) : std::nullopt;
    entry.hasInitial = initial.has_value();
    entry.initial = initial.value_or(0);
  }
  return entries[declaration] = add(module.variables, entry);
}

ir::Id Tables::unnamedVariable(QualType type, ir::Storage storage, ir::Id site,
                               llvm::StringRef name) {
  return add(module.variables,
             {.name = text(name), .type = this->type(type), .site = site, .storage = storage});
}

ir::Id Tables::field(const FieldDecl *declaration) {
  if (const ir::Id known = entries.lookup(declaration))
    return known;
  if (!module.types[type(declaration->getType())].isAddress() || isLibrary(declaration) ||
      declaration->getParent()->isUnion() || !declaration->getIdentifier())
    return 0;
  const RecordDecl *record = declaration->getParent();
  return entries[declaration] =
             add(module.fields,
                 {.name = text(declaration->getName()),
                  .record = text(QualType(context.getCanonicalTagType(record)).getAsString()),
                  .site = site(record->getLocation())});
}

ir::Range Tables::declarators(const FunctionDecl *function, const ParmVarDecl *parameter) {
  const QualType written = parameter->getOriginalType();
  if (!context.getLangOpts().CPlusPlus || function->isExternC() ||
      !(written->isPointerType() || written->isRecordType()))
    return {};
  if (const FunctionDecl *pattern = function->getTemplateInstantiationPattern(false))
    function = pattern;
  const unsigned index = parameter->getFunctionScopeIndex();
  ir::Range range{static_cast<uint32_t>(module.declarators.size())};
  for (const FunctionDecl *other : function->redecls()) {
    const ParmVarDecl *same = index < other->getNumParams() ? other->getParamDecl(index) : nullptr;
    const bool editable = same && same->getLocation().isFileID() && !same->isImplicit() &&
                          !same->isParameterPack() && !same->getOriginalType()->isArrayType();
    module.declarators.push_back(editable ? site(same->getLocation()) : 0);
    ++range.size;
  }
  return range;
}

void Tables::addParameters(ir::Function &function, const FunctionDecl *declaration) {
  using Flag = ir::Parameter;
  function.parameters.begin = module.parameters.size();
  if (const auto *method = dyn_cast<CXXMethodDecl>(declaration);
      method && method->isImplicitObjectMemberFunction())
    module.parameters.push_back(
        {.name = text("this"), .type = type(method->getThisType()), .flags = Flag::This});
  for (const ParmVarDecl *parameter : declaration->parameters()) {
    ir::Parameter entry{.name = text(nameOf(parameter, declaration)),
                        .type = type(parameter->getType())};
    if (parameter->getType()->isReferenceType())
      entry.flags = Flag::Reference;
    if (parameter->getType()->isRecordType())
      entry.flags =
          Flag::ByValueRecord | (parameter->getType().isDestructedType() ? Flag::Destructed : 0U);
    if (declaration->doesThisDeclarationHaveABody() && !function.is(ir::Function::Library))
      entry.site = site(parameter->getSourceRange());
    if (declaration->doesThisDeclarationHaveABody() && !(entry.flags & Flag::ByValueRecord))
      entry.variable = variable(parameter);
    if (!function.is(ir::Function::Library | ir::Function::Kernel | ir::Function::Virtual))
      entry.declarators = declarators(declaration, parameter);
    module.parameters.push_back(entry);
  }
  if (declaration->getReturnType()->isRecordType())
    module.parameters.push_back(
        {.type = type(declaration->getReturnType()), .flags = Flag::Result});
  function.parameters.size = module.parameters.size() - function.parameters.begin;
}

ir::Id Tables::function(const FunctionDecl *declaration) {
  using Flag = ir::Function;
  if (const ir::Id known = entries.lookup(declaration->getCanonicalDecl()))
    return known;
  const FunctionDecl *definition = nullptr;
  if (declaration->hasBody(definition))
    declaration = definition;

  ir::Function entry{.name = text(qualifiedName(declaration)),
                     .site = site(declaration->getLocation()),
                     .flags = sideOf(declaration)};
  const auto *method = dyn_cast<CXXMethodDecl>(declaration);
  // A program may replace a library function, such as operator new, with its own.
  const SourceManager &sources = context.getSourceManager();
  const bool library = definition ? sources.isInSystemHeader(definition->getLocation())
                                  : isLibrary(declaration) || declaration->getBuiltinID() != 0;
  entry.flags |= (library ? Flag::Library : 0U) | (declaration->isMain() ? Flag::Main : 0U) |
                 (declaration->isExternallyVisible() ? Flag::External : 0U) |
                 (method && method->isVirtual() ? Flag::Virtual : 0U) |
                 (isa<CXXDestructorDecl>(declaration) ? Flag::Destructor : 0U) |
                 (isa<CXXConstructorDecl>(declaration) ? Flag::Constructor : 0U) |
                 (declaration->getBuiltinID() != 0 ? Flag::Builtin : 0U);
  if (!library && entry.is(Flag::External | Flag::Kernel))
    entry.key = text(keyOf(declaration));
  if (const TemplateArgumentList *arguments = library ? classArguments(declaration) : nullptr) {
    const std::string allocator = allocatorOf(*arguments);
    if (allocator == "thrust::device_allocator")
      entry.flags |= Flag::OnDeviceMemory;
    if ((allocator == "std::allocator" || entry.is(Flag::OnDeviceMemory)) &&
        (*arguments)[0].getKind() == TemplateArgument::Type)
      entry.element = type((*arguments)[0].getAsType());
  }
  if (const auto *bounds = declaration->getAttr<CUDALaunchBoundsAttr>())
    if (Expr::EvalResult threads; !bounds->getMaxThreads()->isValueDependent() &&
                                  bounds->getMaxThreads()->EvaluateAsInt(threads, context))
      entry.maxThreads = threads.Val.getInt().getLimitedValue(UINT32_MAX);
  addParameters(entry, declaration);

  const ir::Id id = entries[declaration->getCanonicalDecl()] = add(module.functions, entry);
  // Asking for a body loads it from its layer, so that comes last.
  if (definition && !definition->isDependentContext() && !definition->isInvalidDecl() &&
      (!library || isLoweredHeader(module.strings[module.sites[entry.site].file])) &&
      definition->getBody())
    bodies.emplace_back(id, definition);
  return id;
}

ir::Id Tables::madeUpFunction(llvm::StringRef name, uint32_t flags, ir::Id site) {
  return add(module.functions, {.name = text(name), .site = site, .flags = flags});
}

} // namespace cuvet::frontend
