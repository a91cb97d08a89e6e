#include "tool/analysis/races.h"

#include "checks/happens_before.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

using Stream = HappensBefore::Stream;

/// The stream of work whose own is not known.
constexpr Stream kLoose = kAbsent;
constexpr size_t kMostPending = 16; ///< For each buffer.

class Races {
public:
  Races(Terms &terms, Witness &witness, Findings &findings)
      : terms(terms), witness(witness), findings(findings) {}

  /// `rest` starts with the step to take.
  void take(llvm::ArrayRef<Step> rest) {
    const Step &step = rest.front();
    const Stream stream = streamOf(step.stream);
    switch (step.kind) {
    case Step::Uses:
      return use(step, stream);
    case Step::Creates:
      return create(step);
    case Step::Records:
      if (!created.contains(step.target))
        return forgetEvents();
      created[step.target] = stream == kLoose ? Anything : Recorded;
      return order.record(step.target, stream);
    case Step::StreamWaits:
    case Step::HostWaits:
      return wait(rest, stream);
    case Step::SyncsStream:
      if (step.target != kAbsent && !mayBePageable(step))
        return;
      return stream == kLoose ? waitForAll() : waitFor([&] { order.syncStream(stream); });
    case Step::Unknown:
      forgetEvents();
      [[fallthrough]];
    case Step::SyncsDevice:
      return waitForAll();
    }
  }

private:
  enum Handle : uint8_t { IsStream, Fresh, Recorded, Anything };

  struct Pending {
    const Step *step;
    HappensBefore::Stamp stamp;
  };

  Stream streamOf(Term term) const {
    constexpr int64_t kLegacyHandle = 1;
    if (terms.valueOf(term) == 0 || terms.valueOf(term) == kLegacyHandle)
      return HappensBefore::kLegacy;
    return created.contains(term) ? term : kLoose;
  }

  std::string_view nameOf(Stream stream) {
    const Object *object = stream == kLoose ? nullptr : terms.objectOf(stream);
    return stream == HappensBefore::kLegacy ? "the default stream"
           : object && !object->name.empty() && object->via == kNoSite && object->name.back() != ']'
               ? findings.quote(object->name)
               : "its stream";
  }

  Pointer pointerOf(const Step &step) {
    Pointer pointer =
        witness.pointerOf({.pointer = step.target, .registered = kFalse, .given = {step.operand}});
    if (isPageable(pointer.space) && terms.valueOf(step.registered) > 0)
      pointer.space = Space::Pinned;
    return pointer;
  }

  bool mayBePageable(const Step &step) {
    const Space space = pointerOf(step).space;
    return space == Space::Unknown || isPageable(space);
  }

  void create(const Step &step) {
    constexpr int64_t kNonBlocking = 1;
    const Object *object = terms.objectOf(step.target);
    if (!object)
      return;
    created[step.target] = object->family == Family::Stream ? IsStream : Fresh;
    if (object->family == Family::Stream && terms.valueOf(step.bytes) != kNonBlocking)
      order.declareBlocking(step.target);
  }

  void forgetEvents() {
    for (auto &entry : created)
      entry.second = entry.second == IsStream ? IsStream : Anything;
  }

  void waitForAll() { pending.clear(); }

  /// Work in a stream that is not known may have been in the one that is waited for.
  void waitFor(llvm::function_ref<void()> sync) {
    sync();
    order.syncStream(kLoose);
  }

  void wait(llvm::ArrayRef<Step> rest, Stream stream) {
    const Step &step = rest.front();
    const Handle state = created.lookup_or(step.target, Anything);
    // A loop's first pass may wait for what only its later ones have to.
    const auto isAgain = [&](const Step &later) { return later.touch.site == step.touch.site; };
    const auto *record = llvm::find_if(rest, [&](const Step &later) {
      return (later.kind == Step::Records &&
              (later.target == step.target || !terms.objectOf(later.target) ||
               terms.objectOf(later.target)->vague)) ||
             later.kind == Step::Unknown;
    });
    if (state == Fresh && std::none_of(record, rest.end(), isAgain) && isPlain(step.guard))
      findings.add(step.operand,
                   rules::unrecordedEvent({step.touch.name, pointerOf(step), false,
                                           record != rest.end() && record->target == step.target
                                               ? record->touch.site
                                               : kNoSite}));
    if (state != Recorded || stream == kLoose)
      waitForAll();
    else if (step.kind == Step::HostWaits)
      waitFor([&] { order.syncEvent(step.target); });
    else
      waitFor([&] { order.waitEvent(stream, step.target); });
  }

