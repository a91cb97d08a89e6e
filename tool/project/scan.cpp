#include "tool/project/scan.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace cuvet::project {
namespace {
using llvm::StringRef;

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

/// cudaMalloc, cuMemAlloc, CUdeviceptr, cublasCreate and their kin.
bool isCudaName(StringRef word) {
  for (const StringRef prefix : {"cuda", "cu", "cublas", "cufft", "curand", "cusparse", "cudnn"})
    if (StringRef rest = word;
        rest.consume_front(prefix) && rest.size() > 2 && llvm::isUpper(rest[0]))
      return true;
  return word == "CUdeviceptr" || word == "CUresult";
}

bool isCudaHeader(StringRef name) {
  constexpr StringRef kLibraries[] = {"thrust/",  "cub/",     "cublas", "cufft",    "curand",
                                      "cusparse", "cusolver", "cudnn",  "cutensor", "nccl",
                                      "npp",      "nvjpeg",   "nvrtc"};
  return name == "cuda.h" || name.starts_with("cuda_runtime") ||
         llvm::any_of(kLibraries, [&](StringRef prefix) { return name.starts_with(prefix); });
}

/// The first macro of an #if, if it is one with which a build turns CUDA on; else nothing.
StringRef switchIn(StringRef condition) {
  condition = condition.ltrim(" \t(");
  condition.consume_front("defined");
  const StringRef macro = condition.ltrim(" \t(").take_while(isWordCharacter);
  if (macro == "__CUDACC__" || macro == "__NVCC__")
    return kNvccSwitch;
  const std::string name = "_" + macro.upper() + "_";
  const auto has = [&](StringRef part) { return StringRef(name).contains(part); };
  constexpr StringRef kOn[] = {"CUDA_", "GPU_", "NVIDIA_"};
  // What compilers and the toolkit define, and what turns CUDA off.
  constexpr StringRef kOther[] = {"__",       "VERSION", "ARCH",  "_NO",
                                  "_WITHOUT", "DISABLE", "_HIP_", "_H_"};
  return llvm::any_of(kOn, has) && llvm::none_of(kOther, has) ? macro : "";
}

/// Calls `visit` with each word and the text after it, outside comments and string literals.
void forEachWord(StringRef text, llvm::function_ref<void(StringRef, StringRef)> visit) {
  while (!text.empty()) {
    if (text.consume_front("//")) {
      text = text.substr(text.find_first_of("\r\n"));
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else if (text.consume_front("\"")) {
      while (!text.empty() && !text.consume_front("\"") && !text.starts_with("\n"))
        text = text.substr(text.starts_with("\\") ? 2 : 1);
    } else if (!text.consume_front("'\"'")) {
      const StringRef word = text.starts_with("<<<") ? text.take_front(3)
                             : text.starts_with("#") ? text.take_front(1)
                                                     : text.take_while(isWordCharacter);
      text = text.substr(std::max<size_t>(word.size(), 1));
      if (!word.empty())
        visit(word, text);
    }
  }
}

class Scanner {
public:
  Scan run(StringRef text) && {
    llvm::DenseSet<Word> words;
    forEachWord(text, [&](StringRef word, StringRef rest) {
      rest = rest.ltrim(" \t");
      if (word == "#")
        return readDirective(rest.take_while(llvm::isAlpha), rest.drop_while(llvm::isAlpha));
      words.insert(firstWordOf(word));
      scan.hasMain |= word == "main" && rest.starts_with("(");
      scan.hasDeviceCode |= word == "__global__" || word == "<<<" || word == "threadIdx";
      scan.usesCuda |= scan.hasDeviceCode || word == "__device__" || isCudaName(word);
    });
    scan.words.assign(words.begin(), words.end());
    llvm::sort(scan.words);
    return std::move(scan);
  }

private:
  void readDirective(StringRef name, StringRef rest) {
    rest = rest.ltrim(" \t");
    if (name.starts_with("if") || name.starts_with("elif"))
      readCondition(rest);
    if (name == "include")
      readInclude(rest);
    else if (name == "define")
      scan.macros.push_back(firstWordOf(rest));
    else if (name == "if" || name == "ifdef" || name == "ifndef")
      conditions.push_back(name == "ifndef" ? "" : switchIn(rest));
    else if (!conditions.empty() && (name == "elif" || name == "else"))
      conditions.back() = name == "else" ? "" : switchIn(rest);
    else if (!conditions.empty() && name == "endif")
      conditions.pop_back();
  }

  void readCondition(StringRef rest) {
    size_t end = rest.find('\n');
    while (end != StringRef::npos && rest.take_front(end).rtrim('\r').ends_with("\\"))
      end = rest.find('\n', end + 1);
    forEachWord(rest.take_front(end), [&](StringRef word, StringRef) {
      if ((llvm::isAlpha(word[0]) || word[0] == '_') && word != "defined")
        scan.tested.push_back(firstWordOf(word));
    });
  }

  void readInclude(StringRef rest) {
    if (!rest.starts_with("<") && !rest.starts_with("\"")) {
      scan.hasUnknownInclude = true;
      return;
    }
    const StringRef name =
        rest.drop_front().take_until([](char c) { return StringRef(">\"\n").contains(c); });
    scan.includes.push_back({name.str(), rest.front() == '<'});
    scan.usesCuda |= isCudaHeader(name);
    if (name.contains_insensitive("cuda") || name.ends_with(".cuh"))
      for (const StringRef macro : conditions)
        if (!macro.empty() && !llvm::is_contained(scan.switches, macro))
          scan.switches.push_back(macro.str());
  }

  Scan scan;
  /// For each #if that is open, its switch or nothing.
  std::vector<StringRef> conditions;
};

} // namespace

Word firstWordOf(StringRef text) {
  return llvm::xxh3_64bits(text.drop_until(isWordCharacter).take_while(isWordCharacter));
}

Scan scanText(StringRef text) { return Scanner().run(text); }

} // namespace cuvet::project
