#include "tool/frontend/frontend.h"

#include "tool/frontend/parse.h"
#include "tool/frontend/prelude.h"
#include "tool/frontend/workers.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <set>

namespace cuvet::frontend {
namespace {
namespace fs = llvm::sys::fs;

/// The kinds of message that workers send.
constexpr char kCause = 'c';
constexpr char kFile = 'f';
constexpr char kModule = 'm';
constexpr char kPrecompiled = 'p';
constexpr char kFit = 'y';

/// Precompiling costs about as much as two parses of the prelude.
constexpr size_t kFewestToShare = 3;

struct Job {
  size_t index = 0;
  const project::Unit *unit = nullptr;
  llvm::StringRef precompiledPrelude;
};

void parseUnit(const Job &job, const Options &options, Send send) {
  const project::Unit unit = job.precompiledPrelude.empty() ? *job.unit : afterPrelude(*job.unit);
  Sources sources{{options.buffers.begin(), options.buffers.end()}, job.precompiledPrelude};
  for (const bool devicePass : {false, true}) {
    sources.devicePass = devicePass;
    const Pass pass = parse(unit, sources, options.shortcuts);
    if (!pass.cause.empty())
      send(kCause, pass.cause);
    for (const std::string &file : pass.userFiles)
      send(kFile, file);
    if (pass.module)
      send(kModule, ir::serialize(*pass.module));
    if (!pass.module || !pass.differsOnDevice)
      break;
  }
}

/// A long file that starts last would keep one processor busy after the others are done.
void sortLongestFirst(std::vector<Job> &jobs) {
  llvm::DenseMap<size_t, std::uint64_t> sizes;
  for (const Job &job : jobs)
    std::ignore = fs::file_size(job.unit->file, sizes[job.index]);
  llvm::sort(jobs, [&](const Job &a, const Job &b) { return sizes[a.index] > sizes[b.index]; });
}

class Scheduler {
public:
  Scheduler(const Options &options, const std::function<void(Result)> &deliver)
      : options(options), deliver(deliver) {}

  void run(std::vector<Job> jobs) {
    total += jobs.size();
    const std::vector<std::string> preludes =
        options.shortcuts ? sharePreludes(jobs) : std::vector<std::string>();
    sortLongestFirst(jobs);
    runWorkers(
        jobs.size(), {options.jobs, options.timeLimit},
        [&](size_t job, Send send) { parseUnit(jobs[job], options, send); },
        [&](size_t job, const Outcome &outcome) { finish(jobs[job], outcome); });
  }

  bool hasRead(const std::string &file) const {
    fs::UniqueID id;
    return !fs::getUniqueID(file, id) && read.contains(id);
  }

private:
  /// Points jobs at precompiled preludes, which the result owns.
  std::vector<std::string> sharePreludes(std::vector<Job> &jobs) const {
    std::map<PreludeKey, std::vector<Job *>> byKey;
    for (Job &job : jobs)
      if (job.unit->language == project::Language::Cuda)
        byKey[preludeKeyOf(*job.unit)].push_back(&job);
    std::erase_if(byKey, [](const auto &group) { return group.second.size() < kFewestToShare; });
    const auto groups = llvm::to_vector(llvm::make_pointer_range(byKey));

    std::vector<std::string> preludes(groups.size());
    runWorkers(
        groups.size(), {options.jobs, options.timeLimit},
        [&](size_t group, Send send) {
          const Prelude prelude = precompile(groups[group]->first);
          send(kPrecompiled, prelude.precompiled);
          for (const Job *job : groups[group]->second)
            send(prelude.fits(*job->unit) ? kFit : char{}, "");
        },
        [&](size_t group, const Outcome &outcome) {
          if (!outcome.failure.empty())
            return;
          preludes[group] = outcome.messages.front().bytes;
          for (const auto [job, verdict] :
               llvm::zip(groups[group]->second, llvm::drop_begin(outcome.messages)))
            if (verdict.kind == kFit)
              job->precompiledPrelude = preludes[group];
        });
    return preludes;
  }

  void finish(const Job &job, const Outcome &outcome) {
    Result result{.index = job.index, .file = job.unit->file, .cause = job.unit->problem};
    const auto blame = [&](llvm::StringRef cause) {
      if (result.cause.empty())
        result.cause = cause;
    };
    if (!outcome.failure.empty())
      blame(result.file + ": " + outcome.failure);
    for (const auto &[kind, bytes] : outcome.messages) {
      if (kind == kCause)
        blame(bytes);
      else if (fs::UniqueID id; kind == kFile && !fs::getUniqueID(bytes, id))
        read.insert(id);
      else if (kind == kModule) {
        if (auto module = ir::deserialize(bytes))
          result.modules.push_back(std::move(*module));
        else
          blame(result.file + ": its parse came back damaged");
      }
    }
    if (!result.modules.empty())
      result.coverage = result.cause.empty() ? Coverage::Whole : Coverage::Partial;
    deliver(std::move(result));
    if (options.progress)
      options.progress(++done, total, job.unit->file);
  }

  const Options &options;
  const std::function<void(Result)> &deliver;
  std::set<fs::UniqueID> read;
  size_t done = 0;
  size_t total = 0;
};

} // namespace

void parseAll(const project::Project &project, const Options &options,
              const std::function<void(Result)> &deliver) {
  Scheduler scheduler(options, deliver);
  std::vector<Job> jobs;
  jobs.reserve(project.units.size());
  for (const project::Unit &unit : project.units)
    jobs.push_back({jobs.size(), &unit});
  scheduler.run(jobs);

  // Headers go in rounds, outermost first, since an inner one seldom stands on its own.
  std::set<size_t> pending;
  for (size_t i = 0; i < project.headers.size(); ++i)
    pending.insert(i);
  for (;;) {
    std::erase_if(pending,
                  [&](size_t i) { return scheduler.hasRead(project.headers[i].unit.file); });
    if (pending.empty())
      return;
    const auto waitsFor = [&](size_t i) {
      return llvm::count_if(project.headers[i].includers,
                            [&](size_t j) { return pending.contains(j); });
    };
    auto round = llvm::to_vector(
        llvm::make_filter_range(pending, [&](size_t i) { return waitsFor(i) == 0; }));
    // Only headers that include each other are left.
    if (round.empty())
      round.push_back(*std::ranges::min_element(pending, {}, waitsFor));
    jobs.clear();
    for (const size_t i : round) {
      jobs.push_back({project.units.size() + i, &project.headers[i].unit});
      pending.erase(i);
    }
    scheduler.run(jobs);
  }
}

} // namespace cuvet::frontend
