#include "runtime/journal/options.h"

#include <CLI/CLI.hpp>

namespace cuvet::runtime {
namespace {

struct Flag {
  const char *name;
  bool Options::*value;
  const char *help;
};

constexpr std::array kFlags{
    Flag{"--abort-on-error", &Options::abortOnError,
         "Abort at the first error, for a debugger or a core file"},
    Flag{"--all-leaks", &Options::allLeaks,
         "Report all that is unreleased at exit, and not only what was lost"},
    Flag{"--no-guards", &Options::noGuards,
         "Add no red zones to allocations, and hold no freed memory back"},
};

} // namespace

void addOptions(CLI::App &app, Options &options) {
  for (const Flag &flag : kFlags)
    app.add_flag(flag.name, options.*flag.value, flag.help);
}

std::string spell(const Options &options) {
  std::string text;
  for (const Flag &flag : kFlags)
    if (options.*flag.value)
      text.append(text.empty() ? "" : " ").append(flag.name);
  return text;
}

std::string parseOptions(const std::string &text, Options &options) {
  CLI::App app;
  app.set_help_flag();
  addOptions(app, options);
  std::string format = "text";
  app.add_option("--format", format);
  app.add_option("--output", options.output);
  try {
    app.parse(text);
  } catch (const CLI::Error &error) {
    return error.what();
  }
  const std::optional<Format> known = findFormat(format);
  options.format = known.value_or(Format::Text);
  return known ? "" : "there is no format '" + format + "'";
}

} // namespace cuvet::runtime
