// Sets Clang up for a unit and runs it.
//
// CUDA is read the way nvcc reads it, not the way Clang compiles it: see dialect/cuvet_prelude.h.
#pragma once

#include "tool/frontend/errors.h"
#include "tool/frontend/shortcuts.h"
#include "tool/frontend/sources.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"

namespace cuvet::frontend {

/// What is to be done with a parse.
struct Client {
  ErrorLog &errors;
  /// Called before parsing starts, for the consumer of the AST.
  llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(clang::CompilerInstance &)> start;
  Skips skips;
  clang::TranslationUnitKind kind = clang::TU_Complete;
};

/// Fails only if Clang cannot start. What it says of the code goes to the client's log.
llvm::Error runClang(const project::Unit &unit, const Sources &sources, const Client &client);

/// Runs another kind of action, with no prelude and no layers.
llvm::Error runClang(const project::Unit &unit, const Sources &sources,
                     clang::DiagnosticConsumer &diagnostics, clang::FrontendAction &action);

} // namespace cuvet::frontend
