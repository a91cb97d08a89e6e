#include "tool/analysis/witness.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace cuvet::analysis {

bool isContainer(const Type &type) {
  return (type.name.starts_with("std::") || type.name.starts_with("thrust::")) &&
         (type.name.ends_with("vector") || type.name.ends_with("basic_string"));
}

std::optional<Element> Witness::elementOf(TypeId id) const {
  while (program.types[id].kind == ir::TypeKind::Array)
    id = program.types[id].element;
  const Type &type = program.types[id];
  if (type.size <= 1)
    return std::nullopt;
  using enum Element::Kind;
  return Element{type.name, type.size,
                 type.isAddress() || isContainer(type) ? Pointer
                 : type.kind == ir::TypeKind::Record   ? Record
                                                       : Scalar};
}

std::optional<Element> Witness::elementOf(const Use &use, bool allocation) {
  const Type *type = &program.types[use.given.type];
  if (allocation)
    type = &program.types[type->element];
  if (type->kind == ir::TypeKind::Pointer &&
      program.types[type->element].kind != ir::TypeKind::Void)
    return elementOf(type->element);
  const Address address = terms.split(use.pointer);
  const Object *object = terms.objectOf(address.base);
  return object && address.offset == kFalse ? elementOf(object->element) : std::nullopt;
}

bool Witness::mentions(Term term, Kind kind) const {
  bool found = false;
  terms.forEachPart(term, [&](Term part) {
    found |= terms[part].kind == kind;
    return terms.has(part, HasUnits);
  });
  return found;
}

int Witness::degreeOf(Term term) const {
  const Node &node = terms[term];
  if (!(node.traits & HasUnits))
    return 0;
  switch (node.kind) {
  case Kind::SizeOf:
    return node.number > 1;
  case Kind::Pitch:
    return 1;
  case Kind::Wrap:
  case Kind::Index:
    return degreeOf(node.a);
  case Kind::Add:
  case Kind::Multiply:
  case Kind::Divide:
    break;
  default:
    return -1;
  }
  const int left = degreeOf(node.a);
  const int right = degreeOf(node.b);
  if (left < 0 || right < 0)
    return -1;
  if (node.kind == Kind::Divide)
    return left == 1 && right == 1 ? 0 : -1;
  if (node.kind == Kind::Add)
    return std::max(left, right);
  // Eight times a size is also the size of eight, so it counts bits only if it is scaled again.
  return left + right - (left > 0 && right > 0 && (mayCountBits(node.a) || mayCountBits(node.b)));
}

bool Witness::mayCountBits(Term term) const {
  const auto isBitsPerByte = [&](Term factor) {
    return !terms.has(factor, HasUnits) && terms.valueOf(factor) == 8;
  };
  bool found = false;
  terms.forEachPart(term, [&](Term part) {
    const Node &node = terms[part];
    found |= node.kind == Kind::Multiply && (isBitsPerByte(node.a) || isBitsPerByte(node.b)) &&
             mentions(part, Kind::SizeOf);
    return terms.has(part, HasUnits);
  });
  return found;
}

std::optional<Element> Witness::scaleOf(Term term) const {
  TypeId only = 0;
  bool several = false;
  terms.forEachPart(term, [&](Term part) {
    if (const Node &node = terms[part]; node.kind == Kind::SizeOf) {
      several |= only != 0 && only != node.a;
      only = node.a;
    }
    return degreeOf(part) != 0;
  });
  return several || degreeOf(term) < 1 ? std::nullopt : elementOf(only);
}

bool Witness::isMultiple(Term whole, Term part, int64_t times) {
  return whole != kAbsent && part != kAbsent && !terms.polynomial(whole).empty() &&
         terms.polynomial(whole) == terms.polynomial(terms.multiply(part, terms.constant(times)));
}

