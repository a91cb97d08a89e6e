#include "tool/cli/commands.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <CLI/CLI.hpp>

namespace cuvet::cli {

void Output::addOptions(CLI::App &command) {
  command.add_option("--format", format, "The report's format: text or json")
      ->type_name("FORMAT")
      ->check([](const std::string &name) {
        return findFormat(name) ? "" : "'" + name + "' is not a format; use text or json";
      });
  command.add_option("--output", file, "Write the report to a file")->type_name("FILE");
  command.add_flag("--no-fold", noFold, "List every unchecked-call and unchecked-launch in text");
}

bool Output::write(const Report &report, int descriptor) const {
  namespace fs = llvm::sys::fs;
  std::error_code error;
  if (!file.empty())
    error = fs::openFileForWrite(file, descriptor, fs::CD_CreateAlways, fs::OF_None,
                                 fs::owner_read | fs::owner_write);
  if (!error) {
    llvm::raw_fd_ostream out(descriptor, !file.empty());
    out << (findFormat(format) == Format::Json
                ? writeJson(report)
                : writeText(report, {.color = wantsColor(descriptor), .fold = !noFold}));
    out.flush();
    error = out.error();
    out.clear_error();
  }
  if (error)
    fail("cannot write " + (file.empty() ? "the report" : file) + ": " + error.message());
  return !error;
}

ExitCode fail(const std::string &message) {
  llvm::errs() << "cuvet: " << message << '\n';
  return Trouble;
}

} // namespace cuvet::cli