  /// The part of a guard that picks a mode.
  Term modeOf(Term guard) {
    return terms.quantify(guard, [&](Term atom) {
      return terms.isSelective(atom) ? Terms::Quantifier::Keep : Terms::Quantifier::Exists;
    });
  }

  bool isPlain(Term guard) { return !terms.has(modeOf(guard), HasInput); }

  /// Two modes that are tested apart may be tied out of sight.
  bool happenTogether(const Step &first, const Step &second) {
    if (!terms.satisfiable(first.guard, second.guard) || terms.has(first.guard, HasBlur) ||
        terms.has(second.guard, HasBlur))
      return false;
    const Term one = modeOf(first.guard);
    const Term other = modeOf(second.guard);
    return terms.implies(one, other) || terms.implies(other, one);
  }

  bool shareBytes(const Step &first, const Step &second) {
    if (second.touch.by >= Touch::By::HostFree)
      return true;
    if (terms.valueOf(first.bytes) == 0 || terms.valueOf(second.bytes) == 0)
      return false;
    const Polynomial gap = terms.polynomial(
        terms.subtract(terms.split(second.target).offset, terms.split(first.target).offset));
    if (gap.empty())
      return true;
    const Step &lower = gap.front().second > 0 ? first : second;
    if (gap.size() == 1 && gap.front().first == kTrue && terms.has(lower.bytes, IsConstant))
      return std::abs(gap.front().second) < terms[lower.bytes].number;
    const Object *object = terms.objectOf(terms.split(first.target).base);
    return object && llvm::any_of(std::array{&first, &second}, [&](const Step *step) {
             return step->bytes != kAbsent && terms.split(step->target).offset == kFalse &&
                    terms.polynomial(step->bytes) == terms.polynomial(object->extent);
           });
  }

  void use(const Step &step, Stream stream) {
    const bool onHost = step.touch.by == Touch::By::Host || step.touch.by == Touch::By::HostFree;
    llvm::SmallVector<Pending> &earlier = pending[terms.split(step.target).base];
    const HappensBefore::Stamp stamp = onHost ? HappensBefore::Stamp{} : order.enqueue(stream);
    llvm::erase_if(earlier, [&](const Pending &work) { return order.finished(work.stamp); });
    for (const Pending &work : llvm::reverse(earlier)) {
      Overlap overlap{.earlier = work.step->touch, .later = step.touch};
      const bool ordered = !onHost && (stream == kLoose || work.stamp.stream == kLoose ||
                                       order.precedes(work.stamp, stream));
      if (ordered || !overlap.conflicts() || overlap.earlier.by == Touch::By::QueuedFree ||
          !shareBytes(*work.step, step) || !happenTogether(*work.step, step))
        continue;
      overlap.pointer = pointerOf(step);
      overlap.earlier.stream = nameOf(work.stamp.stream);
      overlap.later.stream = nameOf(stream);
      if (!onHost && overlap.earlier.stream == overlap.later.stream) {
        overlap.later.stream = "one stream";
        overlap.earlier.stream = "another";
      }
      if (const Verdict verdict = judge(overlap)) {
        findings.add(step.touch.site, verdict);
        // One missing wait is reported once.
        return waitForAll();
      }
    }
    if (earlier.size() == kMostPending)
      earlier.erase(earlier.begin());
    if (!onHost)
      earlier.push_back({&step, stamp});
  }

  Terms &terms;
  Witness &witness;
  Findings &findings;
  HappensBefore order;
  llvm::DenseMap<Term, Handle> created;
  llvm::DenseMap<Term, llvm::SmallVector<Pending>> pending;
};

} // namespace

void findRaces(llvm::ArrayRef<Step> trace, Terms &terms, Witness &witness, Findings &findings) {
  for (Races races(terms, witness, findings); !trace.empty(); trace = trace.drop_front())
    races.take(trace);
}

} // namespace cuvet::analysis
