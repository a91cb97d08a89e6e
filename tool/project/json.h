// Reads JSON files that come from the user.
#pragma once

#include "llvm/Support/JSON.h"

namespace cuvet::project {

/// Ask before parsing: LLVM's parser recurses without a limit.
bool nestsTooDeep(llvm::StringRef text);

/// An error names the file, and says what is wrong with it.
llvm::Expected<llvm::json::Value> readJson(const std::string &file);

} // namespace cuvet::project
