// What the frontend makes of one parse of one file. It holds no Clang types, so it can cross a
// process boundary.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuvet::ir {

struct Module {
  /// Set for the device pass, whose functions stand in for the host pass's under a kernel.
  bool devicePass = false;
  std::vector<std::string> files;
};

std::string serialize(const Module &module);

/// Gives nothing for bytes that `serialize` did not write.
std::optional<Module> deserialize(std::string_view bytes);

} // namespace cuvet::ir
