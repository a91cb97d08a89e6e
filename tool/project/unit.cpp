#include "tool/project/unit.h"

#include "tool/project/files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

namespace cuvet::project {
namespace {
using llvm::StringRef;

/// For `native` and for no -arch: the newest whose features later ones all have.
constexpr unsigned kDefaultArchitecture = 90;
/// Current headers do not compile for anything older.
constexpr unsigned kOldestArchitecture = 50;

Language languageOf(StringRef file, const Flags &flags) {
  const FileKind kind = kindOf(file);
  if (kind == FileKind::Cuda || kind == FileKind::CudaHeader)
    return Language::Cuda;
  return flags.language.value_or(kind == FileKind::C ? Language::C : Language::Cxx);
}

std::string standardOf(Language language, StringRef given) {
  if (language == Language::C)
    return given.empty() || given.contains("++") ? "gnu17" : given.str();
  if (!given.contains("++"))
    return "gnu++17";
  // The toolkit's headers need C++11.
  if (language == Language::Cuda && (given.ends_with("98") || given.ends_with("03")))
    return "gnu++11";
  return given.str();
}

/// Device code is read once, for the newest architecture that it is built for.
void addArchitectures(Unit &unit, const Flags &flags) {
  std::map<unsigned, StringRef> suffixes;
  for (StringRef name : flags.architectures)
    if (unsigned number = 0; !name.consumeInteger(10, number) && number >= kOldestArchitecture)
      suffixes[number] = name;
  if (suffixes.empty())
    suffixes[kDefaultArchitecture] = "";

  std::vector<std::string> values;
  for (const unsigned number : llvm::make_first_range(suffixes))
    values.push_back(std::to_string(number) + "0");
  unit.arguments.push_back("-D__CUDA_ARCH_LIST__=" + llvm::join(values, ","));

  const auto &[newest, suffix] = *suffixes.rbegin();
  unit.deviceMacros.push_back("__CUDA_ARCH__=" + values.back());
  if (suffix == "a" || suffix == "f")
    unit.deviceMacros.push_back("__CUDA_ARCH_FAMILY_SPECIFIC__=" + values.back());
  if (suffix == "a") {
    unit.deviceMacros.push_back("__CUDA_ARCH_SPECIFIC__=" + values.back());
    unit.deviceMacros.push_back("__CUDA_ARCH_FEAT_SM" + std::to_string(newest) + "_ALL=1");
  }
}

void addNvccMacros(Unit &unit, const Flags &flags, const Toolkit &toolkit) {
  std::set<std::string> macros(flags.nvccMacros.begin(), flags.nvccMacros.end());
  // Without nvcc's command, allow all that nvcc can be told to allow.
  if (flags.nvcc.empty())
    macros.insert(
        {"__CUDACC_EXTENDED_LAMBDA__=1", "__CUDACC_RELAXED_CONSTEXPR__=1", "__CUDACC_RDC__=1"});
  macros.insert({"__CUDACC_VER_MAJOR__=" + std::to_string(toolkit.major),
                 "__CUDACC_VER_MINOR__=" + std::to_string(toolkit.minor)});
  for (const std::string &macro : macros)
    unit.arguments.push_back("-D" + macro);
  addArchitectures(unit, flags);
}

void addIncludeDirs(Unit &unit, const Flags &flags, const Toolkit &toolkit) {
  std::vector<std::string> libraries;
  for (const IncludeDir &dir : flags.includeDirs) {
    if (llvm::is_contained(toolkit.includeDirs, dir.path) || dir.path == "/usr/include")
      continue;
    if (isUnder(dir.path, toolkit.includeDirs.front()))
      libraries.push_back(dir.path);
    // PyTorch's builder, for one, passes its own headers with -I.
    else if (isInstalled(dir.path) && !isInstalled(unit.file))
      unit.arguments.push_back("-isystem" + dir.path);
    else
      unit.arguments.push_back(dir.option + dir.path);
  }
  // Distributions put the toolkit in /usr/include, which has to stay behind the C++ library.
  for (const std::string &dir : llvm::concat<const std::string>(toolkit.includeDirs, libraries))
    if (dir != "/usr/include")
      unit.arguments.push_back("-isystem" + dir);
}

} // namespace

llvm::Expected<const Toolkit &> toolkitFor(const Flags &flags, ToolkitFinder &finder) {
  if (!flags.cudaPath.empty() && finder.at(flags.cudaPath))
    return *finder.at(flags.cudaPath);
  std::vector<std::string> preferred;
  for (const IncludeDir &dir : flags.includeDirs)
    preferred.push_back(dir.path);
  if (StringRef(flags.nvcc).contains('/'))
    preferred.push_back(installationOf(flags.nvcc));
  return finder.find(preferred);
}

Unit makeUnit(std::string file, std::string directory, const Flags &flags, const Toolkit &toolkit) {
  Unit unit{std::move(file), std::move(directory)};
  unit.language = languageOf(unit.file, flags);
  unit.arguments.push_back("-std=" + standardOf(unit.language, flags.standard));
  unit.arguments.push_back("-D__CUVET_TOOLKIT_MAJOR__=" + std::to_string(toolkit.major));
  if (unit.language == Language::Cuda)
    addNvccMacros(unit, flags, toolkit);
  else if (!flags.nvcc.empty())
    unit.arguments.emplace_back("-D__NVCC__=1");
  llvm::append_range(unit.arguments, flags.options);
  addIncludeDirs(unit, flags, toolkit);
  for (const std::string &header : flags.forcedIncludes)
    unit.arguments.push_back("--include=" + header);
  if (!flags.problems.empty())
    unit.problem = flags.problems.front();
  return unit;
}

} // namespace cuvet::project
