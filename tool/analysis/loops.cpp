// A loop runs exactly for its first passes, then once more with all that it changes forgotten,
// which stands for the rest.
#include "tool/analysis/interpreter.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

constexpr int kExactPasses = 2;
constexpr int kCountedPasses = 8; ///< Of an outermost loop whose length is known.

} // namespace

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
  if (!finished && llvm::any_of(llvm::drop_begin(trace, traced),
                                [](const Step &step) { return !step.isHostUse(); }))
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

} // namespace cuvet::analysis
