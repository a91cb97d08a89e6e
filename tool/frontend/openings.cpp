#include "tool/frontend/openings.h"

#include "tool/frontend/sources.h"
#include "tool/project/files.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"

namespace cuvet::frontend {
namespace {
using namespace clang;

class OpeningWatcher : public PPCallbacks {
public:
  OpeningWatcher(Preprocessor &preprocessor, std::vector<std::string> unsaved,
                 llvm::unique_function<void(const Opening &)> found)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()),
        unsaved(std::move(unsaved)), found(std::move(found)) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef name, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind kind) override {
    if (inLibrary > 0)
      return;
    countTokens();
    if (!file)
      return spoil();
    operand = SrcMgr::isSystem(kind) ? "<" + name.str() + ">" : operandOf(file->getName());
  }

  void FileSkipped(const FileEntryRef &, const Token &, SrcMgr::CharacteristicKind) override {
    if (inLibrary == 0)
      append(std::exchange(operand, ""));
  }

  void LexedFileChanged(FileID id, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID previous, SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile)
      enter(id);
    else
      leave(previous);
  }

  // An include guard is all that a file may have of the preprocessor's other directives.
  void Ifndef(SourceLocation, const Token &name, const MacroDefinition &macro) override {
    if (inLibrary > 0)
      return;
    if (macro || open.back().guard)
      spoil();
    open.back().guard = name.getIdentifierInfo();
  }
  void MacroDefined(const Token &name, const MacroDirective *) override {
    if (inLibrary == 0 && !open.empty() &&
        std::exchange(open.back().guard, nullptr) != name.getIdentifierInfo())
      spoil();
  }
  void MacroUndefined(const Token &, const MacroDefinition &, const MacroDirective *) override {
    spoil();
  }
  void If(SourceLocation, SourceRange, ConditionValueKind) override { spoil(); }
  void Ifdef(SourceLocation, const Token &, const MacroDefinition &) override { spoil(); }
  void PragmaDirective(SourceLocation location, PragmaIntroducerKind) override {
    if (inLibrary > 0)
      return;
    const auto [file, offset] = sources.getDecomposedSpellingLoc(location);
    const StringRef line = sources.getBufferData(file).substr(offset).split('\n').first;
    if (!line.split("pragma").second.ltrim().starts_with("once"))
      spoil();
  }

private:
  /// A file of the user's that is being read.
  struct File {
    std::string operand;
    size_t includesBefore = 0;
    /// It holds the macros of the command line or of the device.
    bool isOwn = false;
    bool hasContent = false;
    /// Asked about, and not yet defined.
    const IdentifierInfo *guard = nullptr;
  };

  void spoil() {
    if (inLibrary == 0 && !open.back().isOwn)
      open.back().hasContent = true;
  }

  void countTokens() {
    const unsigned count = preprocessor.getTokenCount();
    const unsigned fresh = count - std::exchange(counted, count);
    opening.tokens += fresh;
    if (fresh != 0)
      spoil();
  }

  void enter(FileID id) {
    if (inLibrary > 0 || operand.starts_with('<')) {
      ++inLibrary;
      return;
    }
    const OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
    const bool isOwn = !file || file->getName() == kDeviceMacrosFile;
    open.push_back({std::exchange(operand, ""), opening.includes.size(), isOwn});
  }

  void leave(FileID id) {
    if (inLibrary > 0) {
      counted = preprocessor.getTokenCount();
      if (--inLibrary == 0)
        append(std::exchange(operand, ""));
      return;
    }
    countTokens();
    File left = open.pop_back_val();
    if (left.isOwn)
      return;
    opening.contents = opening.contents * 3 + llvm::xxh3_64bits(sources.getBufferData(id));
    ended |= llvm::is_contained(unsaved, StringRef(left.operand).trim('"'));
    opening.includes.resize(left.includesBefore);
    append(std::move(left.operand));
  }

  void append(std::string include) {
    opening.includes.push_back(std::move(include));
    if (!ended && opening.includes.back().starts_with('"') &&
        llvm::none_of(open, [](const File &file) { return file.hasContent || file.guard; }))
      found(opening);
  }

  Preprocessor &preprocessor;
  const SourceManager &sources;
  std::vector<std::string> unsaved;
  llvm::unique_function<void(const Opening &)> found;
  Opening opening;
  llvm::SmallVector<File> open;
  /// Of the #include that is being followed.
  std::string operand;
  unsigned inLibrary = 0;
  unsigned counted = 0;
  bool ended = false;
};

} // namespace

std::string operandOf(StringRef path) { return '"' + project::absolute(path.str()) + '"'; }

void watchOpenings(Preprocessor &preprocessor, std::vector<std::string> unsaved,
                   llvm::unique_function<void(const Opening &)> found) {
  preprocessor.addPPCallbacks(
      std::make_unique<OpeningWatcher>(preprocessor, std::move(unsaved), std::move(found)));
}

} // namespace cuvet::frontend
