// Blocks run once each, in order, with the states that reach them merged. A loop runs exactly for
// its first passes, then once more with all that it changes forgotten, which stands for the rest.
#include "tool/analysis/interpreter.h"

#include "tool/analysis/races.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace cuvet::analysis {
namespace {

constexpr size_t kMostSteps = 200'000;
constexpr size_t kMostTerms = 1'000'000;
constexpr int kExactPasses = 2;
constexpr int kCountedPasses = 8; ///< Of an outermost loop whose length is known.
constexpr uint32_t kShortAbort = 8;

llvm::SmallVector<uint32_t, 2> successorsOf(const ir::Block &block) {
  if (block.exit == ir::Exit::Branch)
    return {block.next, block.otherwise};
  return block.exit == ir::Exit::Jump ? llvm::SmallVector<uint32_t, 2>{block.next}
                                      : llvm::SmallVector<uint32_t, 2>{};
}

} // namespace

bool Interpreter::overBudget() const { return steps > kMostSteps || terms.size() > kMostTerms; }

bool Interpreter::run() {

  findAborts();
  findLoops();
  pending.resize(routine.blocks().size());
  pending[0].emplace();
  std::vector<uint32_t> order(pending.size());
  std::iota(order.begin(), order.end(), 0);
  runBlocks(order, nullptr);
  if (exit && !overBudget())
    findLeaks(*exit);
  trial.finish();
  findRaces(trace, terms, trial.witness, context.findings);
  context.summaries[id] = summarize();
  return !overBudget() && !eventsDropped;
}

void Interpreter::findLoops() {
  const std::span<const ir::Block> blocks = routine.blocks();
  std::vector<llvm::SmallVector<uint32_t, 2>> predecessors(blocks.size());
  for (uint32_t index = 0; index < blocks.size(); ++index)
    for (const uint32_t next : successorsOf(blocks[index]))
      predecessors[next].push_back(index);
  for (uint32_t header = 0; header < blocks.size(); ++header) {
    llvm::SmallVector<uint32_t> work(llvm::make_filter_range(
        predecessors[header], [&](uint32_t from) { return from >= header; }));
    if (work.empty())
      continue;
    llvm::SmallDenseSet<uint32_t, 16> inside{header};
    while (!work.empty())
      if (const uint32_t index = work.pop_back_val(); index > header && inside.insert(index).second)
        llvm::append_range(work, predecessors[index]);
    Loop &loop = loops[header] = {header, {inside.begin(), inside.end()}};
    llvm::sort(loop.blocks);

    for (const uint32_t index : loop.blocks)
      for (const ir::Instruction &instruction : routine.instructions().subspan(
               blocks[index].instructions.begin, blocks[index].instructions.size))
        loop.calls |= (instruction.op == ir::Op::Call || instruction.op == ir::Op::Launch) &&
                      (program.routines[unit.routines[instruction.id]].usesCuda ||
                       program.types[unit.types[instruction.number]].isAddress());
  }
}

void Interpreter::findAborts() {
  const std::span<const ir::Block> blocks = routine.blocks();
  untilAbort.assign(blocks.size(), 0);
  for (uint32_t index = blocks.size(); index-- > 0;) {
    const ir::Block &block = blocks[index];
    bool aborts = block.exit == ir::Exit::Abort;
    for (const ir::Instruction &instruction :
         routine.instructions().subspan(block.instructions.begin, block.instructions.size))
      if (instruction.op == ir::Op::Call)
        if (const auto &summary = context.summaries[unit.routines[instruction.id]])
          aborts |= summary->returns == kFalse;
    uint32_t longest = 0;
    bool doomed = block.exit != ir::Exit::Return;
    for (const uint32_t next : successorsOf(block)) {
      doomed &= next > index && untilAbort[next] != 0;
      longest = std::max(longest, untilAbort[next]);
    }
    untilAbort[index] = aborts ? 1 : doomed ? longest + 1 : 0;
  }
}

void Interpreter::runBlocks(llvm::ArrayRef<uint32_t> order, const Loop *current) {
  for (const uint32_t index : order) {
    if (!pending[index] || overBudget())
      continue;
    const auto loop = loops.find(index);
    if (loop != loops.end() && &loop->second != current)
      runLoop(loop->second);
    else
      runBlock(index, *std::exchange(pending[index], std::nullopt));
  }
}

Interpreter::Pass Interpreter::runPass(const Loop &loop, State head) {
  Pass pass{&loop};
  passes.push_back(&pass);
  pending[loop.header] = std::move(head);
  runBlocks(loop.blocks, &loop);
  passes.pop_back();
  return pass;
}

