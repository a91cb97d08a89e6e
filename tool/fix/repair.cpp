#include "tool/fix/repair.h"

#include "checks/patterns.h"
#include "checks/wording.h"
#include "tool/fix/code.h"
#include "tool/project/files.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::fix {
namespace {

using Texts = std::map<std::string, std::string>;

Key keyOf(const Finding &finding) { return {placeOf(finding), finding.fix.title}; }

using Group = std::vector<const Finding *>;

/// Whether `code` seems to have a prototype of a function of this name.
bool declares(const Code &code, llvm::StringRef function) {
  const Tokens &tokens = code.tokens();
  return llvm::any_of(code.usesOf(function), [&](size_t name) {
    return tokens[name + 1] == "(" && tokens[tokens.wholeCall(name).end] == ";" &&
           tokens.endsType(name - 1);
  });
}

constexpr std::string_view kDoesNotCompile = "with it the code does not compile";

size_t countOf(const Survey &survey, Check check) {
  size_t count = 0;
  for (const auto &[place, number] : survey.found)
    count += std::get<Check>(place) == check ? number : 0;
  return count;
}

/// Empty if the fixes left the program no worse, and did what they were for.
std::string judgeFixes(const Survey &before, const Survey &after, Check check, size_t fixes) {
  if (after.outline.damaged > before.outline.damaged ||
      !std::ranges::includes(before.incomplete, after.incomplete))
    return std::string(kDoesNotCompile);
  std::set<Place> shown;
  for (const Finding &finding : after.report.findings)
    shown.insert(placeOf(finding));
  for (const auto &[place, number] : after.found) {
    const auto &[other, file, line] = place;
    const auto earlier = before.found.find(place);
    // A parameter made a reference shows the same fault in a caller that passes on its own.
    if ((earlier != before.found.end() && earlier->second >= number) ||
        (other == check && check == Check::ByValueAllocation))
      continue;
    // If it was the operands that were swapped, the new kind copies what nothing wrote.
    if (shown.contains(place) ||
        (check == Check::CopyDirection &&
         (other == Check::UninitializedRead || other == Check::OverwrittenResult)))
      return cat("it leads to a new finding, ", nameOf(other), " at ", relativePath(file, "."), ":",
                 line);
  }
  // One such fault can hide the next: in the call's other operand, or in the function's caller.
  const bool gone = check == Check::AddressOfPointer || check == Check::ByValueAllocation ||
                    countOf(after, check) + fixes <= countOf(before, check);
  return gone ? "" : "with it the code is still wrong";
}

class Mechanic {
public:
  Mechanic(Survey survey, Allowed allowed, std::span<const std::string> roots, Lint lint)
      : result{.survey = std::move(survey)}, allowed(allowed), roots(roots), lint(lint) {}

  Repair run() && {
    constexpr size_t kAll = std::numeric_limits<size_t>::max() / 2;
    for (size_t most = kAll;;) {
      std::vector<Group> groups = nextGroups();
      if (groups.empty())
        break;
      groups.resize(std::min(groups.size(), most));
      if (const std::string cause = attempt(groups); cause.empty())
        most = std::min(most * 2, kAll);
      else if (groups.size() > 1)
        most = groups.size() / 2;
      else
        refuse(*groups.front().front(), cause);
    }
    result.refused = std::move(refused);
    return std::move(result);
  }

private:
  void refuse(const Finding &finding, const std::string &cause) {
    refused[keyOf(finding)] = cause;
    if (finding.check != Check::UncheckedCall || cause != kDoesNotCompile)
      return;
    // A macro that cannot be used in a file would otherwise cost a parse for each call.
    for (const Finding &other : result.survey.report.findings)
      if (other.fix.title == finding.fix.title && other.location.file == finding.location.file)
        refused.try_emplace(keyOf(other), cat("with it line ", finding.location.line,
                                              " of this file does not compile"));
  }

  /// Those of one check, so that what the next run finds can be laid to them.
  std::vector<Group> nextGroups() {
    std::map<Key, Group> groups;
    for (const Finding &finding : result.survey.report.findings) {
      const Key key = keyOf(finding);
      if (finding.fix.edits.empty() || (!finding.fix.safe && allowed == Allowed::Safe) ||
          refused.contains(key) ||
          (!groups.empty() && groups.begin()->second.front()->check != finding.check))
        continue;
      if (std::string cause = objection(finding); !cause.empty())
        refused[key] = std::move(cause);
      else
        groups[key].push_back(&finding);
    }
    const auto values = llvm::make_second_range(groups);
    return {values.begin(), values.end()};
  }

