#include "tool/project/flags.h"

#include "tool/project/files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace cuvet::project {
namespace {
using llvm::StringRef;

enum class Meaning : std::uint8_t {
  Include,
  Macro,
  ForcedInclude,
  Standard,
  Language,
  Architecture,
  HostFlags,
  OptionsFile,
  DefaultStream,
  Relocatable,
  CudaPath,
  Sysroot,
  Ignored,
};

/// An option whose value follows after a space or '='.
struct Option {
  StringRef name;
  StringRef longName;
  Meaning meaning;
  /// Whether the value may also follow `name` directly.
  bool joins = false;
};

constexpr Option kOptions[] = {
    {"-include-pch", "", Meaning::Ignored},
    {"-isystem-after", "", Meaning::Ignored},
    {"-I", "--include-path", Meaning::Include, true},
    {"-isystem", "--system-include", Meaning::Include, true},
    {"-iquote", "", Meaning::Include, true},
    {"-idirafter", "", Meaning::Include, true},
    {"-D", "--define-macro", Meaning::Macro, true},
    {"-U", "--undefine-macro", Meaning::Macro, true},
    {"--include", "", Meaning::ForcedInclude},
    {"-include", "--pre-include", Meaning::ForcedInclude, true},
    {"-imacros", "", Meaning::ForcedInclude},
    {"-std", "--std", Meaning::Standard},
    {"-x", "--x", Meaning::Language, true},
    {"-arch", "--gpu-architecture", Meaning::Architecture},
    {"-gencode", "--generate-code", Meaning::Architecture},
    {"--cuda-gpu-arch", "--offload-arch", Meaning::Architecture},
    {"-Xcompiler", "--compiler-options", Meaning::HostFlags},
    {"-optf", "--options-file", Meaning::OptionsFile},
    {"-default-stream", "--default-stream", Meaning::DefaultStream},
    {"-rdc", "--relocatable-device-code", Meaning::Relocatable},
    {"--cuda-path", "", Meaning::CudaPath},
    {"--sysroot", "", Meaning::Sysroot},
    // These are listed only because their values look like options.
    {"-Xptxas", "--ptxas-options", Meaning::Ignored},
    {"-Xlinker", "--linker-options", Meaning::Ignored},
    {"-Xnvlink", "--nvlink-options", Meaning::Ignored},
    {"-Xarchive", "--archive-options", Meaning::Ignored},
    {"-Xcudafe", "-Xcicc", Meaning::Ignored},
    {"-Xfatbin", "-Xassembler", Meaning::Ignored},
    {"-Xcuda-ptxas", "-mllvm", Meaning::Ignored},
    {"-run-args", "--run-args", Meaning::Ignored},
};

/// Language options that gcc and Clang share, with or without "no-".
constexpr StringRef kFeatures[] = {
    "exceptions",     "rtti",         "signed-char",  "unsigned-char",      "short-enums",
    "short-wchar",    "char8_t",      "gnu89-inline", "ms-extensions",      "declspec",
    "operator-names", "gnu-keywords", "aligned-new",  "sized-deallocation",
};
constexpr StringRef kValuedOptions[] = {
    "-march=", "-ftemplate-depth=", "-fconstexpr-depth=", "-fconstexpr-steps=", "-fbracket-depth="};
/// The -m options that decide which vector intrinsics host code sees.
constexpr StringRef kProcessorFeatures[] = {"-msse", "-mssse", "-mavx", "-mamx",
                                            "-mfma", "-mf16c", "-mbmi"};

constexpr unsigned kMaxResponseFiles = 64;

class Reader {
public:
  Reader(Flags &flags, StringRef directory) : flags(flags), directory(directory) {}

  /// With `lists`, as for nvcc itself, a comma separates the values of an option.
  void read(llvm::ArrayRef<std::string> arguments, bool lists) {
    while (!arguments.empty()) {
      const StringRef argument = take(arguments);
      if (argument.starts_with("@"))
        readResponseFile(argument.drop_front(), lists);
      else if (argument.starts_with("-Wp,"))
        read(splitList(argument.drop_front(4)), false);
      else if (!readOption(argument, arguments, lists))
        readSwitch(argument);
    }
  }

private:
  static StringRef take(llvm::ArrayRef<std::string> &arguments) {
    // What these two hand on is judged like any other argument.
    while (!arguments.empty() && (arguments[0] == "-Xclang" || arguments[0] == "-Xpreprocessor"))
      arguments = arguments.drop_front();
    return arguments.empty() ? StringRef() : StringRef(arguments.consume_front());
  }

  /// Splits at commas that are neither escaped nor quoted.
  static std::vector<std::string> splitList(StringRef list) {
    std::vector<std::string> items(1);
    bool quoted = false;
    for (size_t i = 0; i < list.size(); ++i) {
      quoted ^= list[i] == '"';
      if (list.substr(i).starts_with("\\,"))
        items.back() += list[++i];
      else if (list[i] == ',' && !quoted)
        items.emplace_back();
      else
        items.back() += list[i];
    }
    return items;
  }

  bool readOption(StringRef argument, llvm::ArrayRef<std::string> &rest, bool lists) {
    const StringRef name = argument.split('=').first;
    for (const Option &option : kOptions) {
      StringRef value;
      if (!name.empty() && (name == option.name || name == option.longName))
        value = name == argument ? take(rest) : argument.drop_front(name.size() + 1);
      else if (option.joins && argument.starts_with(option.name))
        value = argument.drop_front(option.name.size());
      else
        continue;
      for (const std::string &item : lists ? splitList(value) : std::vector{value.str()})
        if (!item.empty())
          apply(option, item, lists);
      return true;
    }
    return false;
  }

