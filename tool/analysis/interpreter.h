// Runs one function on symbolic inputs, reports the faults that are its own, and summarises it.
//
// interpreter.cpp has the instructions and flow.cpp the branches and loops.cpp the loops. calls.cpp
// applies a callee's summary and summarize.cpp makes this function's. cuda_calls.cpp, launches.cpp,
// graphs.cpp, library_calls.cpp and containers.cpp model what has no body. trace.cpp notes the
// order of work, and leaks.cpp looks at what is left.
#pragma once

#include "tool/analysis/memory.h"
#include "tool/analysis/trial.h"

#include <memory>

namespace cuvet::analysis {

inline llvm::SmallVector<uint32_t, 2> successorsOf(const ir::Block &block) {
  if (block.exit == ir::Exit::Branch)
    return {block.next, block.otherwise};
  return block.exit == ir::Exit::Jump ? llvm::SmallVector<uint32_t, 2>{block.next}
                                      : llvm::SmallVector<uint32_t, 2>{};
}

/// The `Mode` of memory whose kind the program has asked for, and so goes by.
constexpr int64_t kKindAsked = -1;

class Interpreter {
public:
  Interpreter(Context &context, RoutineId id);

  /// Adds the function's record to the context's.
  void run();

private:
  struct Argument {
    Term value = kAbsent;
    Given given;
  };

  struct Call {
    const Routine *callee = nullptr;
    llvm::SmallVector<Argument, 6> arguments;
    SiteId site = kNoSite;
    TypeId type = 0; ///< Of the result.

    std::string_view name() const { return callee->name(); }
    Term operator[](size_t index) const {
      return index < arguments.size() ? arguments[index].value : kAbsent;
    }
    Argument at(std::optional<size_t> index) const {
      return index && *index < arguments.size() ? arguments[*index] : Argument{};
    }
    Argument at(Role role) const { return at(callee->api->find(role)); }
  };

  /// A load or a store.
  struct Access {
    Term pointer = kAbsent;
    Term bytes = kAbsent;
    bool writes = false;
    bool atomic = false; ///< Or volatile.
    SiteId site = kNoSite;
    uint32_t alignment = 1;
    std::string_view call; ///< The library function that makes it, if one does.
    std::optional<Given> given;
  };

  /// A launch whose kernel is being applied.
  struct Dispatch {
    const Event &shape;
    Term stream;
    size_t firstStep; ///< Where its steps start in the trace.
  };

  struct Loop {
    uint32_t header = 0;
    std::vector<uint32_t> blocks;
    bool calls = false;
  };

  /// A loop that is being run.
  struct Pass {
    const Loop *loop = nullptr;
    std::optional<State> back;
    std::vector<std::pair<uint32_t, State>> exits;
    bool exitPruned = false;
  };

  // Flow.
  void findLoops();
  void findAborts();
  void runBlocks(llvm::ArrayRef<uint32_t> order, const Loop *current);
  ir::Id counterOf(const Loop &loop) const;
  Term countTrips(const Loop &loop, State &head, State &before, State &after);
  void runLoop(const Loop &loop);
  Pass runPass(const Loop &loop, State head);
  void runBlock(uint32_t index, State state);
  void branch(const ir::Block &block, State state);
  void deliver(uint32_t target, State state);
  void join(std::optional<State> &joined, State state);
  bool abortsSoon(uint32_t block) const;
  bool overBudget() const;

  // Instructions.
  Term execute(const ir::Instruction &instruction, State &state);
  Term value(ir::Value index);
  Term variable(ir::Id id, State &state);
  Term load(State &state, Term pointer, int64_t size, SiteId site);
  Use useOf(State &state, const Argument &argument);
  void access(State &state, const Access &made);
  void markBuffer(State &state, Term pointer, Mark mark, Term value);
  void happen(State &state, Event event);
  void forgetThreads(Event &event);
  void holdForEitherSide(const State &state, Event event, int choices = 0);
  void tryLastTrip(const State &state, Event event);
  void hold(const State &state, Event event);
  Circumstances circumstancesOf(const State &state) const;

  // Calls.
  const Routine *routineAt(Term pointer);
  Call callOf(const ir::Instruction &instruction);
  Term call(State &state, const Call &call);
  Term dispatchCall(State &state, const Call &call);
  Term callUnknown(State &state, const Call &call);
  Term apply(State &state, const Summary &summary, const Call &call,
             const Dispatch *dispatch = nullptr);
  void replay(State &state, const Summary &summary, Event event, Rewriter &rewrite,
              const Call &call, const Dispatch *dispatch);
  Region instantiate(State &state, const Summary &summary, Term run, Rewriter &rewrite);
  void noteUnwritten(State &state, const Summary &summary, const Call &call);
  void clone(State &state, const ir::Instruction &instruction);
  std::unique_ptr<Summary> summarize();

