// A module's byte form, in two parts that are compressed separately.
//
// The head is all that linking needs: every function with its parameters and mentions, the types,
// the fields and the globals. The bodies are far larger, and are left packed until a
// function has to be analysed. Ids are the same with and without them.
#pragma once

#include "tool/ir/module.h"

#include <optional>

namespace cuvet::ir {

std::string pack(Module module);

/// Unpacks the head. Gives nothing for bytes that are cut short or not compressed. The ids in them
/// are trusted.
std::optional<Module> unpack(cache::Blob packed);

/// Adds the bodies to a head, and says whether they were whole. Its strings stay where they are.
[[nodiscard]] bool loadBodies(Module &module);

/// Takes them away again, except for their strings.
void dropBodies(Module &module);

/// Stands for an unpacked module, bodies and all.
std::string digestOf(const Module &module);

} // namespace cuvet::ir
