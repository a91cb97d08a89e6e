// Turns a parsed file into IR. What is declared in a system header is a library, and is lowered
// only where the analysis needs its body.
#pragma once

#include "tool/ir/module.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class Decl;
class Sema;
class SourceLocation;
} // namespace clang

namespace cuvet::frontend {

/// `errors` are where the parse went wrong. What they may have hidden becomes unknown.
ir::Module lower(clang::Sema &sema, llvm::ArrayRef<clang::Decl *> userCode, bool devicePass,
                 llvm::ArrayRef<clang::SourceLocation> errors);

/// Whether the functions of this library header are lowered, so that a parse must keep their
/// bodies.
bool isLoweredHeader(llvm::StringRef path);

} // namespace cuvet::frontend
