#include "tool/lint/build_change.h"

#include "checks/lexing.h"
#include "checks/patterns.h"
#include "checks/sources.h"
#include "tool/project/files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuvet::lint {
namespace {
namespace path = llvm::sys::path;
using llvm::StringRef;

/// The tokens of a line, with those that continue it.
using Statement = std::vector<std::string>;
using Script = std::vector<Statement>;

bool describesBuild(StringRef file) {
  static constexpr const char *kNames[] = {"CMakeLists.txt",
                                           "*.cmake",
                                           "CMake*Presets.json",
                                           "*[Mm]akefile*",
                                           "*.mk",
                                           "configure*",
                                           "meson.*",
                                           "meson_options.txt",
                                           "BUILD",
                                           "*.bazel",
                                           "*.bzl",
                                           ".bazelrc",
                                           "setup.py",
                                           "pyproject.toml",
                                           "setup.cfg",
                                           "SCons*",
                                           "*.ninja",
                                           "xmake.lua",
                                           "*.rsp",
                                           "compile_commands.json"};
  return !isSource(file) && llvm::any_of(kNames, [&](const char *pattern) {
    return matchesName(pattern, path::filename(file));
  });
}

bool isProse(StringRef file) {
  return llvm::is_contained({".md", ".rst", ".adoc"}, path::extension(file));
}

Script scriptOf(StringRef text) {
  Script script(1);
  ptrdiff_t depth = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    // The template of a header has directives, such as #cmakedefine.
    if (line == "#" || line.starts_with("# ") || line.starts_with("##"))
      continue;
    depth = std::max<ptrdiff_t>(depth + line.count('(') - line.count(')'), 0);
    llvm::SmallVector<StringRef> tokens;
    llvm::SplitString(line, tokens, " \t\\()[],;\"'");
    for (const StringRef token : tokens)
      script.back().push_back(token.str());
    if (depth == 0 && !line.ends_with("\\") && !script.back().empty())
      script.emplace_back();
  }
  return script;
}

Script scriptNow(const std::string &file) {
  constexpr size_t kLargestRead = size_t{64} << 20;
  return scriptOf(readContents(file, kLargestRead).bytes);
}

bool isMacroFlag(StringRef token) { return token.starts_with("-D") || token.starts_with("-U"); }

llvm::SmallVector<StringRef> wordsOf(StringRef token) {
  llvm::SmallVector<StringRef> words;
  token = token.drop_front(isMacroFlag(token) ? 2 : 0);
  while (!(token = token.drop_until(isIdentifierLetter)).empty()) {
    words.push_back(token.take_while(isIdentifierLetter));
    token = token.drop_front(words.back().size());
  }
  return words;
}

/// Takes a token for a path, also after -I.
llvm::SmallVector<StringRef> componentsOf(StringRef token) {
  token.consume_front("-I");
  llvm::SmallVector<StringRef> components;
  token.rtrim('/').split(components, '/');
  return components;
}

class Finder {
public:
  Finder(const History &history, const std::set<std::string> &generated)
      : history(history), generated(generated) {}

  std::optional<BuildChange> find() && {
    for (const std::string &file : history.files())
      if (isSource(file) && llvm::sys::fs::exists(file))
        keptSources[path::filename(file)].push_back(file);
      else if (describesBuild(file))
        addBuildFile(file);
    for (const auto &[file, text] : history.texts)
      if (!isSource(file) && !isProse(file))
        compare(file, scriptOf(text), scriptNow(file));
    if (change.file.empty())
      return std::nullopt;
    for (size_t known = 0; std::exchange(known, change.words.size()) != change.words.size();)
      for (const Script &script : build)
        follow(script);
    for (const auto &[name, files] : keptSources)
      for (const std::string &file : files)
        if (isAdded(file))
          change.addedFiles.insert(file);
    return std::move(change);
  }

private:
  void addBuildFile(const std::string &file) {
    const auto earlier = history.texts.find(file);
    build.push_back(earlier == history.texts.end() ? scriptNow(file) : scriptOf(earlier->second));
    const bool isLost = history.stateOf(file) == History::State::Lost;
    if (isLost)
      change.file = std::max(change.file, file);
    for (const Statement &statement : build.back()) {
      for (const StringRef token : statement)
        named.insert_range(componentsOf(token));
      if (isLost)
        mark(statement);
    }
  }

  /// Whether it describes the build, is named by what does, or seems to generate what is read.
  bool isInput(StringRef file, const Script &script) const {
    const auto namesGenerated = [&](const Statement &statement) {
      return llvm::any_of(statement, [&](StringRef token) {
        return generated.contains(path::filename(token).str());
      });
    };
    return describesBuild(file) || named.contains(path::filename(file)) ||
           generated.contains(path::stem(file).str()) || llvm::any_of(script, namesGenerated);
  }

