// Makes a function's trace. races.cpp judges it.
#include "tool/analysis/interpreter.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

constexpr size_t kMostSteps = 3000;
constexpr size_t kMostStepsInSummary = 120;
constexpr size_t kMostHostUsesInARow = 12;

} // namespace

/// The last `sameLaunch` steps are those of the kernel that this one belongs to.
void Interpreter::note(const State &state, Step step, size_t sameLaunch) {
  if (!program.overlapsWork || !routine.is(ir::Function::Host) || trace.size() >= kMostSteps)
    return;
  // What is captured into a graph runs later, in an order of its own.
  if (captured && !step.isHostUse())
    step = {};
  if (step.kind == Step::Unknown && !trace.empty() && trace.back().kind == Step::Unknown)
    return;
  step.target = terms.assuming(step.target, state.path);
  step.stream = terms.assuming(step.stream, state.path);
  if (step.kind == Step::Uses) {
    const Term base = terms.split(step.target).base;
    const Object *object = terms.objectOf(base);
    if (object ? object->vague || object->storage >= ir::Storage::Shared ||
                     (isPageable(object->space) && step.registered == kFalse)
               : terms[base].kind != Kind::Parameter &&
                     (terms[base].kind != Kind::Initial || terms.has(base, HasUnknown)))
      return;
    // A kernel's further accesses, like the host's, add little to its first.
    size_t run = 0;
    for (const Step &earlier : llvm::reverse(trace)) {
      if (step.isHostUse() ? !earlier.isHostUse() : run >= sameLaunch)
        break;
      const bool same = earlier.touch.written == step.touch.written &&
                        (step.isHostUse() ? earlier.target == step.target
                                          : terms.split(earlier.target).base == base);
      if (same || (++run >= kMostHostUsesInARow && step.isHostUse() && !object))
        return;
    }
  }
  step.guard = step.kind >= Step::SyncsStream ? kTrue : terms.both(state.reach, step.guard);
  if (step.guard != kFalse)
    trace.push_back(step);
}

Step Interpreter::stepOf(const Use &use, Term bytes, Term stream, Touch touch) {
  return {.kind = Step::Uses,
          .touch = touch,
          .operand = use.given.site,
          .target = terms.offset(use.pointer, use.start),
          .bytes = bytes,
          .stream = stream,
          .registered = use.registered};
}

/// A kernel takes part with the bytes that its threads certainly touch.
void Interpreter::noteKernelUse(const State &state, const Event &event, const Dispatch &dispatch) {
  if (!program.overlapsWork || event.is(Event::Vague))
    return;
  Rewriter first(terms, terms, [&](Term term) -> std::optional<Term> {
    if (!terms.has(term, HasThread))
      return term;
    return terms[term].kind == Kind::Builtin ? std::optional(kFalse) : std::nullopt;
  });
  Use use = event.uses[0];
  Term bytes = event.numbers[Event::Width];
  if (const std::optional<int64_t> span = trial.witness.spanOf(event))
    bytes = terms.constant(*span);
  use.pointer = first(use.pointer);
  Step step = stepOf(use, bytes, dispatch.stream,
                     {.by = Touch::By::Kernel,
                      .name = event.name,
                      .written = event.is(Event::Writes),
                      .atomic = event.is(Event::Atomic),
                      .site = event.site});
  step.guard = first(event.guard);
  note(state, step, trace.size() - dispatch.firstStep);
}

void Interpreter::noteTransfer(const State &state, const Call &made, const Event &event,
                               Direction direction) {
  const bool queued = made.callee->api->has(Role::Stream);
  const Term stream = queued ? made.at(Role::Stream).value : kFalse;
  // Of a copy with gaps, the first row is enough.
  const Term bytes = terms.multiply(event.numbers[Event::Width], terms.constant(event.unit));
  for (const size_t index : {Event::kSource, Event::kDestination})
    note(state, stepOf(event.uses[index], bytes, stream,
                       {.by = Touch::By::Copy,
                        .name = event.name,
                        .written = index == Event::kDestination,
                        .site = made.site}));
  for (const auto &[use, side] :
       llvm::zip(event.uses, std::array{destinationSide(direction), sourceSide(direction)}))
    if (use.pointer != kAbsent && use.side.value_or(side) <= Side::Host)
      note(state, {.kind = Step::SyncsStream,
                   .target = queued ? use.pointer : kAbsent,
                   .stream = stream,
                   .registered = use.registered});
}

/// The calls that neither copy nor launch.
void Interpreter::noteCall(State &state, const Call &made) {
  const Api &api = *made.callee->api;
  const llvm::StringRef name = api.name;
  const Term stream = api.has(Role::Stream) ? made.at(Role::Stream).value : kFalse;
  const auto onEvent = [&](Step::Kind kind) {
    for (const auto [argument, role] : llvm::zip(made.arguments, api.roles))
      if (role == Role::Event)
        note(state, {.kind = kind,
                     .touch = {.name = api.name, .site = made.site},
                     .operand = argument.given.site,
                     .target = argument.value,
                     .stream = stream});
  };
  if (api.effect == Effect::Allocate && api.space == Space::Handle) {
    // The driver's calls, and the runtime's longer ones, take the flags second.
    note(state, {.kind = Step::Creates,
                 .target = memory.load(state, made[0], kPointerBytes),
                 .bytes = made.arguments.size() > 1 ? made[1] : kFalse});
  } else if (api.effect == Effect::Release && api.family < Family::Stream) {
    note(state, stepOf(useOf(state, made.at(Role::Pointer)), kAbsent, stream,
                       {.by = api.has(Role::Stream) ? Touch::By::QueuedFree : Touch::By::HostFree,
                        .name = api.name,
                        .written = true,
                        .site = made.site}));
    if (!api.has(Role::Stream))
      note(state, {Step::SyncsDevice});
  } else if (api.has(Role::Event)) {
    onEvent(name.contains("Record") ? Step::Records
            : api.has(Role::Stream) ? Step::StreamWaits
                                    : Step::HostWaits);
  } else if (api.wait == Wait::Always || api.effect == Effect::Reset ||
             api.effect == Effect::Unregister) {
    note(state,
         {.kind = api.has(Role::Stream) ? Step::SyncsStream : Step::SyncsDevice, .stream = stream});
  }
}

void Interpreter::splice(const State &state, const Summary &summary, const Call &made,
                         Rewriter &rewrite) {
  for (Step step : summary.trace) {
    Term base = step.target;
    while (summary.terms[base].kind == Kind::Offset)
      base = summary.terms[base].a;
    if (made.callee->is(ir::Function::Library)) {
      step.touch.site = made.site;
      step.operand = made.at(0).given.site;
    } else if (const Node &node = summary.terms[base];
               node.kind == Kind::Parameter && step.touch.by == Touch::By::Kernel) {
      step.operand = made.arguments[node.number].given.site;
    }
    step.forEachTerm([&](Term &term) { term = rewrite(term); });
    note(state, step);
  }
}

/// Leaves out the middle of a long trace.
std::vector<Step> Interpreter::shortTrace() {
  const bool cut = trace.size() >= kMostSteps;
  if (trace.size() > kMostStepsInSummary) {
    const auto from = trace.begin() + kMostStepsInSummary / 2;
    *from = {};
    trace.erase(from + 1, cut ? trace.end() : trace.end() - kMostStepsInSummary / 2);
  }
  return std::move(trace);
}

} // namespace cuvet::analysis
