#include "tool/analysis/terms.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace cuvet::analysis {
namespace {

/// Walks a diagram in search of a path whose comparisons do not contradict each other.
class Search {
public:
  explicit Search(const Terms &terms) : terms(terms) {}

  bool finds(Term condition) {
    if (condition <= kTrue || ++steps > kMostSteps)
      return condition != kFalse;
    const Node node = terms[condition];
    return tries(terms[node.a], true, node.b) || tries(terms[node.a], false, node.c);
  }

private:
  static constexpr int kMostSteps = 2000;

  struct Bounds {
    int64_t low = INT64_MIN;
    int64_t high = INT64_MAX;
  };

  bool tries(const Node &atom, bool holds, Term rest) {
    if (rest == kFalse)
      return false;
    const Bounds before = bounds.lookup(atom.a);
    const size_t exclusions = excluded.size();
    Bounds after = before;
    if (atom.kind == Kind::Equal && !holds)
      excluded.emplace_back(atom.a, atom.number);
    else if (atom.kind == Kind::Less && holds)
      after.high = std::min(after.high, atom.number - (atom.number != INT64_MIN));
    else
      after.low = std::max(after.low, atom.number);
    if (atom.kind == Kind::Equal && holds)
      after.high = std::min(after.high, atom.number);

    bounds[atom.a] = after;
    const bool empty =
        after.low > after.high ||
        (after.low == after.high && llvm::is_contained(excluded, std::pair(atom.a, after.low)));
    const bool found = !empty && finds(rest);
    bounds[atom.a] = before;
    excluded.resize(exclusions);
    return found;
  }

  const Terms &terms;
  llvm::SmallDenseMap<Term, Bounds, 16> bounds;
  llvm::SmallVector<std::pair<Term, int64_t>> excluded;
  int steps = 0;
};

} // namespace

Term Terms::decision(Term atom, Term then, Term otherwise) {
  return then == otherwise ? then
                           : make({.kind = Kind::Decision, .a = atom, .b = then, .c = otherwise});
}

Term Terms::choose(Term condition, Term then, Term otherwise) {
  if (condition <= kTrue || then == otherwise)
    return condition == kFalse ? otherwise : then;
  if (then == kTrue && otherwise == kFalse)
    return condition;
  if (const auto known = choices.find({condition, then, otherwise}); known != choices.end())
    return known->second;
  const auto atomOf = [&](Term term) { return term <= kTrue ? 0 : nodes[term].a; };
  const Term top = std::max({atomOf(condition), atomOf(then), atomOf(otherwise)});
  const auto side = [&](bool holds) {
    const auto part = [&](Term term) {
      return atomOf(term) != top ? term : holds ? nodes[term].b : nodes[term].c;
    };
    return choose(part(condition), part(then), part(otherwise));
  };
  const Term high = side(true);
  const Term made = decision(top, high, side(false));
  return choices[{condition, then, otherwise}] = made;
}

Term Terms::restrict(Term condition, Term given) {
  if (condition <= kTrue || given <= kTrue)
    return condition;
  if (condition == given)
    return kTrue;
  if (const auto known = restrictions.find({condition, given}); known != restrictions.end())
    return known->second;
  const Node node = nodes[condition];
  const Node care = nodes[given];
  Term made = kFalse;
  if (care.a > node.a) {
    made = restrict(condition, either(care.b, care.c));
  } else if (care.a == node.a && (care.b == kFalse || care.c == kFalse)) {
    made = care.b == kFalse ? restrict(node.c, care.c) : restrict(node.b, care.b);
  } else {
    const Term then = restrict(node.b, care.a == node.a ? care.b : given);
    made = decision(node.a, then, restrict(node.c, care.a == node.a ? care.c : given));
  }
  return restrictions[{condition, given}] = made;
}

bool Terms::satisfiable(Term condition) const { return Search(*this).finds(condition); }

