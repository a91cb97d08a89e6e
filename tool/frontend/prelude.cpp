#include "tool/frontend/prelude.h"

#include "tool/frontend/compiler.h"
#include "tool/project/files.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/FileSystem.h"

namespace cuvet::frontend {
namespace {
using llvm::StringRef;

/// The macro that an argument defines or undefines, or nothing.
StringRef macroOf(StringRef argument) {
  if (!argument.consume_front("-D") && !argument.consume_front("-U"))
    return {};
  return argument.take_until([](char c) { return c == '=' || c == '('; });
}

/// The folder that an argument has searched before the libraries', or nothing.
StringRef folderOf(StringRef argument) {
  return argument.consume_front("-I") || argument.consume_front("-iquote") ? argument : StringRef();
}

/// The macros with which programs configure the C library and the toolkit.
bool isKeyMacro(StringRef name) {
  return name.starts_with("_") || name.starts_with("CUDA_") || name == "NDEBUG";
}

class LookupWatcher : public clang::PPCallbacks {
public:
  LookupWatcher(const clang::IdentifierTable &identifiers, Prelude &prelude)
      : identifiers(identifiers), prelude(prelude) {}

  void InclusionDirective(clang::SourceLocation, const clang::Token &, StringRef name, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef, StringRef, StringRef,
                          const clang::Module *, bool, clang::SrcMgr::CharacteristicKind) override {
    note(name);
  }

  void HasInclude(clang::SourceLocation, StringRef name, bool, clang::OptionalFileEntryRef,
                  clang::SrcMgr::CharacteristicKind) override {
    note(name);
  }

  void EndOfMainFile() override {
    for (const auto &identifier : identifiers)
      prelude.identifiers.insert(identifier.getKey());
  }

private:
  void note(StringRef name) {
    if (!name.starts_with("."))
      prelude.headerNames.insert(name.split('/').first);
  }

  const clang::IdentifierTable &identifiers;
  Prelude &prelude;
};

} // namespace

PreludeKey preludeKeyOf(const project::Unit &unit) {
  PreludeKey key = unit.arguments;
  std::erase_if(key, [](StringRef argument) {
    const StringRef macro = macroOf(argument);
    return (!macro.empty() && !isKeyMacro(macro)) || !folderOf(argument).empty() ||
           argument.starts_with("--include=");
  });
  return key;
}

project::Unit afterPrelude(project::Unit unit) {
  std::erase_if(unit.arguments, [](StringRef argument) { return isKeyMacro(macroOf(argument)); });
  return unit;
}

bool Prelude::fits(const project::Unit &unit, llvm::vfs::FileSystem &files) const {
  return !precompiled.empty() && llvm::none_of(unit.arguments, [&](StringRef argument) {
    if (const StringRef macro = macroOf(argument); !macro.empty())
      return !isKeyMacro(macro) && identifiers.contains(macro);
    const StringRef folder = folderOf(argument);
    return !folder.empty() && llvm::any_of(headerNames.keys(), [&](StringRef name) {
      return files.exists(project::join(folder, name));
    });
  });
}

Prelude precompile(const PreludeKey &key) {
  const project::Unit unit{
      .file = kPrecompiledSourceFile.str(), .directory = "/", .arguments = key};
  ErrorLog errors(unit.file);
  Prelude prelude;
  const auto buffer = std::make_shared<clang::PCHBuffer>();
  const auto start = [&](clang::CompilerInstance &compiler) {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(
        std::make_unique<LookupWatcher>(preprocessor.getIdentifierTable(), prelude));
    return std::make_unique<clang::PCHGenerator>(
        preprocessor, compiler.getModuleCache(), kPrecompiledPreludeFile, /*isysroot=*/"", buffer,
        compiler.getCodeGenOpts(), compiler.getFrontendOpts().ModuleFileExtensions,
        /*AllowASTWithErrors=*/true);
  };
  // Whatever stops Clang here stops it for each file too, and is reported there.
  llvm::consumeError(runClang(unit, {.inputs = &prelude.inputs},
                              {errors, start, /*skipLibraries=*/true, clang::TU_Prefix}));
  if (buffer->IsComplete && errors.cause().empty())
    prelude.precompiled.assign(buffer->Data.begin(), buffer->Data.end());
  return prelude;
}

} // namespace cuvet::frontend
