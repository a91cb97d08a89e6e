#include "tool/frontend/layer_guard.h"

#include "tool/frontend/openings.h"
#include "tool/frontend/sources.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace cuvet::frontend {
namespace {
using namespace clang;

class Guard : public PPCallbacks {
public:
  Guard(Preprocessor &preprocessor, const Chain &layers, size_t &fitting, Layer *next)
      : headerSearch(preprocessor.getHeaderSearchInfo()), sources(preprocessor.getSourceManager()),
        layers(layers), fitting(fitting), next(next) {
    for (const Layer *layer : layers)
      awaited.emplace_back(llvm::from_range, layer->headers);
    // The top layer was itself made under this watch.
    if (layers.empty() || !layers.back()->isUsers)
      return;
    watchOpenings(preprocessor, {}, [this](const Opening &opening) {
      if (opening.includes == this->layers.back()->headers)
        passUsersLayers();
    });
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef name, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind kind) override {
    if (file && SrcMgr::isSystem(kind))
      include(name, *file);
  }

  void LexedFileChanged(FileID id, LexedFileChangeReason reason, SrcMgr::CharacteristicKind kind,
                        FileID previous, SourceLocation) override {
    if (previous.isInvalid() && !layers.empty() && layers.back()->isUsers)
      skipUnguarded();
    // An opening's own headers would be read twice if Clang did not know them again.
    const OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
    if (reason == LexedFileChangeReason::EnterFile && file && !SrcMgr::isSystem(kind))
      rejectFirst([&](size_t depth) {
        return layers[depth]->isUsers && awaited[depth].contains(operandOf(file->getName()));
      });
  }

  void MacroDefined(const Token &name, const MacroDirective *macro) override {
    changed(name, macro->getMacroInfo()->isFunctionLike() ? "(" : "");
  }
  void MacroUndefined(const Token &name, const MacroDefinition &macro,
                      const MacroDirective *) override {
    changed(name, "");
    // A header such as <assert.h> is read again, and must not undo what the user's did after it.
    if (const MacroInfo *was = macro.getMacroInfo();
        was && sources.isLoadedSourceLocation(was->getDefinitionLoc()) &&
        isInSource(was->getDefinitionLoc()))
      rejectFirst([&](size_t depth) { return layers[depth]->isUsers; });
  }

  void Ifdef(SourceLocation, const Token &name, const MacroDefinition &macro) override {
    asked(name, macro);
  }
  void Ifndef(SourceLocation, const Token &name, const MacroDefinition &macro) override {
    asked(name, macro);
  }
  void Defined(const Token &name, const MacroDefinition &macro, SourceRange) override {
    asked(name, macro);
  }

  void EndOfMainFile() override {
    rejectFirst([&](size_t depth) { return !next || layers[depth]->isUsers; });
  }

private:
  void include(StringRef name, FileEntryRef file) {
    included.insert(file);
    for (const auto [layer, headers] : llvm::zip(layers, awaited))
      if (!layer->isUsers && headers.erase(name) && next) {
        next->libraryNames.push_back(name.str());
        next->libraryPaths.push_back(file.getName().str());
      }
  }

  /// Until the opening is over, a header of it that has no guard counts as read.
  void skipUnguarded() {
    for (StringRef path : layers.back()->headers) {
      if (!path.consume_front("\""))
        continue;
      const OptionalFileEntryRef file =
          sources.getFileManager().getOptionalFileRef(path.drop_back());
      if (file && !headerSearch.isFileMultipleIncludeGuarded(*file)) {
        headerSearch.MarkFileIncludeOnce(*file);
        unguarded.push_back(*file);
      }
    }
  }

  void passUsersLayers() {
    for (const FileEntryRef file : std::exchange(unguarded, {}))
      headerSearch.getFileInfo(file).isPragmaOnce = false;
    const Layer &top = *layers.back();
    for (const auto [name, path] : llvm::zip(top.libraryNames, top.libraryPaths))
      if (const OptionalFileEntryRef file = sources.getFileManager().getOptionalFileRef(path))
        include(name, *file);
    for (const auto [layer, headers] : llvm::zip(layers, awaited))
      if (layer->isUsers)
        headers.clear();
  }

  /// Considers only the layers whose headers have not all been included yet.
  void rejectFirst(llvm::function_ref<bool(size_t)> isWrong) {
    for (size_t depth = 0; depth < fitting; ++depth)
      if (!awaited[depth].empty() && isWrong(depth))
        fitting = depth;
  }

  StringRef fileOf(SourceLocation location) const {
    return sources.getFilename(sources.getExpansionLoc(location));
  }

  /// Flags are judged by `Layer::fits`, and a device pass has layers made for its macros.
  bool isInSource(SourceLocation location) const {
    const StringRef file = fileOf(location);
    return !file.empty() && file != kDeviceMacrosFile && !sources.isInSystemHeader(location);
  }

  void changed(const Token &name, StringRef suffix) {
    rejectFirst([&](size_t depth) {
      const Layer &layer = *layers[depth];
      return layer.mentions(
                 (name.getIdentifierInfo()->getName() + (layer.isUsers ? "" : suffix)).str()) &&
             isInSource(name.getLocation());
    });
  }

  void asked(const Token &name, const MacroDefinition &macro) {
    rejectFirst([&](size_t depth) {
      if (!macro || layers[depth]->isUsers || !isInSource(name.getLocation()))
        return false;
      FileID header;
      for (SourceLocation at = macro.getMacroInfo()->getDefinitionLoc();
           at.isValid() && sources.isLoadedSourceLocation(at);
           at = sources.getIncludeLoc(header = sources.getFileID(at)))
        if (header.isValid() && fileOf(at) == layerSourceFile(depth))
          return !included.contains(sources.getFileEntryForID(header));
      return false;
    });
  }

  HeaderSearch &headerSearch;
  const SourceManager &sources;
  const Chain &layers;
  size_t &fitting;
  Layer *next;
  std::vector<llvm::StringSet<>> awaited;
  llvm::DenseSet<const FileEntry *> included;
  std::vector<FileEntryRef> unguarded;
};

} // namespace

void guardLayers(Preprocessor &preprocessor, const Chain &layers, size_t &fitting, Layer *next) {
  preprocessor.addPPCallbacks(std::make_unique<Guard>(preprocessor, layers, fitting, next));
}

} // namespace cuvet::frontend
