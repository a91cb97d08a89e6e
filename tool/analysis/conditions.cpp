#include "tool/analysis/terms.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace cuvet::analysis {
namespace {

/// A condition that takes more steps than this to make becomes an unknown.
constexpr int kMostCombinations = 300;

/// Walks two diagrams together, in search of a path on which the first holds, the second is as
/// `wanted`, and the comparisons do not contradict each other.
class Search {
public:
  Search(const Terms &terms, Term wanted) : terms(terms), wanted(wanted) {}

  bool finds(Term first, Term second) { return search(first, second) == kFound; }

private:
  static constexpr int kMostSteps = 500;
  static constexpr int kFound = -1;

  struct Fact {
    const Node *atom;
    bool holds;
  };

  /// Unless it finds a path, gives the index of the first fact that its failure rests on.
  int search(Term first, Term second) {
    const int here = facts.size();
    if (first == kFalse || (second <= kTrue && second != wanted) ||
        (first == second && wanted == kFalse))
      return here;
    if ((first == kTrue && second == wanted) || ++steps > kMostSteps)
      return kFound;
    if (failed.contains({first, second}))
      return here;
    const auto atomOf = [&](Term term) { return term <= kTrue ? 0 : terms[term].a; };
    const Term top = std::max(atomOf(first), atomOf(second));
    int cause = here;
    for (const bool holds : {true, false}) {
      const auto part = [&](Term term) {
        return atomOf(term) != top ? term : holds ? terms[term].b : terms[term].c;
      };
      if (part(first) == kFalse)
        continue;
      facts.push_back({&terms[top], holds});
      const bool mayRecur = ++sums[terms[top].a % sums.size()] > 1;
      const std::optional<int> conflict = mayRecur ? contradiction() : std::nullopt;
      cause = std::min(cause, conflict ? *conflict : search(part(first), part(second)));
      --sums[terms[top].a % sums.size()];
      facts.pop_back();
      if (cause == kFound)
        return cause;
    }
    if (cause == here)
      failed.insert({first, second});
    return cause;
  }

  /// If the facts about the last one's sum leave it no value, gives the first of them.
  std::optional<int> contradiction() const {
    const Term sum = facts.back().atom->a;
    const auto same = [&](const Fact &fact) { return fact.atom->a == sum; };
    const Fact *oldest = llvm::find_if(facts, same);
    int64_t low = INT64_MIN;
    int64_t high = INT64_MAX;
    const auto about = llvm::make_filter_range(llvm::make_range(oldest, facts.end()), same);
    for (const auto [atom, holds] : about) {
      if (holds)
        high =
            std::min(high, atom->number - (atom->kind == Kind::Less && atom->number != INT64_MIN));
      if (holds == (atom->kind == Kind::Equal))
        low = std::max(low, atom->number);
    }
    const auto excludes = [&](const Fact &fact) {
      return fact.atom->kind == Kind::Equal && !fact.holds && fact.atom->number == low;
    };
    if (low > high || (low == high && llvm::any_of(about, excludes)))
      return oldest - facts.begin();
    return std::nullopt;
  }

  const Terms &terms;
  const Term wanted;
  llvm::SmallVector<Fact, 32> facts;
  /// How many of the facts are about each sum, by its last bits.
  std::array<uint16_t, 128> sums{};
  llvm::SmallDenseSet<std::pair<Term, Term>, 16> failed;
  int steps = 0;
};

} // namespace

Term Terms::decision(Term atom, Term then, Term otherwise) {
  return then == otherwise ? then
                           : make({.kind = Kind::Decision, .a = atom, .b = then, .c = otherwise});
}

Term Terms::choose(Term condition, Term then, Term otherwise) {
  fuel = kMostCombinations;
  const Term made = combine(condition, then, otherwise);
  if (made != kAbsent)
    return made;
  const Term blur =
      decision(make({.kind = Kind::Equal, .a = symbol(Kind::Symbol, true)}), kTrue, kFalse);
  return choices[{condition, then, otherwise}] = blur;
}

/// Gives `kAbsent` once the fuel is spent.
Term Terms::combine(Term condition, Term then, Term otherwise) {
  if (condition <= kTrue || then == otherwise)
    return condition == kFalse ? otherwise : then;
  if (then == kTrue && otherwise == kFalse)
    return condition;
  const auto atomOf = [&](Term term) { return term <= kTrue ? 0 : nodes[term].a; };
  const Term top = std::max({atomOf(condition), atomOf(then), atomOf(otherwise)});
  // A blur is newer than the atoms above it, so it cannot be part of a larger result.
  if (const auto known = choices.find({condition, then, otherwise}); known != choices.end())
    return atomOf(known->second) <= top || fuel == kMostCombinations ? known->second : kAbsent;
  if (--fuel < 0)
    return kAbsent;
  const auto side = [&](bool holds) {
    const auto part = [&](Term term) {
      return atomOf(term) != top ? term : holds ? nodes[term].b : nodes[term].c;
    };
    return combine(part(condition), part(then), part(otherwise));
  };
  const Term high = side(true);
  const Term low = high == kAbsent ? kAbsent : side(false);
  if (low == kAbsent)
    return kAbsent;
  const Term made = decision(top, high, low);
  return choices[{condition, then, otherwise}] = made;
}

