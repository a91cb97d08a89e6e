#include "tool/lint/earlier.h"

#include "checks/api.h"
#include "checks/lexing.h"
#include "checks/patterns.h"
#include "checks/wording.h"
#include "tool/lint/build_change.h"
#include "tool/lint/history.h"
#include "tool/lint/other_macros.h"
#include "tool/project/files.h"
#include "tool/project/tree.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuvet::lint {
namespace {
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;
using project::FileKind;
using project::Unit;
using State = History::State;

std::vector<const Unit *> unitsOf(const project::Project &project) {
  std::vector<const Unit *> units;
  llvm::append_range(units, llvm::make_pointer_range(project.units));
  for (const project::Header &header : project.headers)
    units.push_back(&header.unit);
  return units;
}

llvm::Expected<std::string> findCheckout(const project::Project &project,
                                         const std::string &folder) {
  const std::vector<const Unit *> units = unitsOf(project);
  const auto rootAround = [](const std::string &start) -> llvm::Expected<std::string> {
    auto root = Git{start}.run({"rev-parse", "--show-toplevel"});
    return root ? project::absolute(StringRef(*root).drop_back()) : std::move(root);
  };
  llvm::Expected<std::string> root = rootAround(folder);
  // Not where the file is in a repository of its own below that one.
  const auto isInRoot = [&](const Unit *unit) {
    return project::isUnder(unit->file, *root) &&
           project::isUnder(*root, project::rootOf(unit->file));
  };
  if (root && llvm::any_of(units, isInRoot))
    return root;
  for (const Unit *unit : units)
    if (const std::string top = project::rootOf(unit->file);
        fs::exists(project::join(top, ".git"))) {
      llvm::consumeError(root.takeError());
      return rootAround(top);
    }
  return root;
}

/// A fault in a macro is reported at its name or at an argument, unless that is itself CUDA's call.
std::vector<StringRef> possibleMacrosAt(StringRef text, size_t offset) {
  const StringRef word = text.substr(offset).take_while(isIdentifierLetter);
  if (findApi(word))
    return {};
  int depth = 0;
  for (size_t at = offset; at-- != 0 && !StringRef(";{}").contains(text[at]);)
    if (text[at] == ')')
      ++depth;
    else if (text[at] == '(' && depth-- == 0)
      return {word, identifierBefore(text, at)};
  return {word};
}

class Comparison {
public:
  Comparison(Job job, History history) : job(std::move(job)), history(std::move(history)) {
    this->job.dump.clear();
  }

  void addTo(Job &present) && {
    std::vector<frontend::Result> results = parseEarlier();
    std::set<std::string> untracked;
    for (const File &file : llvm::make_second_range(files))
      if (file.state == State::Untracked)
        untracked.insert(file.path);
    std::erase_if(results, [&](const frontend::Result &result) {
      const std::string doubt = doubtAbout(result);
      if (!doubt.empty())
        for (const File *file : filesOf(result))
          reasons.emplace(file->path, doubt);
      return !doubt.empty();
    });
    FilesByUnit read;
    for (const frontend::Result &result : results)
      read[result.index] = filesOf(result);

    std::vector<Finding> findings = analyze(job, std::move(results)).report.findings;
    dropRestingOn(findings, untracked, "git does not track ");
    if (!findings.empty())
      dropWhatTheBuildDecides(findings, read, untracked);
    Sources sources(job.parsing.buffers);
    present.earlier.emplace(history.root).add(findings, sources);
    present.notComparable = std::move(reasons);
  }

private:
  /// One that the earlier program reads.
  struct File {
    std::string path; ///< With every link resolved, as findings have it.
    State state = State::Known;
    std::optional<project::Scan> scan;
  };
  using FilesByUnit = std::map<size_t, std::vector<File *>>;

