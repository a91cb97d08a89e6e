// A fault that depends on a thread's coordinates is shown by finding a thread that commits it: one
// at an end of the grid, or at the edge of the kernel's own bounds test.
#include "checks/rules.h"
#include "checks/wording.h"
#include "tool/analysis/witness.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace cuvet::analysis {
namespace {

constexpr size_t kAxes = 3;
constexpr size_t kMostThreads = 256;
constexpr int64_t kFarBlock = int64_t{1} << 20;

std::string coordinates(std::span<const std::optional<int64_t>> axes) {
  if (axes[1] == 0 && axes[2] == 0)
    return cat(axes[0].value_or(0));
  return cat("(", axes[0].value_or(0), ", ", axes[1].value_or(0), ", ", axes[2].value_or(0), ")");
}

} // namespace

bool lastTrips(const Terms &terms, Term guard, Coordinates &coordinates, bool onHost) {
  constexpr int64_t kEndlessTrips = int64_t{1} << 32;
  const auto trips = onHost ? std::span(coordinates).subspan(kHostTrip)
                            : std::span(coordinates).subspan(kFirstTrip, kHostTrip - kFirstTrip);
  std::ranges::fill(trips, 0);
  if (terms.evaluate(guard, coordinates) != 1)
    return false;
  for (std::optional<int64_t> &trip : trips) {
    const auto holds = [&](int64_t at) {
      trip = at;
      return terms.evaluate(guard, coordinates) == 1;
    };
    int64_t beyond = 1;
    while (beyond < kEndlessTrips && holds(beyond))
      beyond *= beyond < 1024 ? 32 : 2048;
    // A guard that does not bound the trip says nothing of it.
    const auto range = llvm::seq<int64_t>(0, beyond);
    trip = beyond >= kEndlessTrips
               ? 0
               : std::partition_point(range.begin(), range.end(), holds) - range.begin() - 1;
  }
  return true;
}

Launch Witness::launchOf(const Event &event) const {
  Launch launch{.kernel = event.name,
                .sharedBytes = terms.valueOf(event.numbers[Event::SharedBytes])};
  for (size_t axis = 0; axis < kAxes; ++axis) {
    launch.grid[axis] = terms.valueOf(event.numbers[Event::Grid + axis]);
    launch.block[axis] = terms.valueOf(event.numbers[Event::Block + axis]);
  }
  return launch;
}

Verdict Witness::examineShape(const Event &event) {
  constexpr int64_t kSharedByDefault = 48 << 10;
  if (event.is(Event::Widened))
    return std::nullopt;
  Launch launch = launchOf(event);
  if (event.maxThreads != 0)
    launch.maxThreads = event.maxThreads;
  if (!program.setsAttributes)
    launch.maxSharedBytes = kSharedByDefault;
  if (Verdict verdict = judge(launch))
    return verdict;

  for (size_t axis = 0; axis < kAxes; ++axis) {
    Node grid = terms[event.numbers[Event::Grid + axis]];
    while (grid.kind == Kind::Wrap)
      grid = terms[grid.a];
    const int64_t block = launch.block[axis].value_or(0);
    if (grid.kind != Kind::Divide || (grid.traits & IsConstant) || block <= 1)
      continue;
    const Polynomial sum = terms.polynomial(grid.a);
    if (sum.size() < 2 || sum.front() != std::pair(kTrue, block - 1))
      continue;
    // Dividing by less than the block only starts blocks that have nothing to do.
    const bool byData = terms.polynomial(grid.b) == Polynomial(llvm::drop_begin(sum));
    if (Verdict verdict = rules::launchConfig(
            GridCoverage{.kernel = event.name,
                         .axis = "xyz"[axis],
                         .block = block,
                         .wrongDivisor = byData || terms.valueOf(grid.b) > block}))
      return verdict;
  }
  return std::nullopt;
}

std::vector<Witness::Thread> Witness::threadsOf(const Event &event) {
  const Launch launch = launchOf(event);
  llvm::SmallVector<int64_t> edges;
  for (const Term atom : terms.atomsOf(event.guard))
    if (terms.has(atom, HasThread) && terms[atom].number > 0)
      edges.push_back(terms[atom].number - (terms[atom].kind == Kind::Less));

  std::vector<Thread> threads(1);
  for (size_t axis = 0; axis < kAxes; ++axis) {
    // An axis of unknown length has at least its first thread and block.
    const int64_t block = std::max<int64_t>(launch.block[axis].value_or(1), 1);
    const int64_t grid = std::max<int64_t>(launch.grid[axis].value_or(1), 1);
    llvm::SmallVector<int64_t> positions{0, block * grid - 1, block * (grid - 1), block - 1,
                                         std::min<int64_t>(1, block - 1)};
    for (const int64_t edge : edges)
      if (edge < block * grid || event.is(Event::Counted))
        positions.push_back(edge % (block * grid));
    llvm::sort(positions);
    positions.erase(llvm::unique(positions), positions.end());
    std::vector<Thread> wider;
    for (const int64_t position : positions)
      for (Thread thread : threads) {
        thread[ir::ThreadIndex + axis] = position % block;
        thread[ir::BlockIndex + axis] = position / block;
        if (wider.size() < kMostThreads)
          wider.push_back(thread);
      }
    threads = std::move(wider);
  }
  std::erase_if(threads, [&](Thread &thread) {
    return event.is(Event::Counted) ? !lastTrips(terms, event.guard, thread, false)
                                    : terms.evaluate(event.guard, thread) != 1;
  });
  return threads;
}

