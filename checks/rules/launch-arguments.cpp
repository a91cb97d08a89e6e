#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {
namespace {

Fault fail(const LaunchArguments &arguments, const std::string &reason) {
  return {.check = Check::LaunchArguments,
          .message = cat("kernel '", arguments.kernel, "' ", reason)};
}

} // namespace

Verdict launchArguments(const LaunchArguments &arguments) {
  if (arguments.parameters && arguments.arguments && *arguments.arguments < *arguments.parameters)
    return fail(arguments, cat("has ", counted(*arguments.parameters, "parameter"),
                               ", but its launch passes ", *arguments.arguments));
  if (arguments.parameterBytes && arguments.argumentBytes &&
      *arguments.argumentBytes < *arguments.parameterBytes)
    return fail(arguments, cat("takes ", counted(*arguments.parameterBytes, "byte"),
                               " of parameters, but its argument buffer has ",
                               *arguments.argumentBytes, "; align each argument to its own type"));
  const Pointer &entry = arguments.entry;
  if (entry.space != Space::Device && entry.space != Space::Null)
    return std::nullopt;
  Fault fault = fail(arguments, cat("is launched with ", entry.name, ", ", describe(entry),
                                    ", as entry ", arguments.index,
                                    " of its argument array; each entry is the host address of "
                                    "an argument, so pass '&p' for a pointer 'p'"));
  return noteOrigin(fault, entry);
}

} // namespace cuvet::rules