  // CUDA's own calls.
  Term callCuda(State &state, const Call &call);
  bool isOnlyUse(const Argument &argument);
  void allocate(State &state, const Call &call);
  Term newObject(State &state, const Call &call, Space space, Family family, Term extent, Term run);
  void release(State &state, const Call &call, const Argument &pointer, Family family);
  void transfer(State &state, const Call &call);
  void describeTransfer(State &state, const Call &call, Event &event);
  void registration(State &state, const Call &call, Event::Kind kind);
  void reset(State &state, Term site, size_t objectsBefore);
  Term heldAt(State &state, const Argument &argument);
  void useHandle(State &state, std::string_view user, SiteId site, const Argument &handle);
  void checkOutParameters(const Call &call);
  Term statusOf(const Call &call);

  // Launches.
  void launch(State &state, Call call);
  void launchByCall(State &state, const Call &call);
  void configure(State &state, const Call &call);
  void start(State &state, const Call &call, Event shape, Term stream);
  void readDim3(State &state, Term address, Event &shape, size_t first);

  // Other libraries.
  Term callLibrary(State &state, const Call &call);
  Term callAllocator(State &state, const Call &call);
  std::optional<Term> callGraph(State &state, const Call &call);
  void capture(Event &event);
  std::optional<Term> callC(State &state, const Call &call);
  std::optional<Term> callIntrinsic(State &state, const Call &call);
  std::optional<Term> callContainer(State &state, const Call &call);
  std::optional<Term> callPointerWrapper(State &state, const Call &call);
  void useLibraryOperands(State &state, const Call &call);
  void useIterators(State &state, const Call &call);
  void useOperand(State &state, const Call &call, const Argument &operand, Term direction);
  void mayWrite(State &state, const Argument &argument, Mark level, bool whole);

  // The order of work.
  void note(const State &state, Step step, size_t sameLaunch = 0);
  Step stepOf(const Use &use, Term bytes, Term stream, Touch touch);
  void noteKernelUse(const State &state, const Event &event, const Dispatch &dispatch);
  void noteTransfer(const State &state, const Call &call, const Event &event, Direction direction);
  void noteCall(State &state, const Call &call);
  void splice(const State &state, const Summary &summary, const Call &call, Rewriter &rewrite);
  std::vector<Step> shortTrace();

  // What is left at the end.
  void findLeaks(State &state);
  llvm::DenseMap<Term, Term> reachable(State &state);
  std::optional<LostInParameter> lostInParameter(State &state, Term object);

  Context &context;
  const Program &program;
  const RoutineId id;
  const Routine &routine;
  const Unit &unit;
  Terms terms;
  Record record;
  Memory memory;
  Trial trial;
  const bool hasCallers;

  std::vector<Term> values;
  llvm::DenseMap<ir::Id, Term> locals;
  std::vector<std::optional<State>> pending;
  llvm::DenseMap<uint32_t, Loop> loops;
  std::vector<Pass *> passes;
  /// How many blocks at most lie between each block and an abort; 0 if it may return.
  std::vector<uint32_t> untilAbort;
  std::optional<State> exit;
  std::vector<std::pair<Term, SiteId>> returns;
  Term usual = kTrue;
  size_t steps = 0;
  int widened = 0;
  int counted = 0; ///< How many of the widened loops have a known counter.
  bool clobbers = false;
  bool eventsDropped = false;
  uint32_t deviceSwitches = 0;
  SiteId firstAllocation = kNoSite;
  std::vector<Term> allocations;
  /// The host's own blocks whose pointers a CUDA allocation went over, and where it did.
  std::vector<std::pair<Term, SiteId>> displaced;
  /// The last release, and the branches that led to it.
  llvm::SmallVector<std::pair<Term, Term>> releases;
  /// For each pointer, the status of the CUDA call that released it.
  llvm::DenseMap<Term, Term> releaseStatuses;
  /// The pointers that the work being captured into a graph uses.
  std::optional<llvm::SmallVector<Term>> captured;
  std::vector<Step> trace;
  std::vector<Event> held;
  llvm::DenseMap<uint64_t, size_t> heldIndex;
  llvm::DenseMap<std::pair<Term, unsigned>, uint32_t> accessCounts;
  llvm::DenseMap<Term, SiteId> loadSites;
};

} // namespace cuvet::analysis
