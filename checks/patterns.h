// How users name files and functions: patterns, relative paths and plain names.
#pragma once

#include <string>
#include <string_view>

namespace cuvet {

/// `*`, `?` and `[...]`, as in a shell.
bool matchesName(const std::string &pattern, std::string_view name);

/// Whether a line of a .gitignore in `folder` would match `path` or a folder above it. Outside
/// `folder`, a pattern with no slash is matched against the file's name alone.
bool matchesPath(const std::string &pattern, const std::string &folder, const std::string &path);

/// A demangled function's qualified name, without result, template arguments or parameters.
std::string plainFunction(std::string_view signature);

/// `path` as seen from `folder`, with the links in both resolved.
std::string relativePath(const std::string &path, const std::string &folder);

/// The root of the git checkout that holds the current folder, or else that folder.
std::string repositoryRoot();

/// The nearest entry called `name` in `folder` or above it, or else nothing.
std::string findUpward(const std::string &folder, std::string_view name);

} // namespace cuvet
