#include "tool/project/toolkit.h"

#include "tool/project/files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace cuvet::project {
namespace {
namespace fs = llvm::sys::fs;

std::optional<Toolkit> readToolkit(const std::string &folder, const std::string &includeDir) {
  if (!isToolkit(includeDir))
    return std::nullopt;
  const auto api = llvm::expectedToOptional(readFile(join(includeDir, "cuda_runtime_api.h")));
  unsigned version = 0;
  if (!api || llvm::StringRef(*api)
                  .split("#define CUDART_VERSION")
                  .second.ltrim()
                  .consumeInteger(10, version))
    return std::nullopt;

  Toolkit toolkit{{absolute(includeDir)}, version / 1000, version % 1000 / 10};
  for (const std::string &dir : {join(includeDir, "cccl"), join(folder, "extras/CUPTI/include")})
    if (fs::is_directory(dir))
      toolkit.includeDirs.push_back(absolute(dir));
  return toolkit;
}

/// Where users with no toolkit are told to put its headers.
std::string fetchedHeaders() {
  const std::string data = llvm::sys::Process::GetEnv("XDG_DATA_HOME").value_or("");
  llvm::SmallString<256> home;
  llvm::sys::path::home_directory(home);
  if (data.starts_with('/'))
    return data + "/cuvet/cuda";
  return home.str().str() + "/.local/share/cuvet/cuda";
}

} // namespace

std::string adviceOnToolkit() {
  std::string folder;
  for (const char letter : fetchedHeaders())
    folder += letter == '\'' ? "'\\''" : std::string(1, letter);
  return "Its headers are needed, but no GPU: set CUDA_HOME to a toolkit's folder, or fetch the "
         "headers, under NVIDIA's licence terms, with micromamba, mamba or conda:\n"
         "  micromamba create -q -y -p '" +
         folder + "' --override-channels -c conda-forge cuda-cudart-dev cuda-crt cuda-cccl";
}

std::string installationOf(llvm::StringRef path) {
  llvm::SmallString<256> real;
  if (fs::real_path(path, real))
    real = path;
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(real)).str();
}

std::vector<std::string> usualToolkitFolders() {
  std::vector<std::string> folders;
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (auto value = llvm::sys::Process::GetEnv(variable); value && !value->empty())
      folders.push_back(*value);
  if (auto nvcc = llvm::sys::findProgramByName("nvcc"))
    folders.push_back(installationOf(*nvcc));
  folders.insert(folders.end(),
                 {fetchedHeaders(), "/usr/local/cuda", "/opt/cuda", "/usr", CUVET_BUILD_TOOLKIT});
  return folders;
}

const Toolkit *ToolkitFinder::at(const std::string &folder) {
  auto [entry, isNew] = seen.try_emplace(folder);
  std::optional<Toolkit> &toolkit = entry->second;
  if (isNew)
    for (const char *dir :
         {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include", "."})
      if (!toolkit)
        toolkit = readToolkit(folder, join(folder, dir));
  return toolkit ? &*toolkit : nullptr;
}

llvm::Expected<const Toolkit &> ToolkitFinder::find(llvm::ArrayRef<std::string> preferred) {
  for (const std::string &folder : llvm::concat<const std::string>(preferred, usualFolders))
    if (const Toolkit *toolkit = at(folder))
      return *toolkit;
  return llvm::createStringError("found no CUDA toolkit in " + llvm::join(usualFolders, ", ") +
                                 ". " + adviceOnToolkit());
}

} // namespace cuvet::project
