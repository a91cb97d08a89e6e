#include "tool/frontend/frontend.h"

#include "tool/frontend/parse.h"
#include "tool/frontend/parsed.h"
#include "tool/frontend/prelude.h"
#include "tool/frontend/workers.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace cuvet::frontend {
namespace {
namespace fs = llvm::sys::fs;

/// The kinds of message that workers send.
constexpr char kParsed = 'm';
constexpr char kPrecompiled = 'p';
constexpr char kFit = 'y';

/// Precompiling costs about as much as two parses of the prelude.
constexpr size_t kFewestToShare = 3;

struct Job {
  size_t index = 0;
  const project::Unit *unit = nullptr;
  llvm::StringRef precompiledPrelude;
  std::string preludeInputs;
  Parsed parsed;
  std::string failure;
  bool reused = false;
};

void parseUnit(const Job &job, const Options &options, const ParsedCache &cache, Send send) {
  const project::Unit unit = job.precompiledPrelude.empty() ? *job.unit : afterPrelude(*job.unit);
  cache::Inputs inputs;
  inputs.merge(job.preludeInputs);
  Sources sources{.buffers = {options.buffers.begin(), options.buffers.end()},
                  .precompiledPrelude = job.precompiledPrelude,
                  .inputs = &inputs};
  Parsed parsed;
  for (const bool devicePass : {false, true}) {
    sources.devicePass = devicePass;
    const Pass pass = parse(unit, sources, options.shortcuts);
    if (parsed.cause.empty())
      parsed.cause = pass.cause;
    llvm::append_range(parsed.userFiles, pass.userFiles);
    if (pass.module)
      parsed.modules.push_back(pack(*pass.module));
    // Sent after each pass, so that a crash in the second does not cost the first.
    send(kParsed, parsed.encode());
    if (!pass.module)
      return;
    if (!pass.differsOnDevice)
      break;
  }
  cache.keep(*job.unit, parsed, inputs);
}

/// A long file that starts last would keep one processor busy after the others are done.
void sortLongestFirst(std::vector<Job *> &jobs) {
  llvm::DenseMap<size_t, std::uint64_t> sizes;
  for (const Job *job : jobs)
    std::ignore = fs::file_size(job->unit->file, sizes[job->index]);
  llvm::sort(jobs, [&](const Job *a, const Job *b) { return sizes[a->index] > sizes[b->index]; });
}

class Scheduler {
public:
  Scheduler(const project::Project &project, const Options &options,
            const std::function<void(Result)> &deliver)
      : options(options), deliver(deliver),
        checker(plainFiles({.buffers = {options.buffers.begin(), options.buffers.end()}})),
        cache(options.cache, checker, llvm::sys::path::parent_path(project.database).str(),
              options.shortcuts) {}

  void run(std::vector<Job> jobs) {
    total += jobs.size();
    std::vector<Job *> misses;
    for (Job &job : jobs) {
      if (std::optional<Parsed> parsed = cache.find(*job.unit)) {
        job.parsed = std::move(*parsed);
        job.reused = true;
        showProgress(job);
      } else {
        misses.push_back(&job);
      }
    }
    const std::vector<std::string> preludes =
        options.shortcuts ? sharePreludes(misses) : std::vector<std::string>();
    sortLongestFirst(misses);
    runWorkers(
        misses.size(), {options.jobs, options.timeLimit},
        [&](size_t job, Send send) { parseUnit(*misses[job], options, cache, send); },
        [&](size_t job, const Outcome &outcome) { receive(*misses[job], outcome); });
    if (!misses.empty())
      options.cache.prune();
    // Not before, since a fork costs time for each page that this process holds.
    for (Job &job : jobs)
      finish(std::move(job));
  }

  bool hasRead(const std::string &file) const {
    fs::UniqueID id;
    return !fs::getUniqueID(file, id) && read.contains(id);
  }

private:
  /// Points jobs at precompiled preludes, which the result owns.
  std::vector<std::string> sharePreludes(const std::vector<Job *> &jobs) const {
    std::map<PreludeKey, std::vector<Job *>> byKey;
    for (Job *job : jobs)
      if (job->unit->language == project::Language::Cuda)
        byKey[preludeKeyOf(*job->unit)].push_back(job);
    std::erase_if(byKey, [](const auto &group) { return group.second.size() < kFewestToShare; });
    const auto groups = llvm::to_vector(llvm::make_pointer_range(byKey));

    std::vector<std::string> preludes(groups.size());
    runWorkers(
        groups.size(), {options.jobs, options.timeLimit},
        [&](size_t group, Send send) {
          const Prelude prelude = precompile(groups[group]->first);
          send(kPrecompiled, prelude.precompiled);
          for (const Job *job : groups[group]->second) {
            cache::Inputs inputs = prelude.inputs;
            const bool fits = prelude.fits(*job->unit, *inputs.watch(plainFiles({})));
            send(fits ? kFit : char{}, inputs.encode());
          }
        },
        [&](size_t group, const Outcome &outcome) {
          if (!outcome.failure.empty())
            return;
          preludes[group] = outcome.messages.front().bytes;
          for (const auto [job, verdict] :
               llvm::zip(groups[group]->second, llvm::drop_begin(outcome.messages)))
            if (verdict.kind == kFit) {
              job->precompiledPrelude = preludes[group];
              job->preludeInputs = verdict.bytes;
            }
        });
    return preludes;
  }

  void showProgress(const Job &job) {
    if (options.progress)
      options.progress(++done, total, job.unit->file);
  }

  void receive(Job &job, const Outcome &outcome) {
    job.failure = outcome.failure;
    if (!outcome.messages.empty())
      job.parsed = Parsed::decode(outcome.messages.back().bytes).value_or(Parsed());
    showProgress(job);
  }

  void finish(Job job) {
    Result result{.index = job.index,
                  .file = job.unit->file,
                  .cause = job.unit->problem,
                  .reused = job.reused};
    const auto blame = [&](llvm::StringRef cause) {
      if (result.cause.empty())
        result.cause = cause;
    };
    if (!job.failure.empty())
      blame(result.file + ": " + job.failure);
    blame(job.parsed.cause);
    for (const std::string &file : job.parsed.userFiles)
      if (fs::UniqueID id; !fs::getUniqueID(file, id))
        read.insert(id);
    for (const std::string &packed : job.parsed.modules) {
      if (auto module = unpack(packed))
        result.modules.push_back(std::move(*module));
      else
        blame(result.file + ": its parse came back damaged");
    }
    if (!result.modules.empty())
      result.coverage = result.cause.empty() ? Coverage::Whole : Coverage::Partial;
    deliver(std::move(result));
  }

  const Options &options;
  const std::function<void(Result)> &deliver;
  cache::InputChecker checker;
  ParsedCache cache;
  std::set<fs::UniqueID> read;
  size_t done = 0;
  size_t total = 0;
};

} // namespace

void parseAll(const project::Project &project, const Options &options,
              const std::function<void(Result)> &deliver) {
  Scheduler scheduler(project, options, deliver);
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
