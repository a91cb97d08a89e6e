#include "tool/frontend/system_pragmas.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

namespace cuvet::frontend {
namespace {
namespace path = llvm::sys::path;

/// Whether a library has a header of this name, in a folder of this name.
bool isLibraryCopy(clang::Preprocessor &preprocessor, llvm::StringRef file) {
  const clang::HeaderSearch &search = preprocessor.getHeaderSearchInfo();
  for (llvm::StringRef top = path::parent_path(path::parent_path(file)); top.size() > 1;
       top = path::parent_path(top))
    for (auto library = search.system_dir_begin(); library != search.system_dir_end(); ++library)
      if (preprocessor.getFileManager().getOptionalFileRef(
              (library->getName() + file.drop_front(top.size())).str()))
        return true;
  return false;
}

struct Handler : clang::PragmaHandler {
  Handler() : PragmaHandler("system_header") {}

  void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer /*introducer*/,
                    clang::Token &name) override {
    const clang::SourceManager &sources = preprocessor.getSourceManager();
    const clang::SourceLocation where = sources.getExpansionLoc(name.getLocation());
    if (sources.isInSystemHeader(where) || isLibraryCopy(preprocessor, sources.getFilename(where)))
      preprocessor.HandlePragmaSystemHeader(name);
  }
};

} // namespace

void limitSystemHeaderPragmas(clang::Preprocessor &preprocessor) {
  for (const llvm::StringRef space : {"GCC", "clang", ""}) {
    if (space.empty() && !preprocessor.getLangOpts().MicrosoftExt)
      continue;
    auto handler = std::make_unique<Handler>();
    // This removes Clang's own, by its name.
    preprocessor.RemovePragmaHandler(space, handler.get());
    preprocessor.AddPragmaHandler(space, handler.release());
  }
}

} // namespace cuvet::frontend
