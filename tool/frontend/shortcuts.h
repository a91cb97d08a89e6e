// Spares Clang the library code that cannot change what is lowered.
//
// A library function is lowered only if `isLoweredHeader` says so, but any library template may be
// what instantiates one of the user's, as unique_ptr does a deleter. So plain library functions
// lose their bodies, while a template's body is parsed only when it is instantiated, and is
// instantiated only for arguments that involve something of the user's.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace cuvet::frontend {

struct Skips {
  bool libraries = false;
  /// Once this is set, kernels and device functions lose their bodies, which a device pass is
  /// going to read.
  const bool *deviceCode = nullptr;
};

std::unique_ptr<clang::ASTConsumer> makeSkipper(clang::CompilerInstance &compiler, Skips skips);

} // namespace cuvet::frontend
