// Takes C++ symbol names apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuvet::runtime {

/// Gives back a name that is not mangled.
std::string demangle(const std::string &name);

/// The parts of a demangled function's name, which they view.
struct Signature {
  std::string_view name;       ///< Qualified, with template arguments and no return type.
  std::string_view identifier; ///< Its last part alone.
  std::vector<std::string_view> parameters;
};

Signature splitSignature(std::string_view function);

} // namespace cuvet::runtime
