// Reads PTX text into instructions, one kernel at a time and only when asked.
//
// The reader knows PTX's syntax and none of its instructions. Text that it cannot read ends the
// kernel there, so what it gives is always a true prefix. Everything views the module's text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace cuvet::ptx {

/// An index into `Entry::names`.
using NameId = uint32_t;

/// A register, variable, label or integer. With neither, it is something else, such as a float.
struct Term {
  std::optional<NameId> name;
  std::optional<uint64_t> number;
  bool negated = false;
};

struct Operand {
  std::vector<Term> terms; ///< Several for a vector, a list or a pair of predicates.
  bool isAddress = false;
  int64_t offset = 0;
};

/// Where the CUDA source of an instruction is, under -lineinfo.
struct SourceLine {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct Instruction {
  std::optional<Term> guard;
  std::string_view opcode;
  std::vector<std::string_view> modifiers; ///< Without their dots; the types come last.
  std::vector<Operand> operands;
  SourceLine source;
};

struct Entry {
  std::vector<std::string_view> names;
  std::vector<NameId> parameters;
  std::vector<NameId> dynamicShared;
  std::vector<Instruction> body;
  /// Where each label leads. A label that is defined twice, as inline assembly may, leads nowhere.
  std::unordered_map<NameId, std::optional<size_t>> labels;
};

class Module {
public:
  explicit Module(std::string source);
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;

  /// The kernel of this mangled name, as far as its first `limit` instructions.
  std::optional<Entry> read(std::string_view name, size_t limit) const;

  std::string_view fileName(uint32_t index) const;

private:
  std::string text;
  std::unordered_map<std::string_view, size_t> entries; ///< Where the text after each name starts.
  std::unordered_set<std::string_view> dynamicShared;
  std::unordered_map<uint32_t, std::string_view> files;
};

} // namespace cuvet::ptx
