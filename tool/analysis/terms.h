// Symbolic values: what a function computes, in terms of what its caller gives it.
//
// Terms are shared, so two with the same structure are the same id. Where paths join, a value that
// differs becomes a `Select` on the condition that tells the paths apart, so one state stands for
// all paths. A condition is a binary decision diagram over comparisons, with the newest on top.
// Integers are mathematical, except where a `Wrap` meets a constant.
#pragma once

#include "tool/analysis/program.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <functional>

namespace cuvet::analysis {

using Term = uint32_t;
constexpr Term kFalse = 0; ///< Also the number 0.
constexpr Term kTrue = 1;  ///< Also the number 1.
constexpr Term kAbsent = 2;

enum class Kind : uint8_t {
  Constant, ///< A null pointer has its site in a.
  Absent,
  Site,   ///< The site `number`, as the value of a mark. It may be negated, but is no number.
  SizeOf, ///< Of type a.
  Symbol, ///< An unknown. One that stands for a blurred condition has a set.
  Status, ///< An unknown that is usually 0: the status of a CUDA call.
  Unset,  ///< What a variable declared at site a starts with.
  Parameter,
  Builtin,
  Function,
  Object, ///< The address of an object.
  // These have the term a.
  Pitch,   ///< Of object a.
  Initial, ///< The b bytes at address a, on entry.
  Mark,    ///< Mark b of what a points to, on entry.
  Bytes,   ///< All the bytes from address a, on entry.
  Index,   ///< An offset within an array of `number` bytes.
  Wrap,    ///< As an integer of b bits, signed if negative, at site c.
  Tag,     ///< A pointer, with `Tag` b from site c.
  Less,    ///< a < number. This and Equal are the atoms of conditions.
  Equal,
  // These have the terms a and b.
  Offset,
  Add,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  // These are a ? b : c.
  Decision, ///< A condition, whose a is an atom.
  Select,   ///< A value, whose a is a condition.
};

inline int operandCount(Kind kind) {
  return kind >= Kind::Decision ? 3 : kind >= Kind::Offset ? 2 : kind >= Kind::Pitch ? 1 : 0;
}

/// What happened to a pointer on its way.
enum class Tag : uint8_t {
  Uploaded,
  Downloaded,
  DeviceView, ///< The device's own address for the object.
  InHostContainer,
  InDeviceContainer,
  Forgotten, ///< Left unset by a callee, whose parameter is at site c and allocation at `number`.
};

enum Trait : uint8_t {
  IsConstant = 1, ///< Its value is in `number`.
  HasInput = 2,
  HasUnknown = 4,
  HasThread = 8,
  HasSelect = 16,
  HasUnits = 32, ///< A sizeof, a pitch or an overflow, which folding would lose.
  HasObject = 64,
  HasBlur = 128, ///< It depends on a condition that grew too large, and became an unknown.
};

struct Node {
  Kind kind{};
  uint8_t traits = 0;
  uint16_t weight = 1;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
  int64_t number = 0;
};

/// What never changes about a variable or an allocation.
struct Object {
  Space space = Space::Unknown;
  Family family = Family::None;
  std::string_view allocator;
  std::string_view name;
  Term extent = kAbsent;
  Term rowBytes = kAbsent; ///< Of a pitched allocation.
  Term exists = kTrue;     ///< When it is made.
  SiteId origin = kNoSite;
  SiteId via = kNoSite; ///< The call that made it, in the function being analysed.
  TypeId element = 0;
  GlobalId global = 0;
  FieldId field = 0;
  ir::Storage storage = ir::Storage::Local;
  /// It stands for any of several objects, so only its kind is known.
  bool vague = false;
};

/// A pointer taken apart.
struct Address {
  Term base = kAbsent;
  Term offset = kFalse;
  SiteId truncated = kNoSite;
  llvm::SmallVector<Term, 1> tags;
};

/// After the IR's builtins come the trips of a kernel's loops, outermost first, and then of a
/// host's.
constexpr int kFirstTrip = ir::kBuiltins;
constexpr int kHostTrip = kFirstTrip + 3;
using Coordinates = std::array<std::optional<int64_t>, kHostTrip + 1>;

/// A sum of products with whole coefficients, sorted by product. The product kTrue is the constant.
using Polynomial = llvm::SmallVector<std::pair<Term, int64_t>, 4>;

class Terms {
public:
  Terms();

  const Node &operator[](Term term) const { return nodes[term]; }
  bool has(Term term, uint8_t traits) const { return (nodes[term].traits & traits) != 0; }
  std::optional<int64_t> valueOf(Term term) const {
    return has(term, IsConstant) ? std::optional(nodes[term].number) : std::nullopt;
  }
  size_t size() const { return nodes.size(); }
  /// Drops what only speeds up new terms.
  void shrink();
  /// Lets all that an arena is made of be read or replaced.
  void exchange(
      llvm::function_ref<void(std::vector<Node> &, std::deque<Object> &, int64_t &symbols)> visit);

