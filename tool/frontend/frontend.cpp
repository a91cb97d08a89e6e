#include "tool/frontend/frontend.h"

#include "checks/wording.h"
#include "tool/frontend/parse.h"
#include "tool/frontend/parsed.h"
#include "tool/frontend/reach.h"
#include "tool/frontend/sharing.h"
#include "tool/frontend/workers.h"
#include "tool/ir/pack.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <ctime>
#include <numeric>
#include <set>

#include <sys/resource.h>

namespace cuvet::frontend {
namespace {
namespace fs = llvm::sys::fs;

struct Job {
  size_t index = 0;
  const project::Unit *unit = nullptr;
  Parsed parsed;
  std::string failure;
  bool reused = false;
};

void trace(const project::Unit &unit, const Sources &sources, const Pass &pass, std::clock_t time) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::string line = llvm::formatv("{0}: {1} pass, {2} ms, {3} MiB, precompiled:", unit.file,
                                   sources.devicePass ? "device" : "host",
                                   time * 1000 / CLOCKS_PER_SEC, usage.ru_maxrss >> 10U);
  for (const Layer *layer : llvm::ArrayRef(sources.layers).take_front(pass.layers))
    line += " " + describeLayer(layer->headers, layer->isUsers);
  llvm::errs() << printable(pass.cause.empty() ? line : line + "; " + pass.cause) + "\n";
}

void parseUnit(const project::Unit &unit, Sources sources, const Chains &chains,
               const Options &options, const ParsedCache &cache, Send send) {
  cache::Inputs inputs;
  sources.inputs = &inputs;
  Parsed parsed;
  for (const bool devicePass : {false, true}) {
    sources.devicePass = devicePass;
    sources.layers = chains[devicePass];
    const std::clock_t start = std::clock();
    Pass pass = parse(unit, sources, options.shortcuts);
    if (options.trace)
      trace(unit, sources, pass, std::clock() - start);
    if (parsed.cause.empty())
      parsed.cause = pass.cause;
    llvm::append_range(parsed.userFiles, pass.files.paths);
    llvm::append_range(parsed.templates, pass.templates);
    if (pass.module && !devicePass)
      parsed.names = sharedNames(*pass.module);
    if (pass.module)
      parsed.modules.push_back(cache::Blob::of(ir::pack(std::move(*pass.module))));
    // Sent after each pass, so that a crash in the second does not cost the first.
    send(parsed.encode());
    if (!pass.module)
      return;
    if (!pass.files.differOnDevice)
      break;
  }
  // Errors in a file that is being typed have not been confirmed without the layers.
  if (!options.editing || parsed.cause.empty())
    cache.keep(unit, parsed, inputs);
}

/// A long file that starts last would keep one processor busy after the others are done.
void sortLongestFirst(std::vector<Job *> &jobs) {
  llvm::DenseMap<size_t, std::uint64_t> sizes;
  for (const Job *job : jobs)
    std::ignore = fs::file_size(job->unit->file, sizes[job->index]);
  llvm::sort(jobs, [&](const Job *a, const Job *b) { return sizes[a->index] > sizes[b->index]; });
}

Result resultOf(Job job) {
  Result result{
      .index = job.index, .file = job.unit->file, .cause = job.unit->problem, .reused = job.reused};
  const auto blame = [&](llvm::StringRef cause) {
    if (result.cause.empty())
      result.cause = cause;
  };
  if (!job.failure.empty())
    blame(result.file + ": " + job.failure);
  blame(job.parsed.cause);
  for (const cache::Blob &packed : job.parsed.modules)
    if (auto module = ir::unpack(packed))
      result.modules.push_back(std::move(*module));
    else
      blame(result.file + ": its parse came back damaged");
  if (!result.modules.empty())
    result.coverage = result.cause.empty() ? Coverage::Whole : Coverage::Partial;
  result.userFiles = std::move(job.parsed.userFiles);
  result.templates = std::move(job.parsed.templates);
  return result;
}

class Scheduler {
public:
  Scheduler(const project::Project &project, const Options &options)
      : reach(options.buffers), options(options),
        sources{.buffers = {options.buffers.begin(), options.buffers.end()},
                .editing = options.editing,
                .trace = options.trace,
                .guesses = options.guesses},
        checker(plainFiles(sources)),
        cache(options.cache, checker, llvm::sys::path::parent_path(project.database).str(),
              cat(options.shortcuts ? "fast" : "all", static_cast<int>(options.guesses))) {}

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
    if (!misses.empty())
      parseAfresh(misses);
    for (Job &job : jobs) {
      for (const std::string &file : job.parsed.userFiles)
        if (fs::UniqueID id; !fs::getUniqueID(file, id))
          read.insert(id);
      for (const std::string &name : job.parsed.names)
        reach.add(name);
      finished.push_back(std::move(job));
    }
  }

