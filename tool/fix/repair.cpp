#include "tool/fix/repair.h"

#include "checks/lexing.h"
#include "checks/wording.h"
#include "tool/fix/code.h"
#include "tool/project/files.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::fix {
namespace {

using Texts = std::map<std::string, std::string>;

Key keyOf(const Finding &finding) {
  // A macro that cannot be used in a file would otherwise cost a parse for each call.
  const uint32_t line = finding.check == Check::UncheckedCall ? 0 : finding.location.line;
  return {finding.check, finding.location.file, line, finding.fix.title};
}

using Group = std::vector<const Finding *>;

/// Whether `code` seems to have a prototype of a function of this name.
bool declares(const Code &code, llvm::StringRef function) {
  for (size_t at = 0; (at = code.text().find(function, at)) != llvm::StringRef::npos; ++at) {
    const std::optional<Call> call = code.callAt(at);
    const Span before = code.tokenBefore(at);
    const llvm::StringRef word = code.text(before);
    if (call && code.text(call->name) == function && !word.empty() &&
        code.text(code.tokenFrom(call->whole.end)) == ";" &&
        (word == "*" || (isIdentifierLetter(word.back()) && before.end != at)) &&
        !llvm::is_contained({"return", "else", "do"}, word))
      return true;
  }
  return false;
}

/// Whether a fix left the program no worse, and did what it was for.
bool improves(const Survey &before, const Survey &after, Check check, size_t fixes) {
  const auto count = [](const Survey &survey, Check which) {
    return survey.found.contains(which) ? survey.found.at(which) : 0;
  };
  if (after.outline.damaged > before.outline.damaged ||
      !std::ranges::includes(before.incomplete, after.incomplete))
    return false;
  // If it was the operands that were swapped, the new kind copies what nothing wrote.
  if (check == Check::CopyDirection)
    for (const Check sign : {Check::UninitializedRead, Check::OverwrittenResult})
      if (count(after, sign) > count(before, sign))
        return false;
  // One such fault can hide the next: in the call's other operand, or in the function's caller.
  return check == Check::AddressOfPointer || check == Check::ByValueAllocation ||
         count(after, check) + fixes <= count(before, check);
}

class Mechanic {
public:
  Mechanic(Survey survey, std::span<const std::string> roots, Lint lint)
      : result{.survey = std::move(survey)}, roots(roots), lint(lint) {}

  Repair run() && {
    constexpr size_t kAll = std::numeric_limits<size_t>::max() / 2;
    for (size_t most = kAll;;) {
      std::vector<Group> groups = nextGroups();
      if (groups.empty())
        break;
      groups.resize(std::min(groups.size(), most));
      if (attempt(groups))
        most = std::min(most * 2, kAll);
      else if (groups.size() > 1)
        most = groups.size() / 2;
      else
        refused[keyOf(*groups.front().front())] =
            "with it the code does not compile, or is still wrong";
    }
    result.refused = std::move(refused);
    return std::move(result);
  }

private:
  /// Those of one check, so that what the next run finds can be laid to them.
  std::vector<Group> nextGroups() {
    std::map<Key, Group> groups;
    for (const Finding &finding : result.survey.report.findings) {
      const Key key = keyOf(finding);
      if (!finding.fix.safe || refused.contains(key) ||
          (!groups.empty() && std::get<Check>(groups.begin()->first) != finding.check))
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

  bool attempt(const std::vector<Group> &groups) {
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
        return false;
      changes.try_emplace(edit.location.file, source->text(), source->text())
          .first->second.after.replace(source->offsetOf(edit.location), edit.location.length,
                                       edit.text);
    }
    Texts edited;
    for (const auto &[file, change] : changes)
      edited[file] = change.after;
    Survey after = lint(edited);
    if (!improves(result.survey, after, groups.front().front()->check, fixes))
      return false;
    texts = std::move(edited);
    result = {std::move(changes), result.fixed + fixes, std::move(after)};
    return true;
  }

  Repair result;
  std::span<const std::string> roots;
  Lint lint;
  Texts texts;
  Refusals refused;
};

} // namespace

Repair repair(Survey survey, std::span<const std::string> roots, Lint lint) {
  return Mechanic(std::move(survey), roots, lint).run();
}

void explainRefusals(Report &report, const Refusals &refused) {
  size_t count = 0;
  for (Finding &finding : report.findings)
    if (const auto cause = refused.find(keyOf(finding));
        finding.fix.safe && cause != refused.end()) {
      finding.fix.safe = false;
      finding.notes.push_back(
          {.message = cat("not fixed (", finding.fix.title, "): ", cause->second)});
      ++count;
    }
  report.tell("notFixed", count, cat(count, " not fixed, as a note on each explains"));
}

} // namespace cuvet::fix
