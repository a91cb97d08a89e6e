// Instantiates templates that have no instance, with arguments that are guessed.
//
// Such an instance may be one that the author never meant, so it is no part of the program, and
// only a parse that asks for guesses has it.
#pragma once

#include "tool/frontend/templates.h"
#include "tool/frontend/user_code.h"

namespace clang {
class Sema;
} // namespace clang

namespace cuvet::frontend {

/// Gives each of `patterns` the first instance that compiles, unless it has one.
void instantiateByGuess(clang::Sema &sema, UserCode userCode,
                        llvm::ArrayRef<const clang::FunctionDecl *> patterns, Guesses guesses);

} // namespace cuvet::frontend
