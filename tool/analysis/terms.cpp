#include "tool/analysis/terms.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cuvet::analysis {
namespace {

constexpr uint16_t kHeaviestValue = 300;
constexpr size_t kMostProducts = 24;
constexpr Term kEmptySlot = UINT32_MAX;
constexpr Term kPending = UINT32_MAX;

size_t hashOf(const Node &node) {
  constexpr uint64_t kMix = 0x9e3779b97f4a7c15;
  uint64_t hash = static_cast<uint64_t>(node.kind);
  for (const uint64_t part :
       {uint64_t{node.a} << 32 | node.b, uint64_t{node.c}, static_cast<uint64_t>(node.number)})
    hash = std::rotl((hash ^ part) * kMix, 29);
  return (hash * kMix) >> 32;
}

std::optional<int64_t> fold(Kind kind, int64_t left, int64_t right) {
  const auto a = static_cast<uint64_t>(left);
  const auto b = static_cast<uint64_t>(right);
  const bool divides = right != 0 && (right != -1 || left != INT64_MIN);
  switch (kind) {
  case Kind::Offset:
  case Kind::Add:
    return a + b;
  case Kind::Multiply:
    return a * b;
  case Kind::Divide:
    return divides ? std::optional(left / right) : std::nullopt;
  case Kind::Remainder:
    return divides ? std::optional(left % right) : std::nullopt;
  case Kind::ShiftLeft:
    return b < 64 ? std::optional<int64_t>(a << b) : std::nullopt;
  case Kind::ShiftRight:
    return b < 64 ? std::optional(left >> b) : std::nullopt;
  case Kind::And:
    return a & b;
  case Kind::Or:
    return a | b;
  default:
    return a ^ b;
  }
}

int64_t wrap(int64_t number, uint32_t signedBits) {
  const auto bits = static_cast<int32_t>(signedBits);
  return bits < 0 ? llvm::SignExtend64(number, -bits)
                  : number & llvm::maskTrailingOnes<uint64_t>(bits);
}

void accumulate(Polynomial &sum, Term product, int64_t coefficient) {
  const auto at =
      llvm::lower_bound(sum, product, [](auto &entry, Term key) { return entry.first < key; });
  if (at == sum.end() || at->first != product) {
    if (coefficient != 0)
      sum.insert(at, {product, coefficient});
  } else if ((at->second = *fold(Kind::Add, at->second, coefficient)) == 0) {
    sum.erase(at);
  }
}

} // namespace

Terms::Terms() {
  make({.kind = Kind::Constant, .number = 0});
  make({.kind = Kind::Constant, .number = 1});
  make({.kind = Kind::Absent});
}

void Terms::growTable() {
  const std::vector<Slot> old = std::exchange(
      table, std::vector<Slot>(std::max<size_t>(table.size() * 4, 64), {kEmptySlot, 0}));
  for (const Slot entry : old) {
    if (entry.term == kEmptySlot)
      continue;
    size_t slot = entry.hash & (table.size() - 1);
    while (table[slot].term != kEmptySlot)
      slot = (slot + 1) & (table.size() - 1);
    table[slot] = entry;
  }
}

// Most nodes are the first to be made of their newest operand, and are found through it, which
// spares a jump into a large table.
Term Terms::enter(const Node &node, Term fresh) {
  if (node.kind == Kind::Symbol || node.kind == Kind::Status || node.kind == Kind::Object)
    return fresh;
  const auto isSame = [&](Term term) {
    const Node &other = nodes[term];
    return other.kind == node.kind && other.a == node.a && other.b == node.b && other.c == node.c &&
           other.number == node.number;
  };
  if (const int count = operandCount(node.kind); count > 0) {
    Term &first = firstUses[std::max({node.a, count > 1 ? node.b : 0, count > 2 ? node.c : 0})];
    if (first == kEmptySlot)
      return first = fresh;
    if (isSame(first))
      return first;
  }
  if (inTable * 2 >= table.size())
    growTable();
  const uint32_t hash = hashOf(node);
  size_t slot = hash & (table.size() - 1);
  for (; table[slot].term != kEmptySlot; slot = (slot + 1) & (table.size() - 1))
    if (table[slot].hash == hash && isSame(table[slot].term))
      return table[slot].term;
  ++inTable;
  table[slot] = {fresh, hash};
  return fresh;
}