  void apply(const Option &option, StringRef value, bool lists) {
    switch (option.meaning) {
    case Meaning::Include:
      flags.includeDirs.push_back({option.name.str(), absolute(value.trim('"'), directory)});
      break;
    case Meaning::Macro:
      flags.options.push_back((option.name + value).str());
      break;
    case Meaning::ForcedInclude: {
      const std::string local = absolute(value, directory);
      flags.forcedIncludes.push_back(llvm::sys::fs::exists(local) ? local : value.str());
      break;
    }
    case Meaning::Standard:
      flags.standard = value;
      break;
    case Meaning::Language:
      if (value == "cu" || value == "cuda")
        flags.language = Language::Cuda;
      else if (value == "c++" || value == "c++-header")
        flags.language = Language::Cxx;
      else if (value == "c" || value == "c-header")
        flags.language = Language::C;
      break;
    case Meaning::Architecture:
      readArchitecture(value);
      break;
    case Meaning::HostFlags:
      readHostFlags(value);
      break;
    case Meaning::OptionsFile:
      readResponseFile(value, lists);
      break;
    case Meaning::DefaultStream:
      if (value == "per-thread")
        flags.options.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      break;
    case Meaning::Relocatable:
      if (value == "true")
        readSwitch("-dc");
      break;
    case Meaning::CudaPath:
      flags.cudaPath = absolute(value, directory);
      break;
    case Meaning::Sysroot:
      if (const std::string root = absolute(value, directory); llvm::sys::fs::exists(root))
        flags.options.push_back("--sysroot=" + root);
      break;
    case Meaning::Ignored:
      break;
    }
  }

  /// "native" and "all" name none, and the "code=" of -gencode does not affect parsing.
  void readArchitecture(StringRef value) {
    value.consume_front("arch=");
    value = value.split(',').first.trim('"');
    if (value.consume_front("sm_") || value.consume_front("compute_"))
      flags.architectures.push_back(value.str());
  }

  void readHostFlags(StringRef value) {
    // nvcc pastes these into a shell command, inside or outside quotes.
    if (value.size() > 1 && value.starts_with("\"") && value.ends_with("\""))
      value = value.drop_front().drop_back();
    for (const std::string &word : splitCommand(value))
      llvm::append_range(hostFlags, splitList(word));
    // An option and its value may come in two pieces: -Xcompiler -include -Xcompiler pch.h.
    if (!hostFlags.empty() && llvm::none_of(kOptions, [&](const Option &option) {
          return option.name == hostFlags.back();
        }))
      read(std::exchange(hostFlags, {}), false);
  }

  void readResponseFile(StringRef name, bool lists) {
    const std::string file = absolute(name, directory);
    if (++responseFiles > kMaxResponseFiles)
      flags.problems.push_back("the response file '" + file + "' includes itself");
    else if (auto text = readFile(file))
      read(splitCommand(*text), lists);
    else
      flags.problems.push_back("cannot read flags from " + llvm::toString(text.takeError()));
  }

  void readSwitch(StringRef argument) {
    const auto isPrefix = [&](StringRef prefix) { return argument.starts_with(prefix); };
    StringRef feature = argument;
    const bool isFeature = feature.consume_front("-fno-") || feature.consume_front("-f");
    const StringRef name = argument.starts_with("--") ? argument.drop_front() : argument;

    if ((isFeature && llvm::is_contained(kFeatures, feature)) || argument == "-pthread" ||
        llvm::any_of(kValuedOptions, isPrefix) || llvm::any_of(kProcessorFeatures, isPrefix))
      flags.options.push_back(argument.str());
    // The directives are left unparsed, so that their loops stay plain loops.
    else if (argument == "-fopenmp" || isPrefix("-fopenmp="))
      flags.options.emplace_back("-D_OPENMP=201511");
    else if (argument == "-fgpu-default-stream=per-thread")
      read({"-default-stream=per-thread"}, false);
    else if (name == "-dc" || name == "-device-c" || name == "-fgpu-rdc")
      flags.nvccMacros.emplace_back("__CUDACC_RDC__=1");
    else if (name == "-extended-lambda" || name == "-expt-extended-lambda")
      flags.nvccMacros.emplace_back("__CUDACC_EXTENDED_LAMBDA__=1");
    else if (name == "-expt-relaxed-constexpr")
      flags.nvccMacros.emplace_back("__CUDACC_RELAXED_CONSTEXPR__=1");
    else if (name == "-G" || name == "-device-debug")
      flags.nvccMacros.emplace_back("__CUDACC_DEBUG__=1");
  }

  Flags &flags;
  StringRef directory;
  std::vector<std::string> hostFlags;
  unsigned responseFiles = 0;
};

} // namespace

std::vector<std::string> splitCommand(StringRef command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

Flags readCommand(llvm::ArrayRef<std::string> command, StringRef directory) {
  Flags flags;
  // Launchers come before the compiler, and sources may come right after it.
  for (const StringRef word : command) {
    if (word.starts_with("-") || kindOf(word) != FileKind::Other)
      break;
    const StringRef program = llvm::sys::path::filename(word);
    if (program.starts_with("nvcc"))
      flags.nvcc = program == word ? word.str() : absolute(word, directory);
    else if (program.contains("++"))
      flags.language = Language::Cxx;
  }
  addFlags(flags, command, directory);
  return flags;
}

void addFlags(Flags &flags, llvm::ArrayRef<std::string> arguments, StringRef directory) {
  Reader(flags, directory).read(arguments, /*lists=*/!flags.nvcc.empty());
}

} // namespace cuvet::project
