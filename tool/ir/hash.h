// Hashes that stand for what they are made of, and are the same in every run.
#pragma once

#include "llvm/ADT/StableHashing.h"

#include <string_view>

namespace cuvet::ir {

using Hash = uint64_t;

/// Of any numbers, enumerators and strings.
template <class... Parts> Hash hashOf(const Parts &...parts) {
  const auto word = []<class Part>(const Part &part) -> Hash {
    if constexpr (std::is_convertible_v<Part, std::string_view>)
      return llvm::xxh3_64bits(llvm::StringRef(std::string_view(part)));
    else
      return static_cast<Hash>(part);
  };
  return llvm::stable_hash_combine(llvm::ArrayRef<Hash>{word(parts)...});
}

} // namespace cuvet::ir
