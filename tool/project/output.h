// Writing a file that the user has named, so that a failure loses nothing.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <system_error>

namespace cuvet::project {

enum class Readers : bool { Owner, AsUmask };

std::error_code writeTo(int descriptor, llvm::StringRef text);

/// An earlier file stays as it is unless the new one is written whole. Links, such as /dev/stdout,
/// and devices and pipes are written through.
std::error_code writeFile(const std::string &file, llvm::StringRef text, Readers readers);

/// Why `writeFile` would fail, as far as can be told before.
std::error_code checkWritable(const std::string &file);

} // namespace cuvet::project