Term Terms::make(Node node) {
  // `shrink` has dropped the index.
  while (firstUses.size() < nodes.size()) {
    enter(nodes[firstUses.size()], firstUses.size());
    firstUses.push_back(kEmptySlot);
  }
  if (const Term known = enter(node, nodes.size()); known != nodes.size())
    return known;

  uint32_t weight = 1;
  const std::array operands{node.a, node.b, node.c};
  for (const Term operand : std::span(operands).first(operandCount(node.kind))) {
    node.traits |= nodes[operand].traits & ~IsConstant;
    weight += nodes[operand].weight;
  }
  switch (node.kind) {
  case Kind::Constant:
  case Kind::Site:
    node.traits = IsConstant;
    break;
  case Kind::SizeOf:
    node.traits = IsConstant | HasUnits;
    break;
  case Kind::Symbol:
    node.traits = HasUnknown | (node.a != 0 ? HasBlur : 0);
    break;
  case Kind::Status:
  case Kind::Unset:
    node.traits = HasUnknown;
    break;
  case Kind::Parameter:
    node.traits = HasInput;
    break;
  case Kind::Builtin:
    node.traits = HasThread;
    break;
  case Kind::Object:
    node.traits = HasObject;
    break;
  case Kind::Pitch:
    node.traits = HasUnknown | HasUnits;
    break;
  case Kind::Initial:
  case Kind::Mark:
  case Kind::Bytes:
    // The only objects with anything in them on entry are globals.
    node.traits |= node.traits & HasObject ? HasInput : 0;
    node.traits &= ~(HasObject | HasUnits | HasSelect);
    break;
  case Kind::Less:
  case Kind::Equal:
    node.traits &= ~(HasObject | HasUnits | HasSelect);
    weight = 1 + weight / 8;
    break;
  case Kind::Select:
    node.traits |= HasSelect;
    break;
  default:
    break;
  }
  node.weight = std::min<uint32_t>(weight, UINT16_MAX);
  nodes.push_back(node);
  firstUses.push_back(kEmptySlot);
  return nodes.size() - 1;
}

void Terms::shrink() {
  nodes.shrink_to_fit();
  firstUses = decltype(firstUses)();
  table = decltype(table)();
  inTable = 0;
  visits = decltype(visits)();
  searches = decltype(searches)();
  givenSums = decltype(givenSums)();
  lastGiven = kTrue;
  polynomials = decltype(polynomials)();
  choices = decltype(choices)();
  restrictions = decltype(restrictions)();
  assumptions = decltype(assumptions)();
}

void Terms::exchange(
    llvm::function_ref<void(std::vector<Node> &, std::deque<Object> &, int64_t &)> visit) {
  shrink();
  visit(nodes, objects, symbols);
  for (const auto [term, node] : llvm::enumerate(nodes))
    if (node.kind == Kind::Object && objects[node.number].global != 0)
      globals[objects[node.number].global] = term;
}

Term Terms::object(const Object &object) {
  if (const Term known = object.global != 0 ? globals.lookup(object.global) : 0)
    return known;
  objects.push_back(object);
  const Term made = make({.kind = Kind::Object, .number = std::ssize(objects) - 1});
  if (object.global != 0)
    globals[object.global] = made;
  return made;
}

Term Terms::build(Node node) {
  node.traits = 0;
  if (operandCount(node.kind) > 0 && node.a == kAbsent)
    return kAbsent;
  switch (node.kind) {
  case Kind::Index:
    return has(node.a, IsConstant) ? node.a : make(node);
  case Kind::Wrap:
    return buildWrap(node);
  case Kind::Tag:
    return tag(node.a, static_cast<Tag>(node.b), node.c, node.number);
  case Kind::Less:
    return less(node.a, constant(node.number));
  case Kind::Equal:
    return equal(node.a, constant(node.number));
  case Kind::Decision:
    return choose(node.a, node.b, node.c);
  case Kind::Select:
    return select(node.a, node.b, node.c);
  default:
    break;
  }
  const Term made = operandCount(node.kind) == 2 ? buildBinary(node) : make(node);
  if (nodes[made].weight <= kHeaviestValue || isCondition(made))
    return made;
  if (has(made, IsConstant))
    return constant(nodes[made].number);
  if (nodes[made].kind == Kind::Offset && nodes[nodes[made].a].weight < kHeaviestValue)
    return make({.kind = Kind::Offset, .a = nodes[made].a, .b = symbol()});
  lost.push_back(made);
  return symbol();
}