bool Witness::staysInside(const Event &event, Term guard) {
  const Address address = terms.split(event.uses[0].pointer);
  const std::optional<int64_t> extent = terms.valueOf(terms.objectOf(address.base)->extent);
  const int64_t width = terms.valueOf(event.numbers[Event::Width]).value_or(1);
  Coordinates trips;
  std::fill(trips.begin() + kFirstTrip, trips.end(), 0);
  const auto isInside = [&] {
    const std::optional<int64_t> start = terms.evaluate(address.offset, trips);
    return start >= 0 && *start + width <= extent;
  };
  if (!isInside())
    return false;
  if (terms.has(address.offset, IsConstant))
    return true;
  const Term bounds = terms.quantify(guard, [&](Term atom) {
    return terms.evaluate(atom, trips) ? Terms::Quantifier::Keep : Terms::Quantifier::Exists;
  });
  return bounds != kTrue && (!lastTrips(terms, bounds, trips, false) || isInside());
}

std::optional<int64_t> Witness::spanOf(const Event &event) {
  const Term offset = terms.split(event.uses[0].pointer).offset;
  const std::optional<int64_t> width = terms.valueOf(event.numbers[Event::Width]);
  if (!width || event.is(Event::Partial | Event::Widened) ||
      terms.has(offset, HasUnknown | HasInput))
    return std::nullopt;
  // Only threads that touch one element after another leave no gaps.
  Thread thread;
  thread.fill(0);
  const std::optional<int64_t> first = terms.evaluate(offset, thread);
  thread[ir::ThreadIndex] = 1;
  if (!first || terms.evaluate(offset, thread) != *first + *width)
    return std::nullopt;
  int64_t last = *first;
  thread[ir::ThreadIndex] = 0;
  thread[ir::BlockIndex] = 1;
  const bool blocksAdjoin =
      terms.evaluate(offset, thread) == *first + launchOf(event).block[0].value_or(0) * *width;
  for (const Thread &other : threadsOf(event)) {
    bool inLine = blocksAdjoin || other[ir::BlockIndex] == 0;
    for (size_t axis = 1; axis < kAxes; ++axis)
      inLine &= other[ir::ThreadIndex + axis] == 0 && other[ir::BlockIndex + axis] == 0;
    if (inLine)
      last = std::max(last, terms.evaluate(offset, other).value_or(last));
  }
  return last - *first + *width;
}

Verdict Witness::examineThreads(const Event &event, KernelAccess access) {
  const Address address = terms.split(event.uses[0].pointer);
  const Object *object = terms.objectOf(address.base);
  if (!object)
    return std::nullopt;
  if (mentions(address.offset, Kind::Pitch) && degreeOf(address.offset) > 1)
    return rules::pitchMisuse(PitchUse{PitchUse::Mistake::PitchAsElements,
                                       program.keep(cat("kernel '", event.name, "'")),
                                       access.pointer, access.access});
  const bool dynamic = object->storage == ir::Storage::DynamicShared;
  Launch launch = launchOf(event);
  launch.sharedAccess = event.access;
  if (!event.hasExactOffsets() || judge(launch))
    return std::nullopt;
  if (dynamic && launch.sharedBytes == 0 && !event.is(Event::Vague) &&
      llvm::none_of(terms.atomsOf(event.guard),
                    [&](Term atom) { return terms.isSelective(atom); })) {
    launch.neededSharedBytes = access.width;
    return judge(launch);
  }
  // Rows are padded to at most this, and a kernel may use the padding.
  Rewriter padded(terms, terms, [&](Term term) -> std::optional<Term> {
    if (terms[term].kind == Kind::Pitch && terms[term].a == address.base)
      if (const std::optional<int64_t> row = terms.valueOf(object->rowBytes))
        return terms.constant(llvm::alignTo(*row, kPitchAlignment));
    return terms.has(term, HasUnits) ? std::nullopt : std::optional(term);
  });
  const Term offset = padded(address.offset);
  if (event.is(Event::Partial) || terms.has(offset, HasUnknown | HasInput) ||
      (object->vague && object->extent == kAbsent))
    return std::nullopt;

  access.pointer.offset = 0;
  access.pointer.extent = terms.valueOf(padded(terms.assuming(object->extent, given)));
  if (object->family == Family::None && !object->name.empty())
    access.pointer.name = findings.quote(object->name);
  const std::vector<Thread> threads = threadsOf(event);
  for (const Thread &thread : llvm::reverse(threads)) {
    access.start = terms.evaluate(offset, thread);
    if (!access.start)
      continue;
    if (dynamic)
      launch.neededSharedBytes = *access.start + access.width;
    Verdict verdict = dynamic ? judge(launch) : rules::kernelOutOfBounds(access);
    if (verdict && !dynamic) {
      const std::span coordinate(thread);
      access.thread =
          program.keep(cat("thread ", coordinates(coordinate.subspan(ir::ThreadIndex)),
                           " of block ", coordinates(coordinate.subspan(ir::BlockIndex))));
      verdict = rules::kernelOutOfBounds(access);
    }
    if (!verdict)
      verdict = rules::misalignedAccess(
          {event.name, access.pointer, *access.start, event.alignment, event.access});
    if (verdict)
      return verdict;
  }
  return event.is(Event::Sole) ? examineCoverage(event, access) : std::nullopt;
}