/// Brings a comparison to the form `sum < number` or `sum == number`, so that one fact is one atom.
Term Terms::compare(Kind kind, Term left, Term right) {
  const bool ordering = kind == Kind::Less;
  if (left == kAbsent || right == kAbsent)
    return compare(kind, symbol(), kFalse);
  for (const bool first : {true, false}) {
    Term side = first ? left : right;
    while (!has(side, IsConstant) &&
           (nodes[side].kind == Kind::Wrap || nodes[side].kind == Kind::Tag))
      side = nodes[side].a;
    const Node node = nodes[side];
    const Term other = first ? right : left;
    const bool small = nodes[other].weight * node.weight < 200;
    if (node.kind != Kind::Decision &&
        (node.kind != Kind::Select || !(small || has(other, IsConstant))))
      continue;
    const auto with = [&](Term arm) {
      return first ? compare(kind, arm, right) : compare(kind, left, arm);
    };
    if (node.kind == Kind::Decision)
      return choose(side, with(kTrue), with(kFalse));
    const Term then = with(node.b);
    return choose(node.a, then, with(node.c));
  }

  Polynomial sum = polynomial(add(left, multiply(right, constant(-1))));
  int64_t number = 0;
  if (!sum.empty() && sum.front().first == kTrue) {
    number = static_cast<int64_t>(-static_cast<uint64_t>(sum.front().second));
    sum.erase(sum.begin());
  }
  if (sum.empty())
    return (ordering ? 0 < number : number == 0) ? kTrue : kFalse;
  const auto isDistinct = [&](const std::pair<Term, int64_t> &entry) {
    const Object *object = objectOf(entry.first);
    return nodes[entry.first].kind == Kind::Function || (object && !object->vague);
  };
  // No object is at null or at another, and a vague one is not at null either.
  if (!ordering && (llvm::all_of(sum, isDistinct) || (sum.size() == 1 && objectOf(sum[0].first))))
    return kFalse;
  if (number == INT64_MIN ||
      llvm::any_of(sum, [](const auto &entry) { return entry.second == INT64_MIN; }))
    return compare(kind, symbol(), kFalse);

  int64_t divisor = 0;
  for (const auto &entry : sum)
    divisor = std::gcd(divisor, entry.second);
  const bool flipped = sum.front().second < 0;
  if (!ordering && number % divisor != 0)
    return kFalse;
  number = llvm::divideCeilSigned(number, divisor);
  if (flipped)
    number = ordering ? 1 - number : -number;
  Term canonical = kFalse;
  for (const auto &[factors, coefficient] : sum) {
    const Term scaled = multiply(factors, constant(coefficient / (flipped ? -divisor : divisor)));
    canonical =
        canonical == kFalse ? scaled : make({.kind = Kind::Add, .a = canonical, .b = scaled});
  }
  const Term atom = make({.kind = kind, .a = canonical, .number = number});
  return ordering && flipped ? decision(atom, kFalse, kTrue) : decision(atom, kTrue, kFalse);
}

Term Terms::less(Term left, Term right) {
  if (has(left, IsConstant) && has(right, IsConstant))
    return nodes[left].number < nodes[right].number ? kTrue : kFalse;
  return compare(Kind::Less, left, right);
}

Term Terms::equal(Term left, Term right) {
  if (has(left, IsConstant) && has(right, IsConstant))
    return nodes[left].number == nodes[right].number ? kTrue : kFalse;
  return compare(Kind::Equal, left, right);
}

llvm::SmallVector<Term> Terms::atomsOf(Term condition) const {
  llvm::SmallVector<Term> atoms;
  llvm::SmallDenseSet<Term, 16> seen;
  for (llvm::SmallVector<Term> pending{condition}; !pending.empty();) {
    const Term next = pending.pop_back_val();
    if (next <= kTrue || !seen.insert(next).second)
      continue;
    if (seen.insert(nodes[next].a).second)
      atoms.push_back(nodes[next].a);
    pending.append({nodes[next].b, nodes[next].c});
  }
  return atoms;
}

Term Terms::quantify(Term condition, llvm::function_ref<Quantifier(Term)> quantifier) {
  llvm::SmallDenseMap<Term, Term, 16> done;
  const auto visit = [&](const auto &self, Term term) -> Term {
    if (term <= kTrue)
      return term;
    if (const auto known = done.find(term); known != done.end())
      return known->second;
    const Node node = nodes[term];
    const Term then = self(self, node.b);
    const Term otherwise = self(self, node.c);
    const Quantifier how = quantifier(node.a);
    const Term made = how == Quantifier::Keep     ? decision(node.a, then, otherwise)
                      : how == Quantifier::Exists ? either(then, otherwise)
                                                  : both(then, otherwise);
    return done[term] = made;
  };
  return visit(visit, condition);
}

bool Terms::isSelective(Term atom) const {
  const Node &node = nodes[atom];
  return node.kind == Kind::Equal && !(node.traits & HasThread) &&
         nodes[node.a].kind != Kind::Status;
}

Term Terms::assuming(Term value, Term given) {
  if (!has(value, HasSelect) || given == kTrue)
    return value;
  Rewriter *self = nullptr;
  Rewriter rewriter(*this, *this, [&](Term term) -> std::optional<Term> {
    const Node node = nodes[term];
    if (!(node.traits & HasSelect))
      return term;
    if (node.kind != Kind::Select)
      return std::nullopt;
    if (implies(given, node.a))
      return (*self)(node.b);
    if (!satisfiable(both(given, node.a)))
      return (*self)(node.c);
    return std::nullopt;
  });
  self = &rewriter;
  return rewriter(value);
}

} // namespace cuvet::analysis