Term Terms::buildWrap(Node node) {
  node.number = 0;
  if (isCondition(node.a))
    return node.a;
  const std::optional<int64_t> exact = valueOf(node.a);
  if (!exact)
    return make(node);
  node.number = wrap(*exact, node.b);
  if (node.number == *exact)
    return node.a;
  if (node.c == kNoSite)
    return constant(node.number);
  node.traits = IsConstant | HasUnits;
  return make(node);
}

Term Terms::buildBinary(Node node) {
  node.number = 0;
  if (node.b == kAbsent)
    return kAbsent;
  const auto pointsToObject = [&](Term term) {
    return has(term, HasObject) && nodes[split(term).base].kind == Kind::Object;
  };
  // A CUdeviceptr is an integer.
  if (node.kind == Kind::Add && pointsToObject(node.b))
    std::swap(node.a, node.b);
  if (node.kind == Kind::Add && pointsToObject(node.a))
    node.kind = Kind::Offset;

  const std::optional<int64_t> left = valueOf(node.a);
  const std::optional<int64_t> right = valueOf(node.b);
  // A site's id differs from run to run, so it must not become a number.
  if (nodes[node.a].kind == Kind::Site || nodes[node.b].kind == Kind::Site)
    return node.kind == Kind::Multiply && right == -1 && left ? site(-*left) : symbol();
  if (node.kind == Kind::Offset) {
    if (right == 0)
      return node.a;
    if (const Node inner = nodes[node.a]; inner.kind == Kind::Offset)
      return offset(inner.a, add(inner.b, node.b));
    // An address with a constant offset has one form, however it was reached.
    if (right && !has(node.b, HasUnits))
      node.b = constant(*right);
    return make(node);
  }
  if (left && right) {
    const std::optional<int64_t> number = fold(node.kind, *left, *right);
    if (!number)
      return symbol();
    if (!has(node.a, HasUnits) && !has(node.b, HasUnits))
      return constant(*number);
    node.number = *number;
    node.traits = IsConstant;
    return make(node);
  }
  const bool product = node.kind == Kind::Multiply;
  if ((product || node.kind == Kind::And) && (left == 0 || right == 0))
    return kFalse;
  if ((node.kind == Kind::Add || node.kind == Kind::Or) && (left == 0 || right == 0))
    return left == 0 ? node.b : node.a;
  if (product && (node.a == kTrue || node.b == kTrue))
    return node.a == kTrue ? node.b : node.a;
  if (node.kind == Kind::Divide && node.b == kTrue)
    return node.a;
  if (node.kind == Kind::ShiftLeft && right && *right >= 0 && *right < 63)
    return multiply(node.a, constant(int64_t{1} << *right));
  if (isCondition(node.a) && isCondition(node.b) &&
      (node.kind == Kind::And || node.kind == Kind::Or))
    return node.kind == Kind::And ? both(node.a, node.b) : either(node.a, node.b);
  return make(node);
}

Term Terms::subtract(Term left, Term right) {
  if (nodes[left].kind == Kind::Offset || has(right, HasObject))
    if (const Address from = split(left), to = split(right); from.base == to.base)
      return add(from.offset, multiply(to.offset, constant(-1)));
  return add(left, multiply(right, constant(-1)));
}

Term Terms::tag(Term pointer, Tag tag, SiteId site, SiteId other) {
  const Node node = nodes[pointer];
  if (node.kind == Kind::Select)
    return select(node.a, this->tag(node.b, tag, site, other), this->tag(node.c, tag, site, other));
  if (tag == Tag::Uploaded || tag == Tag::Downloaded) {
    if (node.kind == Kind::Tag && node.b <= static_cast<uint32_t>(Tag::Downloaded))
      return this->tag(node.a, tag, site);
    const Kind base = nodes[split(pointer).base].kind;
    const bool mayPoint = base == Kind::Object || base == Kind::Parameter || base == Kind::Bytes ||
                          base == Kind::Initial;
    if (node.kind == Kind::Constant && node.a != kNoSite)
      return pointer;
    if (!mayPoint || !has(pointer, HasObject | HasInput))
      return symbol();
  }
  return make({.kind = Kind::Tag,
               .a = pointer,
               .b = static_cast<uint32_t>(tag),
               .c = site,
               .number = other});
}