  void compare(const std::string &file, Script before, Script now) {
    // Any other file, such as a workflow, counts for the macros that it passes.
    const bool whole = isInput(file, now);
    const auto isIdle = [&](StringRef token) {
      return !isMacroFlag(token) &&
             (!whole || (isSource(token) && !keptSources.contains(path::filename(token))));
    };
    for (Script *script : {&before, &now}) {
      for (Statement &statement : *script)
        std::erase_if(statement, isIdle);
      std::erase(*script, Statement());
    }
    if (before == now)
      return;
    if (change.file.empty())
      change.file = file;

    // A statement that has only moved may be under another condition.
    if (std::ranges::is_permutation(before, now))
      for (const auto [old, fresh] : llvm::zip(before, now))
        if (old != fresh)
          mark(old);
    llvm::sort(before);
    llvm::sort(now);
    Script gone, added;
    std::ranges::set_difference(before, now, std::back_inserter(gone));
    std::ranges::set_difference(now, before, std::back_inserter(added));
    for (const Statement &statement : llvm::concat<Statement>(gone, added))
      mark(statement);
    if (describesBuild(file))
      for (const Statement &statement : added)
        for (const StringRef token : statement)
          if (const StringRef name = componentsOf(token).back(); !named.contains(name))
            newlyNamed.insert(name);
    for (const Statement &statement : gone)
      for (StringRef token : statement) {
        token.consume_front("-D");
        if (const auto [name, value] = token.split('=');
            !value.empty() && llvm::all_of(value, llvm::isDigit))
          change.earlierValues[name] = value;
      }
  }

  bool isAdded(StringRef file) const {
    const StringRef name = path::filename(file);
    if (project::isHeader(project::kindOf(name)))
      return keptSources.at(name).size() > 1 &&
             llvm::any_of(
                 componentsOf(path::parent_path(file.drop_front(history.root.size() + 1))),
                 [&](StringRef folder) { return !folder.empty() && newlyNamed.contains(folder); });
    // A build may also name a source by a pattern, or by its object file or program.
    return newlyNamed.contains(name) && llvm::none_of(named.keys(), [&](StringRef earlier) {
             return path::stem(earlier) == path::stem(name) || matchesName(earlier.str(), name) ||
                    earlier.equals_insensitive("aux_source_directory");
           });
  }

  void mark(const Statement &statement) {
    for (const StringRef token : statement)
      change.words.insert_range(wordsOf(token));
  }

  bool isMarked(StringRef token) const {
    return llvm::any_of(wordsOf(token), [&](StringRef word) {
      return change.words.contains(word) &&
             !llvm::is_contained({"NOT", "AND", "OR", "DEFINED", "STREQUAL", "ON", "OFF"}, word);
    });
  }

  /// Marks the statements that depend on a marked word.
  void follow(const Script &script) {
    // Whether each open condition does. One that nothing closes lasts to the end of the file.
    std::vector<bool> conditions;
    for (const Statement &statement : script) {
      if (statement.empty())
        continue;
      const std::string head = StringRef(statement.front()).lower();
      const bool opens = llvm::is_contained({"if", "ifdef", "ifndef", "ifeq", "ifneq"}, head);
      const bool tests = opens || llvm::is_contained({"elseif", "elif", "else"}, head);
      if (opens)
        conditions.push_back(false);
      if (tests && !conditions.empty()) {
        if (llvm::any_of(llvm::drop_begin(statement),
                         [&](StringRef token) { return isMarked(token); }))
          conditions.back() = true;
      } else if ((head == "endif" || head == "fi") && !conditions.empty()) {
        conditions.pop_back();
      } else if (llvm::is_contained(conditions, true) || usesMarked(statement)) {
        mark(statement);
      }
    }
  }

  /// As ${NAME}, or as $(NAME), which is two tokens.
  bool usesMarked(const Statement &statement) const {
    StringRef previous;
    return llvm::any_of(statement, [&](StringRef token) {
      return isMarked(std::exchange(previous, token).ends_with("$") ? token
                                                                    : token.split('$').second);
    });
  }

  const History &history;
  const std::set<std::string> &generated;
  /// The earlier build's files.
  std::vector<Script> build;
  /// The sources and headers that are in both commits, by their names.
  llvm::StringMap<std::vector<std::string>> keptSources;
  /// The names of files and folders that the earlier build mentions, and that only this one does.
  llvm::StringSet<> named;
  llvm::StringSet<> newlyNamed;
  BuildChange change;
};

} // namespace

std::optional<BuildChange> findBuildChange(const History &history,
                                           const std::set<std::string> &generated) {
  return Finder(history, generated).find();
}

} // namespace cuvet::lint
