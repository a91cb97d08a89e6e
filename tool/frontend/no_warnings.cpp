#include "tool/frontend/no_warnings.h"

#include <cstdint>

namespace cuvet::frontend {
namespace {
thread_local bool skipping = false;
} // namespace

void skipWarnings(bool skip) { skipping = skip; }

// The linker sends Clang's calls of these functions here. Each takes at most six words, and returns
// nothing or whether it found an error.
using Word = std::uintptr_t;
using Check = bool(Word, Word, Word, Word, Word, Word);
#define SKIP(symbol)                                                                               \
  Check real##symbol asm("__real_" #symbol);                                                       \
  Check wrap##symbol asm("__wrap_" #symbol);                                                       \
  bool wrap##symbol(Word a, Word b, Word c, Word d, Word e, Word f) {                              \
    return !skipping && real##symbol(a, b, c, d, e, f);                                            \
  }

// clang-format off
SKIP(_ZN5clang4Sema16CheckArrayAccessEPKNS_4ExprE)
SKIP(_ZN5clang4Sema16CheckArrayAccessEPKNS_4ExprES3_PKNS_18ArraySubscriptExprEbb)
SKIP(_ZN5clang4Sema16checkTypeSupportENS_8QualTypeENS_14SourceLocationEPNS_9ValueDeclE)
SKIP(_ZN5clang4Sema17CheckFunctionCallEPNS_12FunctionDeclEPNS_8CallExprEPKNS_17FunctionProtoTypeE)
SKIP(_ZN5clang4Sema18CheckCompletedExprEPNS_4ExprENS_14SourceLocationEb)
SKIP(_ZN5clang4Sema24DiagnoseUnusedExprResultEPKNS_4StmtEj)
SKIP(_ZN5clang4Sema35diagnoseNullableToNonnullConversionENS_8QualTypeES1_NS_14SourceLocationE)
SKIP(_ZN5clang4sema23checkAssignmentLifetimeERNS_4SemaERKNS0_14AssignedEntityEPNS_4ExprE)
// clang-format on

} // namespace cuvet::frontend
