// Redirects the calls that loaded files make to a library's functions, which were not known when
// libcuvet.so was built and so are not among its exports.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace cuvet::runtime {

/// In each file that is linked with `library`, points each imported function at what `replace`
/// gives for its name, unless that is null. Gives the names of those that it has changed. Does
/// nothing if no file has been loaded since the last call.
std::vector<std::string> redirectImports(std::string_view library,
                                         const std::function<void *(const char *)> &replace);

} // namespace cuvet::runtime
