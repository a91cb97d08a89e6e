#include "tool/analysis/statuses.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace cuvet::analysis {
namespace {

using ir::Op;

/// An instruction of the program.
struct Point {
  RoutineId routine;
  ir::Value index;
};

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

class Statuses {
public:
  explicit Statuses(Context &context) : context(context), program(context.program) {
    queries.resize(program.routines.size());
    callers.resize(program.routines.size());
    std::vector<RoutineId> work;
    for (RoutineId id = 1; id < program.routines.size(); ++id) {
      const Routine &routine = program.routines[id];
      for (const auto [index, instruction] : llvm::enumerate(routine.instructions()))
        if (instruction.op == Op::Call) {
          const Point point{id, static_cast<ir::Value>(index)};
          callers[calleeAt(point)].push_back(point);
          // What cannot be seen may be a query.
          const Routine &callee = program.routines[calleeAt(point)];
          const bool unseen = instruction.id != 0
                                  ? !callee.hasBody() && !callee.is(ir::Function::Library)
                                  : routine.is(ir::Function::Damaged);
          if (unseen || (instruction.id != 0 && isErrorQuery(callee) && !isDiscarded(point)))
            polls.insert({id, index});
          if (instruction.id != 0 && isErrorQuery(callee) && !isDiscarded(point) && !queries[id]) {
            queries[id] = true;
            work.push_back(id);
          }
        }
    }
    while (!work.empty()) {
      const RoutineId callee = work.back();
      work.pop_back();
      for (const Point &point : callers[callee]) {
        polls.insert({point.routine, point.index});
        if (!queries[point.routine]) {
          queries[point.routine] = true;
          work.push_back(point.routine);
        }
      }
    }
  }

  void check(RoutineId id) {
    const Routine &routine = program.routines[id];
    const bool checksOthers =
        llvm::any_of(llvm::seq<ir::Value>(routine.instructions().size()),
                     [&](ir::Value index) { return isCheckedCall({id, index}); });
    for (const auto [index, instruction] : llvm::enumerate(routine.instructions())) {
      const Point point{id, static_cast<ir::Value>(index)};
      const SiteId site = routine.unit->site(instruction.site);
      const Routine &callee =
          program
              .routines[instruction.op == Op::Call || instruction.op == Op::Launch ? calleeAt(point)
                                                                                   : 0];
      llvm::DenseSet<RoutineId> seen;
      if (instruction.op == Op::Launch && !isQueried(point, seen, [](Point) { return false; })) {
        const std::string_view spelling = program.spelling(site);
        context.findings.add(
            site, rules::uncheckedLaunch(
                      {callee.unit ? callee.name() : spelling.substr(0, spelling.find('<'))}));
      }
      if (instruction.op != Op::Call || !callee.unit || !mayFail(point))
        continue;
      const std::optional<std::string_view> variable =
          isDiscarded(point) ? "" : unreadVariable(point);
      if (!variable || givesUp(point))
        continue;
      // The runtime also keeps its last error, for a later poll that is about this call.
      const auto isAboutAnother = [&](Point later) {
        return isCheckedCall(later) || (checksOthers && at(later).op == Op::Launch);
      };
      if (typeAt(point).kind != ir::TypeKind::RuntimeStatus ||
          !isQueried(point, seen, isAboutAnother, true))
        context.findings.add(site, rules::uncheckedCall({plainName(callee.name()), *variable}));
    }
  }

private:
  const ir::Instruction &at(Point point) const {
    return program.routines[point.routine].instructions()[point.index];
  }
  RoutineId calleeAt(Point point) const {
    return program.routines[point.routine].unit->routines[at(point).id];
  }
  const Type &typeAt(Point point) const {
    return program.types[program.routines[point.routine].unit->types[at(point).number]];
  }

  bool isDiscarded(Point point) const {
    const std::span<const ir::Instruction> all = program.routines[point.routine].instructions();
    return point.index + 1 < all.size() && all[point.index + 1].op == Op::Discard;
  }

  bool isCheckedCall(Point point) const {
    return at(point).op == Op::Call && at(point).id != 0 && typeAt(point).isStatus() &&
           !isDiscarded(point) && program.routines[calleeAt(point)].is(ir::Function::Library) &&
           !isErrorQuery(program.routines[calleeAt(point)]);
  }