  std::string objection(const Finding &finding) {
    for (const Edit &edit : finding.fix.edits) {
      const std::string &file = edit.location.file;
      if (llvm::none_of(roots, [&](const auto &root) { return project::isUnder(file, root); }))
        return cat(file, " is outside the project");
      if (result.survey.incomplete.contains(file))
        return cat(file, " has errors, which would hide any that the fix adds");
    }
    for (const auto &[place, parameter] : result.survey.outline.parameters)
      if (finding.check == Check::ByValueAllocation && parameter.external &&
          llvm::any_of(parameter.declarators, [&](const Location &at) {
            const Location &edited = finding.fix.edits.front().location;
            return at.file == edited.file && at.line == edited.line && at.column == edited.column;
          }))
        if (const std::string file = findUnparsedDeclaration(parameter.function); !file.empty())
          return cat(file, " was not parsed, and seems to declare '", parameter.function, "' too");
    return {};
  }

  std::string findUnparsedDeclaration(const std::string &function) {
    for (const std::string &root : roots)
      for (const std::string &file : project::listSources(root).files) {
        Sources sources;
        const Source *source =
            result.survey.outline.files.contains(file) ? nullptr : sources.find(file);
        if (source && source->text().find(function) != std::string::npos &&
            declares(Code(file, *source), function))
          return file;
      }
    return {};
  }

  /// Keeps the fixes, or says why not.
  std::string attempt(const std::vector<Group> &groups) {
    // One fix a line: a second could overlap the first, and gets its turn in the next round.
    std::set<std::pair<std::string, uint32_t>> lines;
    std::set<Edit> edits;
    size_t fixes = 0;
    for (const Group &group : groups)
      for (const Finding *finding : group) {
        const std::vector<Edit> &own = finding->fix.edits;
        if (llvm::any_of(own, [&](const Edit &edit) {
              return lines.contains({edit.location.file, edit.location.line});
            }))
          continue;
        for (const Edit &edit : own)
          lines.emplace(edit.location.file, edit.location.line);
        edits.insert(own.begin(), own.end());
        ++fixes;
      }

    Sources sources(texts);
    Changes changes = result.changes;
    for (const Edit &edit : llvm::reverse(edits)) {
      const Source *source = sources.find(edit.location.file);
      if (!source)
        return cat(edit.location.file, " cannot be read");
      changes.try_emplace(edit.location.file, source->text(), source->text())
          .first->second.after.replace(source->offsetOf(edit.location), edit.location.length,
                                       edit.text);
    }
    Texts edited;
    for (const auto &[file, change] : changes)
      edited[file] = change.after;
    Survey after = lint(edited);
    if (std::string cause = judgeFixes(result.survey, after, groups.front().front()->check, fixes);
        !cause.empty())
      return cause;
    texts = std::move(edited);
    result = {std::move(changes), result.fixed + fixes, std::move(after)};
    return {};
  }

  Repair result;
  Allowed allowed;
  std::span<const std::string> roots;
  Lint lint;
  Texts texts;
  Refusals refused;
};

} // namespace

Place placeOf(const Finding &finding) {
  return {finding.check, finding.location.file, finding.location.line};
}

Repair repair(Survey survey, Allowed allowed, std::span<const std::string> roots, Lint lint) {
  return Mechanic(std::move(survey), allowed, roots, lint).run();
}

size_t countFixes(const Report &report, Allowed kind, const Refusals &refused) {
  return llvm::count_if(report.findings, [&](const Finding &finding) {
    return !finding.fix.edits.empty() && finding.fix.safe == (kind == Allowed::Safe) &&
           !refused.contains(keyOf(finding));
  });
}

void explainRefusals(Report &report, const Refusals &refused) {
  size_t count = 0;
  for (Finding &finding : report.findings)
    if (const auto cause = refused.find(keyOf(finding)); cause != refused.end()) {
      finding.fix.safe = false;
      finding.notes.push_back(
          {.message = cat("not fixed (", finding.fix.title, "): ", cause->second)});
      ++count;
    }
  report.tell("notFixed", count, cat(count, " not fixed, as a note on each explains"));
}

} // namespace cuvet::fix