  /// Which submodules and links it reads through shows only in a parse, which may have to be
  /// redone.
  std::vector<frontend::Result> parseEarlier() {
    for (const Unit *unit : unitsOf(job.project)) {
      history.include(unit->file);
      // A library's headers are not among the files that a parse lists.
      for (StringRef argument : unit->arguments)
        if (argument.consume_front("-isystem") || argument.consume_front("-idirafter") ||
            argument.consume_front("-I"))
          history.include(argument);
    }
    std::map<std::string, std::string> throughLinks;
    for (;;) {
      restoreDeleted();
      prepare(job, history.texts);
      job.parsing.buffers.insert(throughLinks.begin(), throughLinks.end());
      std::vector<frontend::Result> results = parse(job);
      bool stale = false;
      for (const frontend::Result &result : results)
        for (const std::string &name : result.userFiles) {
          if (files.contains(name))
            continue;
          llvm::SmallString<256> plain(name), real;
          path::remove_dots(plain, /*remove_dot_dot=*/true);
          const bool onDisk = !history.texts.contains(plain.c_str()) && !fs::real_path(name, real);
          const std::string file = (onDisk ? real : plain).c_str();
          stale |= history.include(file);
          if (const auto text = history.texts.find(file);
              text != history.texts.end() && file != plain)
            stale |= throughLinks.emplace(plain, text->second).second;
          const State state = history.stateOf(file);
          // A branch cannot change what is outside both the checkout and the build.
          const bool isForeign = !isInBuild(file) && !project::isUnder(file, history.root);
          files[name] = {file, isForeign ? State::Known : state};
        }
      if (!stale)
        return results;
    }
  }

  /// A deleted source may have been what freed something, or may live on under another name. It
  /// gets the flags of the file that is most like it.
  void restoreDeleted() {
    for (const auto &[file, text] : history.texts) {
      const FileKind kind = project::kindOf(file);
      if (kind == FileKind::Other || fs::exists(file) || job.settings.excludes(file) ||
          !restored.insert(file).second)
        continue;
      const auto likeness = [&](const Unit *unit) {
        const auto shared = std::ranges::mismatch(file, unit->file).in1 - file.begin();
        return std::tuple(unit->file == file, project::kindOf(unit->file) == kind,
                          path::filename(unit->file) == path::filename(file),
                          !history.had(unit->file), shared);
      };
      Unit unit = *std::ranges::max(unitsOf(job.project), {}, likeness);
      if (std::exchange(unit.file, file) == file)
        continue;
      if (kind == FileKind::Cuda || kind == FileKind::CudaHeader)
        unit.language = project::Language::Cuda;
      if (!project::isHeader(kind))
        job.project.units.push_back(std::move(unit));
      else if (!job.project.headers.empty())
        job.project.headers.push_back({std::move(unit)});
    }
  }

  bool isInBuild(StringRef file) const {
    const StringRef build = path::parent_path(job.project.database);
    return !build.empty() && !project::isUnder(history.root, build) &&
           project::isUnder(file, build);
  }

  std::string quoted(const std::string &file) const {
    return cat("'", relativePath(file, history.root), "'");
  }

  std::vector<File *> filesOf(const frontend::Result &result) {
    std::vector<File *> read;
    for (const std::string &name : result.userFiles)
      read.push_back(&files[name]);
    return read;
  }

  std::string textOf(const File &file) const {
    const auto text = history.texts.find(file.path);
    return text != history.texts.end() ? text->second
                                       : readContents(file.path, project::kLargestFile).bytes;
  }

  const project::Scan &scanOf(File &file) {
    if (!file.scan)
      file.scan = project::scanText(textOf(file));
    return *file.scan;
  }

  /// Why the parse may not be what the earlier commit would give, if it may not.
  std::string doubtAbout(const frontend::Result &result) {
    const Unit &unit = job.project.unitAt(result.index);
    for (const File *file : filesOf(result)) {
      if (file->state == State::Lost)
        return cat("this clone lacks what ", quoted(file->path), " was");
      if (file->state == State::Untracked && fs::equivalent(file->path, unit.file))
        return cat("git does not track ", quoted(file->path));
    }
    for (StringRef argument : unit.arguments)
      if (argument.consume_front("-isystem") && history.stateOf(argument.str()) == State::Lost)
        return cat("this clone lacks what ", quoted(argument.str()), " was");
    return "";
  }

  /// Drops the findings that rest on a line or a macro of one of `doubtful`.
  void dropRestingOn(std::vector<Finding> &findings, const std::set<std::string> &doubtful,
                     std::string_view reason) {
    Sources sources(job.parsing.buffers);
    std::map<project::Word, std::string> macros;
    for (File &file : llvm::make_second_range(files))
      if (doubtful.contains(file.path) && scanOf(file).usesCuda)
        for (const project::Word macro : scanOf(file).macros)
          macros.emplace(macro, file.path);
    const auto originOf = [&](const Location &place) -> std::string {
      if (doubtful.contains(place.file))
        return place.file;
      if (const Source *source = macros.empty() ? nullptr : sources.find(place.file))
        for (const StringRef name : possibleMacrosAt(source->text(), source->offsetOf(place)))
          if (const auto macro = macros.find(project::firstWordOf(name)); macro != macros.end())
            return macro->second;
      return "";
    };
    std::erase_if(findings, [&](const Finding &finding) {
      std::string origin = originOf(finding.location);
      for (const Note &note : finding.notes)
        if (origin.empty())
          origin = originOf(note.location);
      if (!origin.empty())
        reasons.emplace(finding.location.file, cat(reason, quoted(origin)));
      return !origin.empty();
    });
  }