  /// A function that takes a status is a check, and one that returns only success has checked.
  bool mayFail(Point point) const {
    const Routine &callee = program.routines[calleeAt(point)];
    if (!typeAt(point).isStatus() || (isErrorQuery(callee) && isDiscarded(point)) ||
        callee.name().starts_with("cuGetError"))
      return false;
    if (callee.is(ir::Function::Library))
      return true;
    const auto &summary = context.summaries[calleeAt(point)];
    return summary && summary->mayFail &&
           llvm::none_of(callee.parameters(), [&](const ir::Parameter &parameter) {
             return program.types[callee.unit->types[parameter.type]].isStatus();
           });
  }

  /// Whether the call is the last to CUDA before a throw or an exit, which reports trouble itself.
  bool givesUp(Point point) const {
    constexpr int kFarthest = 200;
    int distance = 0;
    const Walk outcome = walk(program.routines[point.routine], point.index, [&](ir::Value index) {
      const Point next{point.routine, index};
      const bool works =
          at(next).op == Op::Launch || (at(next).op == Op::Call && typeAt(next).isStatus());
      return works || ++distance > kFarthest ? Move::Found : Move::Go;
    });
    return !outcome.found && !outcome.returns;
  }

  /// The local that a status goes straight into, if no path reads it from there.
  std::optional<std::string_view> unreadVariable(Point point) const {
    const Routine &routine = program.routines[point.routine];
    const std::span<const ir::Instruction> all = routine.instructions();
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
        all.subspan(point.index, std::min<size_t>(3, all.size() - point.index)),
        [&](const ir::Instruction &next) { return next.op == Op::Store && next.b == point.index; });
    const ir::Value stored = &*store - all.data();
    if (stored >= std::min<size_t>(point.index + 3, all.size()) ||
        routine.is(ir::Function::Damaged))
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
    if (walk(routine, stored, reads).found || usersOf(point.index) > 1)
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

  /// Whether an indirect or broken call may be to a routine that is virtual or has its address
  /// taken. A call by name reaches only the methods of that name.
  bool mayReach(Point call, const Routine &target) const {
    if (at(call).c == 0)
      return true;
    const ir::Instruction &callee = at({call.routine, at(call).c});
    if (callee.op != Op::Field)
      return !target.is(ir::Function::Virtual);
    const Unit &unit = *program.routines[call.routine].unit;
    const std::string_view name = unit.text(unit.module.sites[callee.site].text);
    // An undeclared name may be a macro that calls the function it is given.
    if (!target.is(ir::Function::Virtual))
      return callee.a == 0 && name != "~";
    const std::string_view own = target.name().substr(target.name().rfind(':') + 1);
    return name.empty() || name == (target.is(ir::Function::Destructor) ? "~" : own);
  }

  /// Whether an error query can follow, here or in a caller, before a point that `stops` it.
  bool isQueried(Point from, llvm::DenseSet<RoutineId> &seen, llvm::function_ref<bool(Point)> stops,
                 bool certainly = false) const {
    const Routine &routine = program.routines[from.routine];
    const Walk outcome = walk(routine, from.index, [&](ir::Value index) {
      const Point point{from.routine, index};
      const bool poll = polls.contains({from.routine, index});
      const bool seenPoll =
          poll && at(point).id != 0 &&
          (queries[calleeAt(point)] || isErrorQuery(program.routines[calleeAt(point)]));
      return (certainly ? seenPoll : poll) ? Move::Found : stops(point) ? Move::Stop : Move::Go;
    });
    if (outcome.found || (routine.is(ir::Function::Damaged) && !certainly))
      return true;
    if (!outcome.returns || !seen.insert(from.routine).second)
      return false;
    const auto queriedAfter = [&](const Point &call) {
      return isQueried(call, seen, stops, certainly);
    };
    return llvm::any_of(callers[from.routine], queriedAfter) ||
           (routine.calledIndirectly && !certainly &&
            llvm::any_of(callers[0], [&](const Point &call) {
              return mayReach(call, routine) && queriedAfter(call);
            }));
  }

  Context &context;
  const Program &program;
  std::vector<bool> queries;
  /// By callee; entry 0 has the indirect calls.
  std::vector<std::vector<Point>> callers;
  llvm::DenseSet<std::pair<RoutineId, ir::Value>> polls;
};

} // namespace

bool isErrorQuery(const Routine &routine) {
  return routine.is(ir::Function::Library) &&
         (routine.name() == "cudaGetLastError" || routine.name() == "cudaPeekAtLastError");
}

void checkStatuses(Context &context) {
  Statuses statuses(context);
  for (const auto [id, routine] : llvm::drop_begin(llvm::enumerate(context.program.routines)))
    if (routine.usesCuda && routine.hasBody() && !routine.is(ir::Function::Library))
      statuses.check(id);
}

} // namespace cuvet::analysis