Term Terms::restrict(Term condition, Term given) {
  fuel = kMostCombinations;
  const Term made = simplify(condition, given);
  return made == kAbsent ? condition : made;
}

Term Terms::simplify(Term condition, Term given) {
  if (condition <= kTrue || given <= kTrue)
    return condition;
  if (condition == given)
    return kTrue;
  if (const auto known = restrictions.find({condition, given}); known != restrictions.end())
    return known->second;
  if (given == kAbsent || --fuel < 0)
    return kAbsent;
  const Node node = nodes[condition];
  const Node care = nodes[given];
  Term made = kFalse;
  if (care.a > node.a) {
    made = simplify(condition, combine(care.b, kTrue, care.c));
  } else if (care.a == node.a && (care.b == kFalse || care.c == kFalse)) {
    made = care.b == kFalse ? simplify(node.c, care.c) : simplify(node.b, care.b);
  } else {
    const Term then = simplify(node.b, care.a == node.a ? care.b : given);
    const Term otherwise = simplify(node.c, care.a == node.a ? care.c : given);
    made = then == kAbsent || otherwise == kAbsent ? kAbsent : decision(node.a, then, otherwise);
  }
  return made == kAbsent ? made : restrictions[{condition, given}] = made;
}

Term Terms::succeed(Term condition) {
  for (const Term atom : atomsOf(condition))
    if (const Node node = nodes[atom]; nodes[node.a].kind == Kind::Status) {
      const Term holds = build({.kind = node.kind, .a = kFalse, .number = node.number});
      condition = restrict(condition, decision(atom, holds, holds == kTrue ? kFalse : kTrue));
    }
  return condition;
}

bool Terms::finds(Term first, Term second, Term wanted) const {
  const auto [entry, added] = searches.try_emplace({first, second, wanted});
  if (added)
    entry->second = Search(*this, wanted).finds(first, second);
  return entry->second;
}

bool Terms::satisfiable(Term condition, Term also) const { return finds(condition, also, kTrue); }

bool Terms::implies(Term given, Term condition) const { return !finds(given, condition, kFalse); }

/// Brings a comparison to the form `sum < number` or `sum == number`, so that one fact is one atom.
Term Terms::compare(Kind kind, Term left, Term right) {
  const bool ordering = kind == Kind::Less;
  if (left == kAbsent || right == kAbsent)
    return compare(kind, symbol(), kFalse);
  if (const std::optional<int64_t> first = valueOf(left), second = valueOf(right); first && second)
    return (ordering ? first < second : first == second) ? kTrue : kFalse;
  for (const bool first : {true, false}) {
    Term side = first ? left : right;
    if (!ordering && valueOf(first ? right : left) == 0 &&
        findTag(split(side), Tag::InHostContainer))
      return kFalse;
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

llvm::SmallVector<Term> Terms::atomsOf(Term condition) const {
  llvm::SmallVector<Term> atoms;
  visits.resize(nodes.size());
  const auto isNew = [&, walk = ++walks](Term term) {
    return std::exchange(visits[term], walk) != walk;
  };
  for (llvm::SmallVector<Term, 32> pending{condition}; !pending.empty();) {
    const Term next = pending.pop_back_val();
    if (next <= kTrue || !isNew(next))
      continue;
    if (isNew(nodes[next].a))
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
    const Term made = how == Quantifier::Keep
                          ? choose(decision(node.a, kTrue, kFalse), then, otherwise)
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

/// Whether two conditions compare any of the same sums. The first rarely changes between calls.
bool Terms::isAbout(Term given, Term condition) {
  if (std::exchange(lastGiven, given) != given) {
    givenSums.clear();
    for (const Term atom : atomsOf(given))
      givenSums.insert(nodes[atom].a);
  }
  return llvm::any_of(atomsOf(condition),
                      [&](Term atom) { return givenSums.contains(nodes[atom].a); });
}

Term Terms::assuming(Term value, Term given) {
  if (!has(value, HasSelect) || given == kTrue)
    return value;
  if (const auto known = assumptions.find({value, given}); known != assumptions.end())
    return known->second;
  Rewriter *self = nullptr;
  Rewriter rewriter(*this, *this, [&](Term term) -> std::optional<Term> {
    const Node node = nodes[term];
    if (!(node.traits & HasSelect))
      return term;
    if (node.kind != Kind::Select)
      return std::nullopt;
    const bool related = isAbout(given, node.a);
    if (related && implies(given, node.a))
      return (*self)(node.b);
    if (related && !satisfiable(given, node.a))
      return (*self)(node.c);
    const Term then = (*self)(node.b);
    const Term otherwise = (*self)(node.c);
    return then == node.b && otherwise == node.c ? term : select(node.a, then, otherwise);
  });
  self = &rewriter;
  const Term made = rewriter(value);
  assumptions[{made, given}] = made;
  return assumptions[{value, given}] = made;
}

} // namespace cuvet::analysis
