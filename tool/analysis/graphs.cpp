// Graphs made by stream capture. A graph's handle holds the pointers that its work uses, so that
// they are used again at each launch.
#include "tool/analysis/interpreter.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

constexpr int64_t kMostPointers = 12;

} // namespace

void Interpreter::capture(Event &event) {
  // By the time that it runs, anything may have been written.
  for (Use &use : event.uses)
    use.written = kAbsent;
  if (event.kind != Event::Transfer && !event.is(Event::Launched))
    return;
  for (const Use &use : event.uses) {
    const Term base = terms.split(use.pointer).base;
    const Object *object = terms.objectOf(base);
    const bool memory = object ? object->space != Space::Handle : terms.has(base, HasInput);
    if (memory && event.guard == kTrue && !llvm::is_contained(*captured, base) &&
        !(event.kind == Event::Transfer && event.numbers[Event::Direction] == kAbsent))
      captured->push_back(base);
  }
}

std::optional<Term> Interpreter::callGraph(State &state, const Call &made) {
  llvm::StringRef name = plainName(made.name());
  if (!(name.consume_front("cuda") || name.consume_front("cu")))
    return std::nullopt;
  const auto slot = [&](Term graph, int64_t index) {
    return terms.offsetBy(graph, index * kPointerBytes);
  };
  const auto makeGraph = [&](Term out, Region pointers) {
    const Term graph = newObject(state, made, Space::Handle, Family::None, kAbsent, kFalse);
    pointers.marks = {};
    memory.adopt(state, graph, std::move(pointers));
    memory.store(state, out, kPointerBytes, graph);
    return graph;
  };
  if (name.starts_with("StreamBeginCapture")) {
    captured.emplace();
  } else if (name == "StreamEndCapture" && captured) {
    Region pointers{.rest = kFalse};
    for (int64_t index = 0; index < std::min<int64_t>(captured->size(), kMostPointers); ++index)
      pointers.put(terms, {index * kPointerBytes, kPointerBytes, (*captured)[index]});
    makeGraph(made[1], std::move(pointers));
    captured.reset();
  } else if (name == "GraphInstantiate" || name == "GraphInstantiateWithFlags") {
    makeGraph(made[0], memory.read(state, made[1]));
  } else if (name == "GraphLaunch") {
    note(state, {});
    // What the graph allocates lives again.
    memory.forEachRegion(state, [&](Term base, const Region &region) {
      if (!terms.objectOf(base) && terms.valueOf(region.marks[Released]) != 0)
        memory.setMark(state, base, Released, terms.symbol());
    });
    for (int64_t index = 0; index < kMostPointers; ++index)
      useHandle(state, plainName(made.name()), made.site,
                {memory.load(state, slot(made[0], index), kPointerBytes), {.direct = false}});
  } else {
    // A node that is changed may have other pointers, and its handle does not say whose it is.
    if (name.contains("NodeSet") || name.contains("ExecUpdate") || name == "GraphDestroyNode") {
      memory.escape(state, made[0], Scrambled);
      memory.forEachRegion(state, [&](Term base, const Region &) {
        if (const Object *object = terms.objectOf(base);
            object && object->space == Space::Handle && object->family == Family::None)
          memory.fill(state, base, kAbsent, unknownRun(terms));
      });
    }
    return std::nullopt;
  }
  return statusOf(made);
}

} // namespace cuvet::analysis
