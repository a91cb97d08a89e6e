#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {
namespace {

bool fits(const Element &scale, const Element &element, int64_t multiple) {
  using enum Element::Kind;
  if (scale.size == element.size)
    return true;
  if ((scale.kind == Pointer) != (element.kind == Pointer))
    return scale.kind == Record && scale.size % element.size == 0;
  // Vectors and records of scalars are counted either way, as are pairs such as complex numbers.
  if (scale.kind == Record && scale.size % element.size == 0)
    return true;
  if (element.kind == Record)
    return scale.kind == Scalar || element.size % scale.size == 0;
  return scale.size < element.size && multiple == element.size;
}

} // namespace

Verdict sizeofMismatch(const Sizing &sizing) {
  if (!sizing.scale || !sizing.element || sizing.takesElements ||
      fits(*sizing.scale, *sizing.element, sizing.multiple))
    return std::nullopt;
  // A copy between two types goes by one of them.
  if (sizing.otherElement && sizing.otherElement->size == sizing.scale->size)
    return std::nullopt;
  Fault fault{.check = Check::SizeofMismatch,
              .severity = Severity::Warning,
              .message = cat(sizing.call, " is given a size in units of '", sizing.scale->name,
                             "' (", counted(sizing.scale->size, "byte"), "), but ",
                             sizing.pointer.name, " holds '", sizing.element->name, "' (",
                             sizing.element->size, "); use sizeof(", sizing.element->name, ")"),
              .blame = Blame::Size};
  return noteOrigin(fault, sizing.pointer);
}

Verdict sizeofMismatch(const DataTag &tag) {
  if (tag.element.kind == Element::Kind::Pointer || tag.element.size == tag.taggedBytes)
    return std::nullopt;
  return Fault{.check = Check::SizeofMismatch,
               .message = cat(tag.call, " takes ", tag.operand, " as ", tag.tag, " (",
                              counted(tag.taggedBytes, "byte"), "), but it holds '",
                              tag.element.name, "' (", tag.element.size, "); make the two agree")};
}

} // namespace cuvet::rules
