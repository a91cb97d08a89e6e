#include "tool/frontend/launch_braces.h"

#include "clang/Lex/Preprocessor.h"

namespace cuvet::frontend {
namespace tok = clang::tok;

void acceptLaunchBraces(clang::Preprocessor &preprocessor) {
  // Brackets open since the last <<<, which counts as one.
  int depth = 0;
  bool startsArgument = false;
  preprocessor.setTokenWatcher([=, &preprocessor](const clang::Token &token) mutable {
    const bool isList = startsArgument && token.is(tok::l_brace);
    if (token.is(tok::lesslessless))
      depth = 1;
    else if (token.isOneOf(tok::greatergreatergreater, tok::semi))
      depth = 0;
    else if (depth > 0)
      depth +=
          token.isOneOf(tok::l_paren, tok::l_brace) - token.isOneOf(tok::r_paren, tok::r_brace);
    startsArgument = depth == 1 && token.isOneOf(tok::lesslessless, tok::comma);
    if (!isList)
      return;
    // The watcher is shown the very token that the parser is about to get.
    preprocessor.EnterToken(token, /*IsReinject=*/true);
    auto &name = const_cast<clang::Token &>(token);
    name.setKind(tok::identifier);
    name.setIdentifierInfo(preprocessor.getIdentifierInfo("dim3"));
  });
}

} // namespace cuvet::frontend