Term Terms::select(Term condition, Term then, Term otherwise) {
  if (condition <= kTrue)
    return condition == kTrue ? then : otherwise;
  for (const bool taken : {true, false}) {
    Term &arm = taken ? then : otherwise;
    while (nodes[arm].kind == Kind::Select) {
      const Node inner = nodes[arm];
      const Term decided = restrict(inner.a, taken ? condition : negate(condition));
      if (decided > kTrue)
        break;
      arm = decided == kTrue ? inner.b : inner.c;
    }
  }
  if (then == otherwise || (has(then, IsConstant) && valueOf(then) == valueOf(otherwise)))
    return then;
  if (isCondition(then) && isCondition(otherwise))
    return choose(condition, then, otherwise);
  if (const Node inner = nodes[otherwise]; inner.kind == Kind::Select && inner.b == then)
    return select(either(condition, inner.a), then, inner.c);
  if (const Node inner = nodes[then]; inner.kind == Kind::Select && inner.c == otherwise)
    return select(both(condition, inner.a), inner.b, otherwise);
  if (nodes[then].kind == Kind::Symbol && nodes[otherwise].kind == Kind::Symbol)
    return symbol();
  const Term made = make({.kind = Kind::Select, .a = condition, .b = then, .c = otherwise});
  if (nodes[made].weight <= kHeaviestValue)
    return made;
  lost.push_back(made);
  return symbol();
}

Address Terms::split(Term pointer) {
  Address address{.base = pointer};
  while (true) {
    const Node node = nodes[address.base];
    if (node.kind == Kind::Offset)
      address.offset = add(node.b, address.offset);
    else if (node.kind == Kind::Tag)
      address.tags.push_back(address.base);
    else if (node.kind == Kind::Wrap && !(node.traits & IsConstant))
      address.truncated = node.c;
    else
      return address;
    address.base = node.a;
  }
}

const Node *Terms::findTag(const Address &address, Tag tag) const {
  for (const Term term : address.tags)
    if (nodes[term].b == static_cast<uint32_t>(tag))
      return &nodes[term];
  return nullptr;
}

/// Multiplies two products, keeping their factors in order.
Term Terms::product(Term left, Term right) {
  llvm::SmallVector<Term> factors;
  for (Term rest : {left, right}) {
    for (; nodes[rest].kind == Kind::Multiply; rest = nodes[rest].a)
      factors.push_back(nodes[rest].b);
    if (rest != kTrue)
      factors.push_back(rest);
  }
  llvm::sort(factors);
  Term made = kTrue;
  for (const Term factor : factors)
    made = made == kTrue ? factor : make({.kind = Kind::Multiply, .a = made, .b = factor});
  return made;
}

Polynomial Terms::expand(Term term) {
  const Node node = nodes[term];
  Polynomial sum;
  if (node.kind == Kind::Add || node.kind == Kind::Offset) {
    sum = polynomial(node.a);
    for (const auto &[factors, coefficient] : polynomial(node.b))
      accumulate(sum, factors, coefficient);
  } else if (node.kind == Kind::Multiply) {
    const Polynomial right = polynomial(node.b);
    for (const auto &[first, times] : polynomial(node.a))
      for (const auto &[second, more] : right)
        accumulate(sum, product(first, second), *fold(Kind::Multiply, times, more));
  } else if (node.kind == Kind::Divide && valueOf(node.b) > 0) {
    const int64_t divisor = nodes[node.b].number;
    sum = polynomial(node.a);
    if (llvm::any_of(sum, [&](const auto &entry) { return entry.second % divisor != 0; }))
      return {{term, 1}};
    for (auto &entry : sum)
      entry.second /= divisor;
  } else {
    return {{term, 1}};
  }
  return sum.size() <= kMostProducts ? sum : Polynomial{{symbol(), 1}};
}

