#include "tool/analysis/aftermath.h"

#include "tool/analysis/codec.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace cuvet::analysis {
namespace {

using ir::Op;

constexpr uint8_t kOfLaunch = 1U << OfLaunch;
constexpr uint8_t kAmongChecks = 1U << OfCallAmongChecks;
constexpr uint8_t kOfCalls = 1U << OfCall | kAmongChecks;

enum class Move : uint8_t { Go, Stop, Found };

struct Walk {
  bool found = false;
  bool returns = false;
};

/// Follows every path from just after an instruction.
Walk walk(const Routine &routine, ir::Value from, llvm::function_ref<Move(ir::Value)> visit) {
  const std::span<const ir::Block> blocks = routine.blocks();
  const auto start = std::ranges::partition_point(blocks, [&](const ir::Block &block) {
    return block.instructions.begin + block.instructions.size <= from;
  });
  Walk outcome;
  llvm::SmallDenseSet<uint32_t, 16> seen;
  for (llvm::SmallVector<std::pair<const ir::Block *, ir::Value>> work{{&*start, from + 1}};
       !work.empty();) {
    auto [block, index] = work.pop_back_val();
    Move step = Move::Go;
    for (; step == Move::Go && index < block->instructions.begin + block->instructions.size;
         ++index)
      step = visit(index);
    if (step == Move::Found)
      return {.found = true};
    if (step == Move::Stop)
      continue;
    outcome.returns |= block->exit == ir::Exit::Return;
    const auto follow = [&](uint32_t next) {
      if (seen.insert(next).second)
        work.emplace_back(&blocks[next], blocks[next].instructions.begin);
    };
    if (block->exit >= ir::Exit::Jump)
      follow(block->next);
    if (block->exit == ir::Exit::Branch)
      follow(block->otherwise);
  }
  return outcome;
}

class Surveyor {
public:
  Surveyor(const Program &program, const Routine &routine, const std::vector<bool> &queries)
      : program(program), routine(routine), queries(queries), all(routine.instructions()),
        checksOthers(llvm::any_of(llvm::seq<ir::Value>(all.size()),
                                  [&](ir::Value index) { return isCheckedCall(index); })) {
    for (const auto [index, mention] : llvm::enumerate(routine.mentions()))
      if (mention.kind == ir::Mention::Call || mention.kind == ir::Mention::Launch)
        mentions.try_emplace(mention.id, index);
  }

  Aftermath run() {
    const std::span<const ir::Block> blocks = routine.blocks();
    std::vector<Fate> atStart(blocks.size());
    const auto passBack = [&](const ir::Block &block, bool noting) {
      Fate fate;
      if (block.exit == ir::Exit::Return)
        fate.returns = kOfLaunch | kOfCalls;
      if (block.exit >= ir::Exit::Jump)
        fate |= atStart[block.next];
      if (block.exit == ir::Exit::Branch)
        fate |= atStart[block.otherwise];
      // What is lost of a broken body may be a query.
      fate.queried |= routine.is(ir::Function::Damaged) ? kOfLaunch : 0;
      for (ir::Value index = block.instructions.begin + block.instructions.size;
           index-- > block.instructions.begin;) {
        if (all[index].op != Op::Call && all[index].op != Op::Launch)
          continue;
        if (noting)
          note(index, fate);
        fate = before(index, fate);
      }
      return fate;
    };
    for (bool changed = true; std::exchange(changed, false);)
      for (size_t index = blocks.size(); index-- > 0;)
        if (const Fate fate = passBack(blocks[index], false); fate != atStart[index]) {
          atStart[index] = fate;
          changed = true;
        }
    for (const ir::Block &block : llvm::reverse(blocks))
      passBack(block, true);
    std::ranges::reverse(aftermath.suspects);
    return std::move(aftermath);
  }

private:
  const Routine &calleeAt(ir::Value call) const {
    return program.routines[routine.unit->routines[all[call].id]];
  }
  const Type &typeAt(ir::Value call) const {
    return program.types[routine.unit->types[all[call].number]];
  }

  bool isCheckedCall(ir::Value index) const {
    return all[index].op == Op::Call && all[index].id != 0 && typeAt(index).isStatus() &&
           !ir::isDiscarded(all, index) && calleeAt(index).is(ir::Function::Library) &&
           !isErrorQuery(calleeAt(index));
  }

