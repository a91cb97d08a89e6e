// Instantiates what a file's templates leave unused, since only instances can be analysed.
#pragma once

#include "tool/frontend/user_code.h"

namespace clang {
class Sema;
} // namespace clang

namespace cuvet::frontend {

/// A template of the main file that has no instance gets one for `float`, if it takes only types.
/// Each instance of a user's class gets its destructor, and in the main file its other methods too.
/// Whatever does not compile that way is dropped in silence.
void instantiateUnused(clang::Sema &sema, UserCode userCode);

/// A complete type, or none if the class does not compile with these arguments.
clang::QualType classInstance(clang::Sema &sema, clang::ClassTemplateDecl *pattern,
                              clang::TemplateArgumentListInfo &arguments);

/// Instantiates a function's body, and marks the function as invalid if that does not compile.
void defineInstance(clang::Sema &sema, clang::FunctionDecl *function);

} // namespace cuvet::frontend
