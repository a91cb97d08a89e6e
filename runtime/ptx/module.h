// Reads PTX text into instructions, one kernel at a time and only when asked.
//
// The reader knows PTX's syntax and none of its instructions. Text that it cannot read ends the
// kernel there, so what it gives is always a true prefix. Everything views the module's text.
#pragma once

#include "runtime/ptx/declarations.h"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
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

  bool operator==(const Term &) const = default;
};

struct Operand {
  std::vector<Term> terms; ///< Several for a vector, a list or a pair of predicates.
  bool isAddress = false;
  int64_t offset = 0;
  std::string_view text;
};

/// Where the CUDA source of an instruction is, under -lineinfo.
struct SourceLine {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;

  bool operator==(const SourceLine &) const = default;
};

struct Instruction {
  std::optional<Term> guard;
  std::string_view opcode;
  std::vector<std::string_view> modifiers; ///< Without their dots; the types come last.
  std::vector<Operand> operands;
  SourceLine source;
  std::string_view text;
  bool labelled = false;
  size_t unusedResults = 0; ///< As far as the function was read.
};

/// Where a parameter lies among a launch's argument bytes.
struct Parameter {
  size_t offset = 0;
  size_t bytes = 0;
};

/// A kernel, or any other function.
struct Entry {
  std::vector<std::string_view> names;
  std::vector<NameId> parameters;
  std::vector<NameId> dynamicShared;
  std::vector<Instruction> body;
  /// Where each label leads. A label that is defined twice, as inline assembly may, leads nowhere.
  std::unordered_map<NameId, std::optional<size_t>> labels;
  /// Those that it declares. A reader of the whole module may add those that it names.
  std::map<NameId, Declaration> variables;
  /// All that is between its braces. Empty unless all of that was read.
  std::string_view code;
};

std::optional<Entry> readFunction(const Declaration &function);

class Module {
public:
  explicit Module(std::string source);
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;

  /// The kernel of this mangled name, as far as its first `limit` instructions.
  std::optional<Entry> read(std::string_view name, size_t limit) const;

  /// Reads the whole text, on first use.
  const Outline &outline();

  std::string_view fileName(uint32_t index) const;

private:
  std::string text;
  std::optional<Outline> outlined;
  std::unordered_map<std::string_view, size_t> entries; ///< Where the text after each name starts.
  std::unordered_set<std::string_view> dynamicShared;
  std::unordered_map<uint32_t, std::string_view> files;
};

} // namespace cuvet::ptx