  Fate before(ir::Value call, Fate after) const {
    const uint8_t stopped = all[call].op == Op::Launch ? kAmongChecks
                            : isCheckedCall(call)      ? kOfCalls
                                                       : 0;
    after.queried &= ~stopped;
    after.returns &= ~stopped;
    if (all[call].op == Op::Launch || all[call].id == 0)
      return after;
    const Routine &callee = calleeAt(call);
    if (queries[program.idOf(callee)] || (isErrorQuery(callee) && !ir::isDiscarded(all, call)))
      after.queried = kOfLaunch | kOfCalls;
    // What cannot be seen may be a query.
    if (!callee.hasBody() && !callee.is(ir::Function::Library))
      after.queried |= kOfLaunch;
    return after;
  }

  void note(ir::Value call, Fate fate) {
    const uint32_t callee = mentions.lookup(all[call].id);
    if (all[call].op == Op::Launch) {
      if (!(fate.queried & kOfLaunch))
        aftermath.suspects.push_back({callee, routine.site(all[call].site), "", OfLaunch, fate});
      return;
    }
    if (all[call].id == 0)
      return aftermath.calls.push_back(indirect(call, callee, fate));
    if (calleeAt(call).hasBody()) {
      const auto [entry, added] = noted.try_emplace(callee, aftermath.calls.size());
      if (added)
        aftermath.calls.push_back({callee});
      aftermath.calls[entry->second].fate |= fate;
    }

    // The runtime also keeps its last error, for a later query that is about this call.
    if (typeAt(call).kind != ir::TypeKind::RuntimeStatus)
      fate = {};
    const Question question = checksOthers ? OfCallAmongChecks : OfCall;
    if (!mayFail(call) || (fate.queried >> question & 1U))
      return;
    const std::optional<std::string_view> variable =
        ir::isDiscarded(all, call) ? "" : unreadVariable(call);
    if (variable && !givesUp(call))
      aftermath.suspects.push_back(
          {callee, routine.site(all[call].site), *variable, question, fate});
  }

  Aftermath::Call indirect(ir::Value call, uint32_t callee, Fate fate) const {
    using Call = Aftermath::Call;
    const ir::Instruction &target = all[all[call].c];
    if (all[call].c == 0 || target.op != Op::Field)
      return {callee, all[call].c == 0 ? Call::Anything : Call::Functions, "", fate};
    const std::string_view name = program.spelling(routine.site(target.site));
    // An undeclared name may be a macro that calls the function it is given.
    return {callee, target.a == 0 && name != "~" ? Call::MethodsOrFunctions : Call::Methods, name,
            fate};
  }

  /// A function that takes a status is a check.
  bool mayFail(ir::Value call) const {
    const Routine &callee = calleeAt(call);
    if (!typeAt(call).isStatus() || (isErrorQuery(callee) && ir::isDiscarded(all, call)) ||
        callee.name().starts_with("cuGetError"))
      return false;
    return callee.is(ir::Function::Library) ||
           llvm::none_of(callee.parameters(), [&](const ir::Parameter &parameter) {
             return program.types[callee.unit->types[parameter.type]].isStatus();
           });
  }

  /// Whether the call is the last to CUDA before a throw or an exit, which reports trouble itself.
  bool givesUp(ir::Value call) const {
    constexpr int kFarthest = 200;
    int distance = 0;
    const Walk outcome = walk(routine, call, [&](ir::Value index) {
      const bool works =
          all[index].op == Op::Launch || (all[index].op == Op::Call && typeAt(index).isStatus());
      return works || ++distance > kFarthest ? Move::Found : Move::Go;
    });
    return !outcome.found && !outcome.returns;
  }

