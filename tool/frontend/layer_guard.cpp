#include "tool/frontend/layer_guard.h"

#include "tool/frontend/sources.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace cuvet::frontend {
namespace {
using namespace clang;

class Guard : public PPCallbacks {
public:
  Guard(const SourceManager &sources, const Chain &layers, size_t &fitting)
      : sources(sources), layers(layers), fitting(fitting) {
    for (const Layer *layer : layers)
      awaited.emplace_back(llvm::from_range, layer->headers);
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef name, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind kind) override {
    if (!file || !SrcMgr::isSystem(kind))
      return;
    included.insert(*file);
    for (llvm::StringSet<> &headers : awaited)
      headers.erase(name);
  }

  void MacroDefined(const Token &name, const MacroDirective *macro) override {
    changed(name, macro->getMacroInfo()->isFunctionLike() ? "(" : "");
  }
  void MacroUndefined(const Token &name, const MacroDefinition &, const MacroDirective *) override {
    changed(name, "");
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
    rejectFirst([](size_t) { return true; });
  }

private:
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
  bool isInSource(const Token &token) const {
    const StringRef file = fileOf(token.getLocation());
    return !file.empty() && file != kDeviceMacrosFile &&
           !sources.isInSystemHeader(token.getLocation());
  }

  void changed(const Token &name, StringRef suffix) {
    rejectFirst([&](size_t depth) {
      return layers[depth]->mentions((name.getIdentifierInfo()->getName() + suffix).str()) &&
             isInSource(name);
    });
  }

  void asked(const Token &name, const MacroDefinition &macro) {
    rejectFirst([&](size_t depth) {
      if (!macro || !isInSource(name))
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

  const SourceManager &sources;
  const Chain &layers;
  size_t &fitting;
  std::vector<llvm::StringSet<>> awaited;
  llvm::DenseSet<const FileEntry *> included;
};

} // namespace

void guardLayers(Preprocessor &preprocessor, const Chain &layers, size_t &fitting) {
  preprocessor.addPPCallbacks(
      std::make_unique<Guard>(preprocessor.getSourceManager(), layers, fitting));
}

} // namespace cuvet::frontend
