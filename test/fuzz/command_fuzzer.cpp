// Whatever a compile command says, only flags that affect parsing reach Clang.
#include "tool/project/scan.h"
#include "tool/project/unit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, size_t size) {
  using namespace cuvet::project;
  std::string command(data, data + size);
  scanText(command);
  // Keeps response files inside a folder that does not exist.
  std::erase(command, '/');
  const Flags flags = readCommand(splitCommand(command), "/no/such/folder");
  const Unit unit = makeUnit("/a.cu", "/", flags, {{"/toolkit"}, 13, 0});

  static const llvm::Regex kHarmless(
      "^(-[DUI].|-i(system|quote|dirafter)/|--(include|sysroot)=|-std=|-m[abfs]|-pthread$|"
      "-f(template-depth|constexpr-depth|constexpr-steps|bracket-depth)=|-f[a-z0-9_-]+$)");
  for (const llvm::StringRef argument : unit.arguments)
    if (!kHarmless.match(argument) && !argument.contains('\0'))
      llvm::report_fatal_error("this reaches Clang: " + argument);
  return 0;
}