Polynomial Terms::polynomial(Term term) {
  while (!has(term, IsConstant) &&
         (nodes[term].kind == Kind::Wrap || nodes[term].kind == Kind::Tag))
    term = nodes[term].a;
  if (const std::optional<int64_t> number = valueOf(term))
    return number == 0 ? Polynomial{} : Polynomial{{kTrue, *number}};
  if (operandCount(nodes[term].kind) != 2)
    return {{term, 1}};
  if (const auto known = polynomials.find(term); known != polynomials.end())
    return known->second;
  const Polynomial sum = expand(term);
  return polynomials[term] = sum;
}

void Terms::forEachPart(Term term, llvm::function_ref<bool(Term)> descend) const {
  const Node node = nodes[term];
  if (!descend(term) || isCondition(term))
    return;
  if (node.kind == Kind::Select) {
    forEachPart(node.b, descend);
    forEachPart(node.c, descend);
  } else if (node.kind >= Kind::Index) {
    forEachPart(node.a, descend);
    if (operandCount(node.kind) == 2)
      forEachPart(node.b, descend);
  }
}

std::optional<int64_t> Terms::evaluate(Term term,
                                       std::span<const std::optional<int64_t>> builtins) const {
  const Node &node = nodes[term];
  if (node.traits & IsConstant)
    return node.number;
  if (node.kind == Kind::Builtin)
    return builtins[node.number];
  const std::optional<int64_t> a =
      node.kind >= Kind::Index ? evaluate(node.a, builtins) : std::nullopt;
  if (!a)
    return std::nullopt;
  switch (node.kind) {
  case Kind::Index:
  case Kind::Tag:
    return a;
  case Kind::Wrap:
    return wrap(*a, node.b);
  case Kind::Less:
    return *a < node.number;
  case Kind::Equal:
    return *a == node.number;
  case Kind::Decision:
  case Kind::Select:
    return evaluate(*a != 0 ? node.b : node.c, builtins);
  default:
    const std::optional<int64_t> b = evaluate(node.b, builtins);
    return b ? fold(node.kind, *a, *b) : std::nullopt;
  }
}

Term Rewriter::operator()(Term term) {
  if (term <= kAbsent)
    return term;
  if (const Term known = resultOf(term); known != kPending)
    return known;
  const std::optional<Term> replaced = replace(term);
  const Term made = replaced ? *replaced : rebuild(term);
  return resultOf(term) = made;
}

Term &Rewriter::resultOf(Term term) {
  if (&from == &to)
    return few.try_emplace(term, kPending).first->second;
  all.resize(from.size(), kPending);
  return all[term];
}

Term Rewriter::copyObject(Term term) {
  const Object original = *from.objectOf(term);
  // A pitched object's extent mentions the object.
  const Term made = resultOf(term) = to.object(original);
  for (Term Object::*const part : {&Object::extent, &Object::rowBytes, &Object::exists}) {
    const Term rewritten = (*this)(original.*part);
    to.objectOf(made)->*part = rewritten;
  }
  return made;
}

Term Rewriter::rebuild(Term term) {
  Node node = from[term];
  if (operandCount(node.kind) == 0) {
    if (&from == &to)
      return term;
    if (node.kind == Kind::Symbol || node.kind == Kind::Status)
      return to.symbol(node.kind, node.a);
    return node.kind == Kind::Object ? copyObject(term) : to.build(node);
  }
  // Doing the atom last keeps it the newest, and so on top.
  if (node.kind == Kind::Decision) {
    const Term then = (*this)(node.b);
    const Term otherwise = (*this)(node.c);
    // An atom that is left as it was is not yet a condition.
    const Term atom = (*this)(node.a);
    return to.choose(to.isCondition(atom) ? atom : to.build(to[atom]), then, otherwise);
  }
  node.a = (*this)(node.a);
  if (node.kind == Kind::Select && node.a <= kTrue)
    return (*this)(node.a == kTrue ? node.b : node.c);
  if (operandCount(node.kind) >= 2)
    node.b = (*this)(node.b);
  if (operandCount(node.kind) == 3)
    node.c = (*this)(node.c);
  return to.build(node);
}

} // namespace cuvet::analysis