bool Witness::overruns(const Event &event, const Use &use) {
  const Address address = terms.split(use.pointer);
  const Object *object = terms.objectOf(address.base);
  if (!object || event.numbers[Event::Rows] != kTrue)
    return false;
  const Term bytes = terms.multiply(event.numbers[Event::Width], terms.constant(event.unit));
  const Term excess =
      terms.subtract(terms.add(terms.add(address.offset, use.start), bytes), object->extent);
  if (excess == kAbsent || terms.has(excess, IsConstant))
    return false;
  // The unknowns in a buffer's size are taken to be positive, and nothing is assumed of the others.
  const Polynomial extent = terms.polynomial(object->extent);
  const Polynomial sum = terms.polynomial(excess);
  return !sum.empty() && llvm::all_of(sum, [&](const auto &entry) {
    return entry.second > 0 &&
           (entry.first == kTrue || (extent.empty() && object->family == Family::Container) ||
            llvm::is_contained(llvm::make_first_range(extent), entry.first));
  });
}

/// Recognises `n + 1 * sizeof(T)`, and any such sum that is no whole number of elements.
bool Witness::isPartlyScaled(const Event &event, const Element &element) {
  Node sum = terms[event.numbers[Event::Width]];
  while (sum.kind == Kind::Wrap)
    sum = terms[sum.a];
  if (sum.kind != Kind::Add || degreeOf(sum.a) + degreeOf(sum.b) != 1 || degreeOf(sum.a) < 0 ||
      degreeOf(sum.b) < 0)
    return false;
  const auto [bare, scaled] =
      degreeOf(sum.a) == 0 ? std::pair(sum.a, sum.b) : std::pair(sum.b, sum.a);
  if (sum.traits & IsConstant && sum.number % element.size != 0)
    return true;
  const Term meant = terms.add(terms.multiply(bare, terms.constant(element.size)), scaled);
  for (const Use &use : event.uses)
    if (const Object *object = terms.objectOf(terms.split(use.pointer).base);
        object && isMultiple(object->extent, meant, 1))
      return true;
  // Nobody writes a factor of one, unless it was meant to be added first.
  const Node product = terms[scaled];
  return product.kind == Kind::Multiply && (product.a == kTrue || product.b == kTrue);
}

Verdict Witness::examineSize(const Event &event, size_t operand) {
  const Use &use = event.uses[operand];
  const Term size = event.numbers[Event::Width];
  const Address address = terms.split(use.pointer);
  const bool allocation = event.kind == Event::Allocation;
  Sizing sizing{.call = event.name,
                .size = findings.quote(event.settings[0].site),
                .pointer = pointerOf(use),
                .element = elementOf(use, allocation),
                .otherElement = elementOf(event.uses[1 - operand]),
                .scale = scaleOf(size),
                .multiple = 0,
                .takesElements = event.unit > 1};
  if (const Object *made = terms.objectOf(address.base); allocation && made && !made->name.empty())
    sizing.pointer.name = findings.quote(made->name);
  for (const auto &entry : terms.polynomial(size))
    sizing.multiple = std::gcd(sizing.multiple, entry.second);
  sizing.scaledTwice = sizing.scale && degreeOf(size) > 1;
  sizing.offsetInBytes = scaleOf(address.offset) && degreeOf(address.offset) > 1;
  sizing.partlyScaled = sizing.element && sizing.scale &&
                        sizing.scale->size == sizing.element->size &&
                        isPartlyScaled(event, *sizing.element);
  const Object *object = terms.objectOf(address.base);
  if (object && sizing.element && !allocation && event.unit == 1 && address.offset == kFalse &&
      !terms.has(size, HasUnits) && event.numbers[Event::Rows] == kTrue)
    sizing.countsElements = isMultiple(object->extent, size, sizing.element->size);
  // A vector's length lies just after its buffer's address.
  if (const Node buffer = terms[address.base]; buffer.kind == Kind::Initial && event.unit == 1 &&
                                               (terms.findTag(address, Tag::InHostContainer) ||
                                                terms.findTag(address, Tag::InDeviceContainer)))
    sizing.countsElements = isMultiple(
        size, terms.build(Kind::Initial, terms.offsetBy(buffer.a, kPointerBytes), kPointerBytes),
        1);
  // The whole of the other operand is the right size, whatever this one holds.
  if (const Object *other = terms.objectOf(terms.split(event.uses[1 - operand].pointer).base);
      other && isMultiple(other->extent, size, 1))
    sizing.countsElements = false;
  terms.forEachPart(size, [&](Term part) {
    const Node &node = terms[part];
    if (node.kind == Kind::Wrap && (node.traits & IsConstant) && terms[node.a].number > 0 &&
        static_cast<int32_t>(node.b) * static_cast<int32_t>(node.b) == 32 * 32) {
      sizing.overflowed = terms[node.a].number;
      sizing.product = node.c;
    }
    return (node.traits & HasUnits) &&
           (node.kind == Kind::Wrap || node.kind == Kind::Multiply || node.kind == Kind::Add);
  });

  // Only a product of counts and one sizeof says what it counts.
  const bool plainProduct = llvm::all_of(terms.polynomial(size), [&](const auto &entry) {
    return sizing.scale && entry.second % sizing.scale->size == 0;
  });
  // Wider values may be kept in a buffer on purpose, where a cast of such a pointer says so.
  const bool retyped =
      sizing.scale && sizing.element && sizing.scale->kind == Element::Kind::Scalar &&
      sizing.element->kind == Element::Kind::Scalar && sizing.scale->size > sizing.element->size &&
      context.retypes(event.settings[0].site, sizing.element->name, sizing.scale->name);
  Verdict verdict = rules::sizeOverflow(sizing);
  if (!verdict)
    verdict = rules::sizeUnits(sizing);
  return verdict || !plainProduct || retyped ? verdict : rules::sizeofMismatch(sizing);
}