  Term constant(int64_t number) {
    return number == 0 || number == 1 ? number : make({.kind = Kind::Constant, .number = number});
  }
  Term site(int64_t id) {
    return id == kNoSite ? kFalse : make({.kind = Kind::Site, .number = id});
  }
  Term symbol(Kind kind = Kind::Symbol, bool blur = false) {
    return make({.kind = kind, .a = blur, .number = ++symbols});
  }
  /// A global is made only once.
  Term object(const Object &object);
  Object *objectOf(Term term) {
    return nodes[term].kind == Kind::Object ? &objects[nodes[term].number] : nullptr;
  }
  const Object *objectOf(Term term) const { return const_cast<Terms *>(this)->objectOf(term); }
  /// Simplifies a node of any kind.
  Term build(Node node);
  Term build(Kind kind, Term a, Term b = 0) { return build({.kind = kind, .a = a, .b = b}); }
  Term offset(Term pointer, Term bytes) { return build(Kind::Offset, pointer, bytes); }
  Term offsetBy(Term pointer, int64_t bytes) { return offset(pointer, constant(bytes)); }
  Term add(Term left, Term right) { return build(Kind::Add, left, right); }
  Term subtract(Term left, Term right);
  Term multiply(Term left, Term right) { return build(Kind::Multiply, left, right); }
  Term tag(Term pointer, Tag tag, SiteId site, SiteId other = kNoSite);
  Term select(Term condition, Term then, Term otherwise);

  Address split(Term pointer);
  const Node *findTag(const Address &address, Tag tag) const;
  Polynomial polynomial(Term term);
  /// Visits each term that a value is made of, but not those in its conditions or addresses.
  void forEachPart(Term term, llvm::function_ref<bool(Term)> descend) const;
  /// With `builtins` for the thread's coordinates.
  std::optional<int64_t> evaluate(Term term,
                                  std::span<const std::optional<int64_t>> builtins) const;

  // Conditions, in conditions.cpp.
  bool isCondition(Term term) const { return term <= kTrue || nodes[term].kind == Kind::Decision; }
  Term less(Term left, Term right) { return compare(Kind::Less, left, right); }
  Term equal(Term left, Term right) { return compare(Kind::Equal, left, right); }
  Term truth(Term value) { return isCondition(value) ? value : negate(equal(value, kFalse)); }
  Term choose(Term condition, Term then, Term otherwise);
  Term negate(Term condition) { return choose(condition, kFalse, kTrue); }
  Term both(Term left, Term right) { return choose(left, right, kFalse); }
  Term either(Term left, Term right) { return choose(left, kTrue, right); }
  /// A simpler condition that agrees with this one wherever `given` holds.
  Term restrict(Term condition, Term given);
  /// Says yes where it cannot tell.
  bool satisfiable(Term condition, Term also = kTrue) const;
  bool implies(Term given, Term condition) const;
  llvm::SmallVector<Term> atomsOf(Term condition) const;
  enum class Quantifier : uint8_t { Keep, Exists, ForAll };
  Term quantify(Term condition, llvm::function_ref<Quantifier(Term atom)> quantifier);
  /// Whether an atom picks a mode, so that it may be tied to another in a way that cannot be seen.
  /// Bounds, a thread's coordinates and statuses are not.
  bool isSelective(Term atom) const;
  /// Takes every status to be a success.
  Term succeed(Term condition);
  /// Resolves the choices in a value that `given` decides.
  Term assuming(Term value, Term given);

  /// Values that grew too large and became unknowns. Whatever they pointed to is out of sight.
  std::vector<Term> lost;

private:
  struct Slot {
    Term term;
    uint32_t hash;
  };

  void growTable();
  /// Gives the term that is like `node`, or else notes that `fresh` is.
  Term enter(const Node &node, Term fresh);
  Term make(Node node);
  Term buildBinary(Node node);
  Term buildWrap(Node node);
  Term compare(Kind kind, Term left, Term right);
  Term decision(Term atom, Term then, Term otherwise);
  Term combine(Term condition, Term then, Term otherwise);
  Term simplify(Term condition, Term given);
  bool finds(Term first, Term second, Term wanted) const;
  bool isAbout(Term given, Term condition);
  Term product(Term left, Term right);
  Polynomial expand(Term term);

  std::vector<Node> nodes;
  std::vector<Term> firstUses; ///< For each node, the first whose newest operand it is.
  std::vector<Slot> table;     ///< Open addressing over the other nodes that can recur.
  size_t inTable = 0;
  /// The last walk that came to each node.
  mutable std::vector<uint32_t> visits;
  mutable uint32_t walks = 0;
  mutable llvm::DenseMap<std::tuple<Term, Term, Term>, bool> searches;
  std::deque<Object> objects;
  int64_t symbols = 0;
  int fuel = 0; ///< What is left for the operation on conditions that is under way.
  llvm::DenseMap<GlobalId, Term> globals;
  llvm::DenseMap<Term, Polynomial> polynomials;
  llvm::DenseMap<std::tuple<Term, Term, Term>, Term> choices;
  llvm::DenseMap<std::pair<Term, Term>, Term> restrictions;
  llvm::DenseMap<std::pair<Term, Term>, Term> assumptions;
  Term lastGiven = kTrue;
  llvm::DenseSet<Term> givenSums;
};

/// Rebuilds terms, in the same arena or another, with some of their parts replaced.
class Rewriter {
public:
  /// Gives the replacement for a term, or nothing to have it rebuilt from its parts.
  using Replace = std::function<std::optional<Term>(Term)>;

  Rewriter(const Terms &from, Terms &to, Replace replace)
      : from(from), to(to), replace(std::move(replace)) {}

  Term operator()(Term term);
  /// A new object like the one in the other arena.
  Term copyObject(Term term);

private:
  Term rebuild(Term term);
  Term &resultOf(Term term);

  const Terms &from;
  Terms &to;
  Replace replace;
  /// Most of another arena gets rewritten, but only a few terms of the same one.
  std::vector<Term> all;
  llvm::SmallDenseMap<Term, Term, 32> few;
};

} // namespace cuvet::analysis
