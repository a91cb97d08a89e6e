#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict memsetValue(const FillValue &fill) {
  if (fill.value == 0 || (!fill.isFloat && !fill.value))
    return std::nullopt;
  if (!fill.isFloat) {
    // A word of four like bytes says what it gets.
    const auto word = static_cast<uint32_t>(*fill.value);
    if ((*fill.value >= INT8_MIN && *fill.value <= UINT8_MAX) ||
        word == (word & 0xff) * 0x01010101U)
      return std::nullopt;
  }
  return Fault{.check = Check::MemsetValue,
               .severity = fill.value ? Severity::Error : Severity::Warning,
               .message = cat(fill.call, " repeats one byte, so the elements do not become ",
                              fill.name, "; fill them with a kernel, thrust::fill or cuMemsetD32"),
               .blame = Blame::Value};
}

} // namespace cuvet::rules
