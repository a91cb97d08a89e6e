// Blocks run once each, in order, with the states that reach them merged.
#include "tool/analysis/interpreter.h"

#include "tool/analysis/classes.h"
#include "tool/analysis/races.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace cuvet::analysis {
namespace {

constexpr size_t kMostSteps = 200'000;
constexpr size_t kMostTerms = 1'000'000;
constexpr uint32_t kShortAbort = 8;

} // namespace

bool Interpreter::overBudget() const { return steps > kMostSteps || terms.size() > kMostTerms; }

void Interpreter::run() {
  context.provisional = false;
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
  std::unique_ptr<Summary> summary = summarize();
  record.charges = context.findings.take();
  record.members.assign(memory.members.begin(), memory.members.end());
  record.usedMembers = membersUsedIn(*summary);
  record.whole = !overBudget() && !eventsDropped;
  record.provisional = context.provisional;
  context.records.add(id, std::move(record), std::move(summary));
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
        if (const Summary *summary = context.records.summaryOf(unit.routines[instruction.id]))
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
  returns.emplace_back(state.path, routine.site(block.site));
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
