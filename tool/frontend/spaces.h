// Makes Clang as lenient about __host__, __device__ and __shared__ as nvcc is.
//
// Clang overloads on execution space, which nvcc does not, and rejects much that nvcc accepts. So
// the prelude turns those keywords into annotations and makes every function callable from
// anywhere, and the real attributes are put back once parsing is over.
#pragma once

namespace clang {
class ASTContext;
class FunctionDecl;
class LangOptions;
class Sema;
} // namespace clang

namespace cuvet::frontend {

/// Call before parsing, or Clang declares a host and a device version that <new> then clashes with.
void declareOneOperatorNew(clang::Sema &sema, clang::LangOptions &language);

/// Whether it is written as a kernel, or with __device__ and without __host__.
bool isDeviceOnly(const clang::FunctionDecl *function);

/// Gives the user's functions and variables the CUDA attributes that Clang would have given them.
/// A __managed__ variable has the device attribute and annotate("cuvet.managed").
void restoreSpaces(clang::ASTContext &context);

} // namespace cuvet::frontend