/// Tries a buffer whose length is not known at several lengths, and reports what fails at each.
Verdict Witness::examineAnyLength(const Event &event, const KernelAccess &access) {
  const Address address = terms.split(event.uses[0].pointer);
  const Object *object = terms.objectOf(address.base);
  if (!object || object->vague || object->rowBytes != kAbsent || !event.hasExactOffsets() ||
      event.is(Event::Partial) || !terms.has(object->extent, HasUnknown | HasInput) ||
      terms.has(object->extent, HasSelect))
    return std::nullopt;
  llvm::SmallVector<Term> lengths;
  terms.forEachPart(object->extent, [&](Term part) {
    const Kind kind = terms[part].kind;
    if (kind == Kind::Symbol || kind == Kind::Parameter || kind == Kind::Initial)
      lengths.push_back(part);
    return true;
  });

  // A kernel with no bounds test may be meant for round lengths only.
  const bool bounded = terms.has(event.guard, HasUnknown | HasInput);
  Verdict verdict;
  int64_t shown = 0;
  for (const int64_t length : bounded ? std::array{37, 333, 1000} : std::array{32, 1024, 1000}) {
    Rewriter fixed(terms, terms, [&](Term term) -> std::optional<Term> {
      if (llvm::is_contained(lengths, term))
        return terms.constant(length);
      return terms.has(term, HasUnknown | HasInput) ? std::nullopt : std::optional(term);
    });
    Object sized = *object;
    sized.extent = fixed(object->extent);
    Event trial = event;
    trial.flags &= ~Event::Sole;
    trial.guard = fixed(event.guard);
    for (Term &number : trial.numbers)
      number = fixed(number);
    const auto moves = [&](Term atom) {
      return terms.has(atom, HasThread) && fixed(terms[atom].a) != terms[atom].a;
    };
    // Threads that reach as far at any length show only that the buffer must be longer.
    if (llvm::none_of(terms.atomsOf(event.guard), moves) && trial.numbers == event.numbers &&
        fixed(address.offset) == address.offset)
      return std::nullopt;
    trial.uses[0].pointer = terms.offset(terms.object(sized), fixed(address.offset));
    verdict = examineThreads(trial, access);
    if (!verdict || verdict->check != Check::KernelOutOfBounds || !terms.satisfiable(fixed(path)))
      return std::nullopt;
    shown = length;
  }
  verdict->message.insert(0, cat("at each length tried, such as ", shown, ", "));
  return verdict;
}

/// Looks for work that the kernel would do in the block after the last, if there were one.
Verdict Witness::examineCoverage(const Event &event, const KernelAccess &access) {
  const Launch launch = launchOf(event);
  const Term offset = terms.split(event.uses[0].pointer).offset;
  for (size_t axis = 0; axis < kAxes; ++axis) {
    if (!launch.grid[axis] || !launch.block[axis])
      continue;
    Thread thread;
    thread.fill(0);
    if (terms.evaluate(offset, thread) != 0)
      return std::nullopt;
    thread[ir::BlockIndex + axis] = kFarBlock;
    const bool bounded = terms.evaluate(event.guard, thread) == 0;
    thread[ir::BlockIndex + axis] = launch.grid[axis];
    const std::optional<int64_t> next = terms.evaluate(offset, thread);
    if (bounded && terms.evaluate(event.guard, thread) == 1 && next > 0 &&
        *next + access.width <= access.pointer.extent.value_or(0))
      return rules::launchConfig(
          GridCoverage{.kernel = event.name,
                       .axis = "xyz"[axis],
                       .tooFewThreads = *launch.grid[axis] * *launch.block[axis],
                       .access = event.access});
  }
  return std::nullopt;
}

} // namespace cuvet::analysis