Verdict Witness::examinePitch(const Event &event, size_t operand) {
  using enum PitchUse::Mistake;
  const Use &use = event.uses[operand];
  const Address address = terms.split(use.pointer);
  const Object *object = terms.objectOf(address.base);
  if (!object || event.kind != Event::Transfer)
    return std::nullopt;
  const auto mistake = [&](PitchUse::Mistake what) {
    return rules::pitchMisuse(PitchUse{what, event.name, pointerOf(use)});
  };
  const Term width = event.numbers[Event::Width];
  const bool flat = use.pitch == kAbsent;
  const bool oneRow = event.numbers[Event::Rows] == kTrue;

  if (object->rowBytes == kAbsent) {
    const bool packed = object->extent != kAbsent && !mentions(object->extent, Kind::Pitch) &&
                        degreeOf(object->extent) >= 0 &&
                        !terms.has(object->extent, HasInput | HasUnknown);
    const bool fitsExactly =
        isMultiple(object->extent, terms.multiply(width, event.numbers[Event::Rows]), 1);
    if (!flat && !oneRow && mentions(use.pitch, Kind::Pitch) && !mentions(width, Kind::Pitch) &&
        fitsExactly)
      return mistake(OnPackedRows);
    // A flat copy of all the padded rows, where the other side was sized without the padding.
    const Object *other = terms.objectOf(terms.split(event.uses[1 - operand].pointer).base);
    if (flat && other && other->rowBytes != kAbsent && isMultiple(other->extent, width, 1) &&
        (packed || (object->extent != kAbsent && !mentions(object->extent, Kind::Pitch) &&
                    degreeOf(object->extent) == 1)))
      return mistake(OnPackedRows);
    return std::nullopt;
  }

  const Term rows = terms[object->extent].b;
  const bool unpadded = terms.valueOf(object->rowBytes).value_or(1) % kPitchAlignment == 0;
  if (!unpadded && terms.valueOf(rows) != 1 &&
      (flat ? isMultiple(width, terms.multiply(object->rowBytes, rows), 1)
            : !oneRow && isMultiple(use.pitch, object->rowBytes, 1)))
    return mistake(Ignored);
  if (flat)
    return std::nullopt;
  if (const std::optional<Element> scale = scaleOf(object->rowBytes);
      scale && !terms.has(width, HasUnits) && isMultiple(object->rowBytes, width, scale->size))
    return mistake(WidthInElements);
  if (const std::optional<Element> scale = scaleOf(width);
      scale && !terms.has(object->rowBytes, HasUnits) &&
      isMultiple(width, object->rowBytes, scale->size))
    return mistake(WidthInElements);
  // The first term of a 3D copy's start is its position in the row.
  Term column = use.start;
  while (terms[column].kind == Kind::Add && mentions(column, Kind::Pitch))
    column = terms[column].a;
  if (scaleOf(width) && terms.valueOf(column) > 0 && !terms.has(column, HasUnits))
    return mistake(WidthInElements);
  return std::nullopt;
}

} // namespace cuvet::analysis
