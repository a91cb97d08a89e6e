#include "tool/frontend/user_files.h"

#include "clang/Lex/Preprocessor.h"

namespace cuvet::frontend {
namespace {

class FileWatcher : public clang::PPCallbacks {
public:
  FileWatcher(const clang::SourceManager &sources, bool isCuda, UserFiles &files)
      : sources(sources), isCuda(isCuda), files(files) {}

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/,
                        clang::SourceLocation /*location*/) override {
    const auto file = sources.getFileEntryRefForID(id);
    if (!file || reason != LexedFileChangeReason::EnterFile || clang::SrcMgr::isSystem(kind))
      return;
    files.paths.push_back(file->getName().str());
    // Text, not tokens: `#if __CUDA_ARCH__ > 0` tells the preprocessor's observers nothing.
    const llvm::StringRef text = sources.getBufferData(id);
    for (const char *test : {"__CUDA_ARCH__", "__CUDA_ARCH_FEAT", "__CUDA_ARCH_HAS", "NV_IF_TARGET",
                             "NV_IF_ELSE_TARGET", "NV_DISPATCH_TARGET"})
      files.differOnDevice = files.differOnDevice || (isCuda && text.contains(test));
  }

private:
  const clang::SourceManager &sources;
  bool isCuda;
  UserFiles &files;
};

} // namespace

void watchUserFiles(clang::Preprocessor &preprocessor, UserFiles &files) {
  preprocessor.addPPCallbacks(std::make_unique<FileWatcher>(
      preprocessor.getSourceManager(), preprocessor.getLangOpts().CUDA, files));
}

} // namespace cuvet::frontend