  /// The earlier sources were read with the present flags and generated headers. Where the build
  /// has changed, a finding is old only if it is there with other macros too.
  void dropWhatTheBuildDecides(std::vector<Finding> &findings, const FilesByUnit &read,
                               const std::set<std::string> &untracked) {
    std::set<std::string> names;
    for (const std::string &file : untracked)
      names.insert(path::filename(file).str());
    const std::optional<BuildChange> change = findBuildChange(history, names);
    if (!change)
      return;

    if (!job.project.database.empty())
      dropRestingOn(findings, change->addedFiles, "the earlier build did not use ");

    // One kind at a time, or one macro could turn on the fault that another turns off.
    for (const Suspects suspects : {Suspects::Named, Suspects::Generated, Suspects::Switches}) {
      const std::optional<Job> other = withOtherMacros(*change, suspects, read);
      if (findings.empty() || !other)
        continue;
      const std::set<std::pair<Check, Location>> lasting = faultsOf(*other);
      std::erase_if(findings, [&](const Finding &finding) {
        if (lasting.contains({finding.check, finding.location}))
          return false;
        reasons.emplace(finding.location.file, cat("they depend on the build, and ",
                                                   quoted(change->file), " has changed"));
        return true;
      });
    }
  }

  /// A macro with no known earlier value is left undefined, so a function with errors depends on
  /// one.
  static std::set<std::pair<Check, Location>> faultsOf(const Job &job) {
    std::vector<frontend::Result> results = parse(job);
    llvm::StringSet<> damaged;
    for (const frontend::Result &result : results)
      for (const ir::Module &module : result.modules)
        for (const ir::Function &function : module.functions)
          if (function.is(ir::Function::Damaged))
            damaged.insert(module.strings[function.name]);
    std::set<std::pair<Check, Location>> faults;
    for (const Finding &finding : analyze(job, std::move(results)).report.findings)
      if (!damaged.contains(finding.function))
        faults.emplace(finding.check, finding.location);
    return faults;
  }

  /// Nothing if it would be the same job.
  std::optional<Job> withOtherMacros(const BuildChange &change, Suspects suspects,
                                     const FilesByUnit &read) {
    Job other{.project = {.database = job.project.database},
              .settings = job.settings,
              .parsing = job.parsing};
    other.parsing.onlyLinkedTo.reset();
    bool differs = false;
    // A header's own definitions would prevail over flags.
    std::map<const File *, std::set<std::string>> endings;
    for (const auto &[index, unitFiles] : read) {
      const Unit &unit = job.project.unitAt(index);
      Reading reading{unit.arguments};
      for (File *file : unitFiles)
        if (file->state == State::Untracked)
          reading.generated.push_back(textOf(*file));
        else
          reading.code.push_back(&scanOf(*file));
      const std::optional<Macros> macros = otherMacros(change, suspects, reading);
      differs |= !macros || !macros->empty();
      if (!macros)
        continue;
      std::vector<std::string> &arguments = other.project.units.emplace_back(unit).arguments;
      for (const auto &[name, value] : *macros) {
        arguments.push_back("-U" + name);
        if (value)
          arguments.push_back(cat("-D", name, "=", *value));
        for (const File *file : unitFiles)
          if (suspects == Suspects::Generated && file->state == State::Untracked)
            endings[file].insert(cat("\n#undef ", name, "\n",
                                     value ? cat("#define ", name, " ", *value, "\n") : ""));
      }
    }
    for (const auto &[name, file] : files)
      if (const auto ending = endings.find(&file); ending != endings.end())
        other.parsing.buffers[name] = textOf(file) + llvm::join(ending->second, "");
    return differs ? std::optional(std::move(other)) : std::nullopt;
  }

  Job job;
  History history;
  /// By the name under which they were opened.
  std::map<std::string, File> files;
  std::set<std::string> restored;
  std::map<std::string, std::string> reasons;
};

} // namespace

llvm::Error addEarlier(Job &job, const std::string &folder, const std::string &revision) {
  std::string root;
  if (auto error = findCheckout(job.project, folder).moveInto(root))
    return error;
  llvm::Expected<History> history = History::read(root, revision);
  if (!history)
    return history.takeError();
  Comparison(job, std::move(*history)).addTo(job);
  return llvm::Error::success();
}

} // namespace cuvet::lint
