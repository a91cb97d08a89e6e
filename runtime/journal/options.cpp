#include "runtime/journal/options.h"

#include "checks/wording.h"

#include <CLI/CLI.hpp>

namespace cuvet::runtime {
namespace {

struct Flag {
  const char *name;
  bool Options::*value;
  const char *help;
};

constexpr std::array kFlags{
    Flag{"--deep", &Options::deep, "Also check each access inside kernels that have PTX"},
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
  std::string text = "--select=";
  for (const CheckInfo &info : catalogue())
    if (!options.settings.off.contains(info.check))
      text += cat(info.name, ",");
  text.pop_back();
  for (const Flag &flag : kFlags)
    if (options.*flag.value)
      text += cat(" ", flag.name);
  return text;
}

std::string parseOptions(const std::string &text, const char *settingsFile, Options &options) {
  CLI::App app;
  app.set_help_flag();
  addOptions(app, options);
  std::string format = "text";
  std::string config = settingsFile ? settingsFile : findSettings(".");
  std::vector<std::string> onlyNames;
  std::vector<std::string> ignoredNames;
  app.add_option("--format", format);
  app.add_option("--output", options.output);
  app.add_option("--config", config);
  app.add_option("--select", onlyNames)->delimiter(',');
  app.add_option("--ignore", ignoredNames)->delimiter(',');
  try {
    app.parse(text);
  } catch (const CLI::Error &error) {
    return error.what();
  }
  auto settings = readSettings(config);
  auto only = findChecks(onlyNames);
  auto ignored = findChecks(ignoredNames);
  for (const std::string *error :
       {std::get_if<1>(&settings), std::get_if<1>(&only), std::get_if<1>(&ignored)})
    if (error)
      return *error;
  options.settings = std::get<0>(std::move(settings));
  options.settings.select(std::get<0>(only), std::get<0>(ignored));
  const std::optional<Format> known = findFormat(format);
  options.format = known.value_or(Format::Text);
  return known ? "" : unknownName("format", format, kFormatNames);
}

} // namespace cuvet::runtime