  /// The local that a status goes straight into, if no path reads it from there.
  std::optional<std::string_view> unreadVariable(ir::Value call) const {
    const auto variableAt = [&](ir::Value address) {
      return all[address].op == Op::Variable ? all[address].id : 0;
    };
    const auto uses = [&](const ir::Instruction &user, ir::Value used) {
      if (user.op == Op::Call || user.op == Op::Launch)
        return llvm::is_contained(
            llvm::map_range(routine.unit->module.argumentsOf(user),
                            [](const ir::Argument &one) { return one.value; }),
            used);
      return user.a == used || user.b == used || user.c == used;
    };
    const auto usersOf = [&](ir::Value used) {
      return llvm::count_if(all.subspan(used + 1),
                            [&](const ir::Instruction &user) { return uses(user, used); }) +
             llvm::count_if(routine.blocks(),
                            [&](const ir::Block &block) { return block.condition == used; });
    };
    const auto store = llvm::find_if(
        all.subspan(call, std::min<size_t>(3, all.size() - call)),
        [&](const ir::Instruction &next) { return next.op == Op::Store && next.b == call; });
    const ir::Value stored = &*store - all.data();
    if (stored >= std::min<size_t>(call + 3, all.size()) || routine.is(ir::Function::Damaged))
      return std::nullopt;
    const ir::Id variable = variableAt(store->a);
    if (variable == 0 || routine.unit->module.variables[variable].storage != ir::Storage::Local)
      return std::nullopt;
    const auto reads = [&](ir::Value index) {
      const ir::Instruction &next = all[index];
      return (next.op != Op::Load && next.op != Op::Store) || variableAt(next.a) != variable
                 ? Move::Go
             : next.op == Op::Load ? Move::Found
                                   : Move::Stop;
    };
    if (walk(routine, stored, reads).found || usersOf(call) > 1)
      return std::nullopt;
    // Once its address is taken, or it is cast to void, someone may be reading it.
    for (const auto [index, instruction] : llvm::enumerate(all))
      if (instruction.op == Op::Variable && instruction.id == variable &&
          (usersOf(index) == 0 ||
           llvm::any_of(all.subspan(index + 1), [&](const ir::Instruction &user) {
             const bool plain =
                 (user.op == Op::Load || user.op == Op::Store || user.op == Op::Declare) &&
                 user.b != index;
             return !plain && uses(user, index);
           })))
        return std::nullopt;
    return routine.unit->text(routine.unit->module.variables[variable].name);
  }

  const Program &program;
  const Routine &routine;
  const std::vector<bool> &queries;
  const std::span<const ir::Instruction> all;
  const bool checksOthers;
  llvm::DenseMap<ir::Id, uint32_t> mentions;
  /// For each callee, its one entry among the calls.
  llvm::DenseMap<uint32_t, size_t> noted;
  Aftermath aftermath;
};

template <class Io> void transfer(Io &io, Aftermath &aftermath) {
  io.list(aftermath.calls, [&](Aftermath::Call &call) {
    auto &[callee, reach, method, fate] = call;
    io.numbers(callee, reach, fate.queried, fate.returns);
    io.text(method);
  });
  io.list(aftermath.suspects, [&](Aftermath::Suspect &suspect) {
    auto &[callee, site, variable, question, fate] = suspect;
    io.numbers(callee, question, fate.queried, fate.returns);
    io.site(site);
    io.text(variable);
  });
}

} // namespace

bool isErrorQuery(const Routine &routine) {
  return routine.is(ir::Function::Library) &&
         (routine.name() == "cudaGetLastError" || routine.name() == "cudaPeekAtLastError");
}

bool Aftermath::Call::mayReach(const Routine &target) const {
  if (reach == Anything || !target.is(ir::Function::Virtual))
    return reach != Methods;
  const std::string_view own = target.name().substr(target.name().rfind(':') + 1);
  return reach != Functions &&
         (method.empty() || method == (target.is(ir::Function::Destructor) ? "~" : own));
}

Aftermath Aftermath::of(const Program &program, const Routine &routine,
                        const std::vector<bool> &queries) {
  return Surveyor(program, routine, queries).run();
}

ir::Hash Aftermath::keyOf(const Program &program, const Routine &routine,
                          const std::vector<bool> &queries) {
  ir::Hash key =
      ir::hashOf("aftermath", routine.function->hash, program.sites.anchorNames[routine.anchor]);
  for (const ir::Mention &mention : routine.mentions())
    if (mention.kind == ir::Mention::Call && mention.id != 0) {
      const RoutineId id = routine.unit->routines[mention.id];
      const Routine &callee = program.routines[id];
      key = ir::hashOf(key, callee.function->signature, callee.hasBody(), bool(queries[id]));
    }
  return key;
}

std::string Aftermath::encode(const Program &program) {
  Encoder encoder(program);
  transfer(encoder, *this);
  return std::move(encoder.out.bytes);
}

Aftermath Aftermath::decode(const Program &program, llvm::StringRef bytes) {
  Decoder decoder(program, bytes);
  Aftermath aftermath;
  transfer(decoder, aftermath);
  return aftermath;
}

} // namespace cuvet::analysis