/// The local that a loop steps by a fixed amount on each trip, and whose test for order alone ends
/// it. Such a test that holds on some trip has held on all before it.
ir::Id Interpreter::counterOf(const Loop &loop) const {
  const std::span<const ir::Instruction> all = routine.instructions();
  const auto inner = [&](ir::Value value) -> const ir::Instruction & {
    while (all[value].op == ir::Op::Wrap || all[value].op == ir::Op::Not)
      value = all[value].a;
    return all[value];
  };
  const auto variableOf = [&](const ir::Instruction &access) {
    return all[access.a].op == ir::Op::Variable ? all[access.a].id : 0;
  };
  if (inner(routine.blocks()[loop.header].condition).op != ir::Op::Less)
    return 0;
  llvm::SmallDenseMap<ir::Id, int> stores;
  llvm::SmallVector<const ir::Instruction *> steps;
  int latches = 0;
  for (const uint32_t index : loop.blocks) {
    const ir::Block &block = routine.blocks()[index];
    for (const uint32_t next : successorsOf(block)) {
      if (index != loop.header && !llvm::binary_search(loop.blocks, next) && !abortsSoon(next))
        return 0;
      latches += next == loop.header;
    }
    for (const ir::Instruction &next :
         all.subspan(block.instructions.begin, block.instructions.size))
      if (next.op == ir::Op::Store) {
        ++stores[variableOf(next)];
        if (block.exit == ir::Exit::Jump && block.next == loop.header)
          steps.push_back(&next);
      }
  }
  const auto isFixed = [&](const auto &self, ir::Value value) -> bool {
    const ir::Instruction &part = inner(value);
    if (part.op == ir::Op::Load)
      return variableOf(part) != 0 && !stores.contains(variableOf(part));
    if (part.op >= ir::Op::Add && part.op <= ir::Op::Xor)
      return self(self, part.a) && self(self, part.b);
    return part.op == ir::Op::Constant || part.op == ir::Op::SizeOf || part.op == ir::Op::Builtin;
  };
  for (const ir::Instruction *step : steps)
    if (const ir::Instruction &sum = inner(step->b);
        latches == 1 && (sum.op == ir::Op::Add || sum.op == ir::Op::Subtract) &&
        inner(sum.a).op == ir::Op::Load && variableOf(inner(sum.a)) == variableOf(*step) &&
        stores[variableOf(*step)] == 1 && isFixed(isFixed, sum.b))
      return variableOf(*step);
  return 0;
}

/// Gives the loop's counter its value on any further trip. Returns the trip, if it could.
Term Interpreter::countTrips(const Loop &loop, State &head, State &before, State &after) {
  const bool onDevice = routine.is(ir::Function::Device);
  const ir::Id counter = widened < (onDevice ? kHostTrip - kFirstTrip : 1) ? counterOf(loop) : 0;
  const Term address = locals.lookup(counter);
  if (address == kFalse)
    return kAbsent;
  const int64_t size = program.types[unit.types[unit.module.variables[counter].type]].size;
  const Term value = memory.load(after, address, size);
  const Term step = terms.subtract(value, memory.load(before, address, size));
  const Term trip =
      terms.build({.kind = Kind::Builtin, .number = onDevice ? kFirstTrip + widened : kHostTrip});
  Term fixed = kFalse;
  for (const auto &[factors, coefficient] : terms.polynomial(step))
    fixed = terms.add(fixed, terms.multiply(factors, terms.constant(coefficient)));
  memory.store(head, address, size, terms.add(value, terms.multiply(trip, fixed)));
  return trip;
}