  bool hasRead(const std::string &file) const {
    fs::UniqueID id;
    return !fs::getUniqueID(file, id) && read.contains(id);
  }

  Reach reach;
  /// Still packed, since a fork costs time for each page that this process holds.
  std::vector<Job> finished;

private:
  void parseAfresh(std::vector<Job *> jobs) {
    sortLongestFirst(jobs);
    const auto units = llvm::map_to_vector(jobs, std::mem_fn(&Job::unit));
    const Shared shared = options.shortcuts
                              ? shareLayers(units, sources, options.cache, checker, options.limits)
                              : Shared{.chains = std::vector<Chains>(jobs.size())};
    runWorkers(
        jobs.size(), options.limits,
        [&](size_t job, Send send) {
          parseUnit(*units[job], sources, shared.chains[job], options, cache, send);
        },
        [&](size_t job, const Outcome &outcome) { receive(*jobs[job], outcome); });
    options.cache.prune();
  }

  void showProgress(const Job &job) {
    if (options.progress)
      options.progress(++done, total, job.unit->file);
  }

  void receive(Job &job, const Outcome &outcome) {
    job.failure = outcome.failure;
    if (!outcome.messages.empty())
      job.parsed = Parsed::decode(outcome.messages.back()).value_or(Parsed());
    showProgress(job);
  }

  const Options &options;
  const Sources sources;
  cache::InputChecker checker;
  ParsedCache cache;
  std::set<fs::UniqueID> read;
  size_t done = 0;
  size_t total = 0;
};

/// Each round takes the files that share a name with those of the rounds before.
void parseUnits(const project::Project &project, const Options &options, Scheduler &scheduler) {
  std::vector<size_t> pending(project.units.size());
  std::iota(pending.begin(), pending.end(), 0);
  const auto isLinked = [&](size_t i) { return scheduler.reach.includes(project.units[i]); };
  const bool takeAll =
      !options.onlyLinkedTo || !options.shortcuts || llvm::none_of(pending, isLinked);
  for (;;) {
    std::vector<Job> jobs;
    std::erase_if(pending, [&](size_t i) {
      if (!takeAll && !isLinked(i))
        return false;
      jobs.push_back({i, &project.units[i]});
      return true;
    });
    if (jobs.empty())
      return;
    scheduler.run(std::move(jobs));
  }
}

/// Headers go in rounds, outermost first, since an inner one seldom stands on its own.
void parseHeaders(const project::Project &project, Scheduler &scheduler) {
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
    std::vector<Job> jobs;
    for (const size_t i : round) {
      jobs.push_back({project.units.size() + i, &project.headers[i].unit});
      pending.erase(i);
    }
    scheduler.run(jobs);
  }
}

} // namespace

void parseAll(const project::Project &project, const Options &options,
              const std::function<void(Result)> &deliver) {
  Scheduler scheduler(project, options);
  for (const std::string &name : options.onlyLinkedTo.value_or(std::vector<std::string>()))
    scheduler.reach.add(name);
  parseUnits(project, options, scheduler);
  parseHeaders(project, scheduler);
  if (deliver)
    for (Job &job : scheduler.finished)
      deliver(resultOf(std::move(job)));
}

} // namespace cuvet::frontend
