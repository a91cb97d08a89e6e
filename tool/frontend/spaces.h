// Makes Clang as lenient about __host__, __device__ and __shared__ as nvcc is.
//
// Clang overloads on execution space, which nvcc does not, and rejects much that nvcc accepts. So
// the prelude turns those keywords into annotations and makes every function callable from
// anywhere, and lowering asks here what was written.
#pragma once

#include "tool/ir/module.h"

namespace clang {
class FunctionDecl;
class LangOptions;
class Sema;
class VarDecl;
} // namespace clang

namespace cuvet::frontend {

/// Call before parsing, or Clang declares a host and a device version that <new> then clashes with.
void declareOneOperatorNew(clang::Sema &sema, clang::LangOptions &language);

/// Whether it is written as a kernel, or with __device__ and without __host__.
bool isDeviceOnly(const clang::FunctionDecl *function);

/// The flags of `ir::Function` that say where it runs. A library's functions run anywhere.
uint32_t sideOf(const clang::FunctionDecl *function);

ir::Storage storageOf(const clang::VarDecl *variable);

} // namespace cuvet::frontend