void Interpreter::runLoop(const Loop &loop) {
  State head = *std::exchange(pending[loop.header], std::nullopt);
  std::vector<std::pair<uint32_t, State>> exits;
  const bool outermost = passes.empty();
  const int exactPasses = loop.calls && widened == 0 && passes.size() < 2 ? kExactPasses : 1;
  const size_t traced = trace.size();
  bool finished = false;
  Term trip = kAbsent;
  for (int count = 1; !finished; ++count) {
    Pass pass = runPass(loop, memory.fork(head));
    llvm::append_range(exits, std::move(pass.exits));
    finished = !pass.back;
    if (finished)
      break;
    const bool certain = pass.back->reach == head.reach;
    if (const Term goesRound = terms.both(usual, terms.choose(head.reach, pass.back->reach, kTrue));
        !certain && terms.satisfiable(goesRound))
      usual = goesRound;
    State before = std::exchange(head, std::move(*pass.back));
    if (count >= (certain && outermost && loop.calls ? kCountedPasses : exactPasses)) {
      State after = memory.fork(head);
      memory.forgetChanges(head, before, after);
      trip = countTrips(loop, head, before, after);
      break;
    }
  }

  // What only later passes change may be all that keeps the loop from ending, so try twice.
  ++widened;
  counted += trip != kAbsent;
  // The passes that are left out may have waited.
  if (!finished && llvm::any_of(llvm::drop_begin(trace, traced), [](const Step &step) {
        return step.kind != Step::Uses || step.touch.by != Touch::By::Host;
      }))
    note(head, {Step::SyncsDevice});
  for (int attempt = 0; !finished; ++attempt) {
    Pass pass = runPass(loop, memory.fork(head));
    finished = !pass.back || !pass.exitPruned || attempt == 1;
    if (!finished) {
      const State before = memory.fork(head);
      memory.forgetChanges(head, before, *pass.back);
      continue;
    }
    for (auto &[target, state] : pass.exits) {
      if (pass.back && untilAbort[target] == 0)
        memory.forgetChanges(state, head, *pass.back);
      exits.emplace_back(target, std::move(state));
    }
    // The passes that follow leave by the loop's own exit.
    const auto own = llvm::find_if(llvm::drop_begin(exits, exits.size() - pass.exits.size()),
                                   [&](const auto &out) { return !abortsSoon(out.first); });
    if (pass.back && own != exits.end())
      own->second.reach = terms.either(own->second.reach, pass.back->reach);
  }
  // The next loop counts its own trips with the same term.
  if (trip != kAbsent)
    for (auto &[target, state] : exits)
      for (Term *condition : {&state.path, &state.reach})
        *condition = terms.quantify(*condition, [&](Term atom) {
          bool counts = false;
          terms.forEachPart(atom, [&](Term part) {
            counts |= part == trip;
            return terms.has(part, HasThread);
          });
          return counts ? Terms::Quantifier::Exists : Terms::Quantifier::Keep;
        });
  --widened;
  counted -= trip != kAbsent;
  for (auto &[target, state] : exits)
    deliver(target, std::move(state));
}

void Interpreter::runBlock(uint32_t index, State state) {
  const ir::Block &block = routine.blocks()[index];
  for (uint32_t step = 0; step < block.instructions.size && state.path != kFalse; ++step) {
    const ir::Value at = block.instructions.begin + step;
    values[at] = execute(routine.instructions()[at], state);
    memory.settle(state);
  }
  steps += block.instructions.size + 1;
  if (state.path == kFalse || block.exit == ir::Exit::Abort)
    return;
  if (block.exit == ir::Exit::Branch)
    return branch(block, std::move(state));
  if (block.exit == ir::Exit::Jump)
    return deliver(block.next, std::move(state));
  returns.emplace_back(state.path, unit.site(block.site));
  join(exit, std::move(state));
}

bool Interpreter::abortsSoon(uint32_t block) const {
  return untilAbort[block] != 0 && untilAbort[block] <= kShortAbort;
}

void Interpreter::branch(const ir::Block &block, State state) {
  const Term condition = terms.truth(terms.assuming(value(block.condition), state.path));
  const std::array targets{block.next, block.otherwise};
  const std::array conditions{condition, terms.negate(condition)};
  const std::array paths{terms.both(state.path, conditions[0]),
                         terms.both(state.path, conditions[1])};
  for (const size_t arm : {0, 1})
    if (!terms.satisfiable(paths[arm])) {
      if (!passes.empty() && !abortsSoon(targets[arm]) &&
          !llvm::binary_search(passes.back()->loop->blocks, targets[arm]))
        passes.back()->exitPruned = true;
      return deliver(targets[1 - arm], std::move(state));
    }

  // Surviving a check is no decision: the code after it runs whenever the function goes on.
  const auto fails = [&](size_t arm) {
    const uint32_t own = untilAbort[targets[arm]];
    const uint32_t other = untilAbort[targets[1 - arm]];
    return own != 0 && (other == 0 || (abortsSoon(targets[arm]) && own < other));
  };
  // Nor is a checked status worth remembering, since it is a success wherever the program goes on.
  for (const size_t arm : {0, 1})
    if (fails(arm) && terms.succeed(conditions[arm]) == kFalse)
      return deliver(targets[1 - arm], std::move(state));
  std::array states{memory.fork(state), std::move(state)};
  for (const size_t arm : {0, 1}) {
    states[arm].path = paths[arm];
    if (!fails(1 - arm))
      states[arm].reach = terms.both(states[arm].reach, conditions[arm]);
    deliver(targets[arm], std::move(states[arm]));
  }
}

void Interpreter::deliver(uint32_t target, State state) {
  Pass *pass = passes.empty() ? nullptr : passes.back();
  if (pass && target == pass->loop->header)
    join(pass->back, std::move(state));
  else if (pass && !llvm::binary_search(pass->loop->blocks, target))
    pass->exits.emplace_back(target, std::move(state));
  else
    join(pending[target], std::move(state));
}

void Interpreter::join(std::optional<State> &joined, State state) {
  if (joined)
    memory.merge(*joined, state);
  else
    joined = std::move(state);
}

} // namespace cuvet::analysis
