// The rules whose facts only a running program shows.
#pragma once

#include "checks/fault.h"

namespace cuvet {

/// One axis of a copy's use of a CUDA array.
struct ArraySpan {
  std::string_view axis; ///< Completes "the array has 16": "bytes in a row".
  int64_t end = 0;       ///< After the last one that is touched.
  std::optional<int64_t> extent;
};

namespace rules {

Verdict copyOutOfBounds(const Transfer &transfer, const Operand &operand, const ArraySpan &span);

/// Of an access to pitched memory whose rows were asked for with this width.
Verdict pitchMisuse(const KernelAccess &access, int64_t rowBytes);

} // namespace rules
} // namespace cuvet
