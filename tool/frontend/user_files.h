// Notes the files that a parse reads, apart from library headers.
#pragma once

#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuvet::frontend {

struct UserFiles {
  std::vector<std::string> paths;
  /// Whether they are CUDA, and ask which side they are compiled for.
  bool differOnDevice = false;
};

void watchUserFiles(clang::Preprocessor &preprocessor, UserFiles &files);

} // namespace cuvet::frontend
