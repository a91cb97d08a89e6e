#include "runtime/host/environment.h"

#include "checks/wording.h"
#include "runtime/host/variables.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>
#include <utility>

namespace cuvet::runtime {
namespace {

/// Has a character for each of `variables`, which says whether the parent has added to it.
constexpr std::string_view kAddedVariable = "CUVET_ADDED";
constexpr char kAdded = '1';

struct Variable {
  std::string_view name;
  bool isList = false; ///< Cuvet's value goes in front of the program's, with a colon.
  const char *value = nullptr;
};

constinit std::array<Variable, 5> variables{{{kJournalVariable},
                                             {kOptionsVariable},
                                             {kConfigVariable},
                                             {"LD_PRELOAD", true},
                                             {"ASAN_OPTIONS", true, kAsanOption}}};
constinit bool adopted = false;

bool isEntryOf(std::string_view entry, std::string_view name) {
  return entry.starts_with(name) && entry.substr(name.size()).starts_with('=');
}

template <class Entry> std::span<Entry> entriesOf(Entry *environment) {
  size_t count = 0;
  while (environment && environment[count])
    ++count;
  return {environment, count};
}

// Not getenv and its kin, which a shell replaces with its own.
const char *valueIn(char *const *environment, std::string_view name) {
  for (const char *entry : entriesOf(environment))
    if (isEntryOf(entry, name))
      return entry + name.size() + 1;
  return nullptr;
}

/// With no value, the variable is removed.
void replace(std::string_view name, const char *value) {
  const std::span<char *> entries = entriesOf(environ);
  const auto matches = [&](const char *entry) { return isEntryOf(entry, name); };
  if (value)
    std::ranges::replace_if(entries, matches, strdup(cat(name, "=", value).c_str()));
  else
    std::ranges::fill(std::ranges::remove_if(entries, matches), nullptr);
}

bool lacks(char *const *environment, const Variable &variable) {
  const char *given = valueIn(environment, variable.name);
  return variable.value && (!given || (variable.isList && !std::strstr(given, variable.value)));
}

using Parts = std::initializer_list<std::string_view>;

/// Calls `visit` with the name, and the parts of the value, of each entry that must be set.
template <class Visitor> void forEachAddition(char *const *environment, Visitor visit) {
  // A `cuvet run` inside this one has its own journal, and may have its own library.
  const char *journal = valueIn(environment, kJournalVariable);
  const char *own = ownVariable(kJournalVariable);
  if (!own || (journal && std::strcmp(journal, own) != 0))
    return;
  std::array<char, variables.size()> added{};
  for (size_t index = 0; index < variables.size(); ++index) {
    const Variable &variable = variables[index];
    added[index] = lacks(environment, variable) ? kAdded : '0';
    if (const char *given = valueIn(environment, variable.name); added[index] == kAdded)
      visit(variable.name, Parts{variable.value, given ? ":" : "", given ? given : ""});
  }
  if (std::ranges::count(added, kAdded) != 0)
    visit(kAddedVariable, Parts{std::string_view(added.data(), added.size())});
}

size_t pointerBytes(char *const *environment) {
  return (entriesOf(environment).size() + variables.size() + 2) * sizeof(char *);
}

} // namespace

void adoptEnvironment() {
  if (std::exchange(adopted, true))
    return;
  Dl_info library{};
  dladdr(&adopted, &library);
  for (Variable &variable : variables)
    if (const char *value = valueIn(environ, variable.name); !variable.isList && value)
      variable.value = strdup(value);
    else if (variable.name == "LD_PRELOAD")
      variable.value = library.dli_fname;

  const char *added = valueIn(environ, kAddedVariable);
  if (!added || std::strlen(added) != variables.size())
    return;
  for (const Variable &variable : variables) {
    const char *value = valueIn(environ, variable.name);
    if (*added++ != kAdded || !value || !std::string_view(value).starts_with(variable.value))
      continue;
    const char *rest = value + std::strlen(variable.value);
    replace(variable.name, *rest == ':' ? rest + 1 : nullptr);
  }
  replace(kAddedVariable, nullptr);
}

const char *ownVariable(const char *name) {
  adoptEnvironment();
  return std::ranges::find(variables, name, &Variable::name)->value;
}

size_t bytesToComplete(char *const *environment) {
  size_t bytes = 0;
  forEachAddition(environment, [&](std::string_view name, Parts parts) {
    bytes += name.size() + 2;
    for (const std::string_view part : parts)
      bytes += part.size();
  });
  return bytes == 0 ? 0 : bytes + pointerBytes(environment);
}

char *const *complete(char *const *environment, std::span<char> storage) {
  auto **const first = reinterpret_cast<char **>(storage.data());
  char **last = std::ranges::copy(entriesOf(environment), first).out;
  char *text = storage.data() + pointerBytes(environment);
  forEachAddition(environment, [&](std::string_view name, Parts parts) {
    char **entry = std::find_if(first, last, [&](const char *old) { return isEntryOf(old, name); });
    last += entry == last;
    *entry = text;
    text = std::ranges::copy(name, text).out;
    *text++ = '=';
    for (const std::string_view part : parts)
      text = std::ranges::copy(part, text).out;
    *text++ = 0;
  });
  *last = nullptr;
  return first;
}

std::string completeCommand(std::string_view command) {
  const auto quote = [](Parts parts) {
    std::string text = "'";
    for (const std::string_view part : parts)
      for (const char byte : part)
        text += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
    return text + "'";
  };
  std::string exports;
  forEachAddition(environ, [&](std::string_view name, Parts parts) {
    exports += cat("export ", name, "=", quote(parts), "; ");
  });
  // The second shell takes the variables out again.
  return exports.empty() ? std::string(command)
                         : cat(exports, "exec /bin/sh -c ", quote({command}), " sh");
}

} // namespace cuvet::runtime
