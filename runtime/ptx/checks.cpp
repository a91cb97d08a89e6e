#include "runtime/ptx/checks.h"

#include "runtime/ptx/alignment.h"
#include "runtime/ptx/arithmetic.h"
#include "runtime/ptx/letters.h"
#include "runtime/ptx/offsets.h"

#include <algorithm>
#include <bit>

namespace cuvet::ptx {
namespace {

/// Older devices take 4 KiB of parameters in all.
constexpr size_t kMostWindows = 96;

/// The code for one group, which goes before its first access.
class Check {
public:
  Check(const Entry &function, const Group &group, bool isKernel, Checks &result)
      : function(function), group(group), first(*group.first),
        base(*addressOf(first)->terms.front().name), isKernel(isKernel), result(result),
        site(result.sites.size()), target(group.narrow ? "%cv_narrow" : "%cv_wide") {}

  Edit write(const Inputs &inputs) {
    result.sites.push_back({.members = group.members, .inputs = inputs});
    if (!group.narrow)
      text += line("add.s64 ", target, ", ", function.names[base], ", ", group.anchor);
    if (const auto [kind, index] = group.provenance; kind == Provenance::Kind::Variable) {
      const Declaration &variable =
          result.sites[site].variable.emplace(function.variables.at(index));
      group.narrow ? checkNarrow(variable) : checkWide(variable);
    } else if (kind == Provenance::Kind::Argument && readWindow(Window::Kind::Bounds, span())) {
      checkArgument();
    } else {
      checkShadow();
    }
    return {before(first.text), std::move(text)};
  }

private:
  int64_t span() const { return group.end - group.begin; }

  std::string guardOf(const Instruction &access, bool negated = false) const {
    return cat(access.guard.value().negated != negated ? "!" : "",
               function.names[access.guard->name.value()]);
  }

  /// Loads its words into %cv_b and %cv_c, unless there is no room for it.
  bool readWindow(Window::Kind kind, int64_t bytes) {
    std::vector<Window> &windows = result.windows;
    const Window wanted{kind, group.provenance.index, static_cast<uint32_t>(bytes)};
    const size_t index = std::ranges::find(windows, wanted) - windows.begin();
    if (index == kMostWindows)
      return false;
    if (index == windows.size())
      windows.push_back(wanted);
    text += line("ld.param.v2.u64 {%cv_b, %cv_c}, [cuvet_windows+",
                 8 * (kWordsBeforeWindows + 2 * index), "]");
    return true;
  }

  /// Sets %cv_ok by the comparison and by alignment, and notes a failure with this address.
  void compare(std::string_view operands, std::string_view address) {
    if (group.aligned)
      text += line("setp.lt.", operands);
    else
      text += line(group.narrow ? "mov.b32" : "cvt.u32.u64", " %cv_v, ", target) +
              line("and.b32 %cv_v, %cv_v, ", group.alignment - 1) +
              "setp.eq.u32 %cv_aligned, %cv_v, 0;\n" +
              line("setp.lt.and.", operands, ", %cv_aligned");
    noteFailure(address, site);
    text += (isKernel ? line("ld.param.u64 %cv_b, [cuvet_windows+8]")
                      : readTable("%cv_b", FailedCheckSlot)) +
            "@!%cv_go st.global.v2.u32 [%cv_b], {%cv_low, %cv_check};\n";
  }

  void noteFailure(std::string_view address, size_t check, std::string_view passes = "%cv_ok") {
    text += first.guard ? line("or.pred %cv_go, ", passes, ", ", guardOf(first, true))
                        : line("mov.pred %cv_go, ", passes);
    text += group.narrow ? line("mov.b32 %cv_s, ", address, "; mov.b32 %cv_u, 0")
                         : line("mov.b64 {%cv_s, %cv_u}, ", address);
    text += line("shl.b32 %cv_u, %cv_u, ", kCheckBits) +
            line("@!%cv_go add.u32 %cv_check, %cv_u, ", check + 1) +
            "@!%cv_go mov.b32 %cv_low, %cv_s;\n";
  }

  /// Sets %cv_inside to whether the accesses are made, and are in their buffer.
  void setInside() {
    text += first.guard ? line("and.pred %cv_inside, %cv_ok, ", guardOf(first))
                        : "mov.pred %cv_inside, %cv_ok;\n";
  }

  void checkArgument() {
    const Variant &variant = result.variant;
    result.sites[site].argumentOffset = group.provenance.index;
    text +=
        line("sub.s64 %cv_d, ", target, ", %cv_b") + line("add.s64 %cv_a, %cv_d, ", group.begin);
    compare("u64 %cv_ok, %cv_a, %cv_c", target);
    setInside();
    if (std::ranges::count(variant.pitched, group.provenance.index) != 0)
      checkPadding();
    if (variant.records)
      for (const Member &member : group.members)
        record(member);
  }

  /// Of the lowest member, as the others may run on into its row's padding. It never takes the
  /// place of another failure.
  void checkPadding() {
    if (!readWindow(Window::Kind::Rows, 0))
      return;
    result.sites.push_back({.members = {std::ranges::min(group.members, {}, &Member::offset)},
                            .argumentOffset = group.provenance.index,
                            .padding = true});
    text += line("add.s64 %cv_a, %cv_d, ", group.begin) + R"(cvt.u32.u64 %cv_s, %cv_a;
mov.b64 {%cv_base, %cv_v}, %cv_c; setp.ne.or.u32 %cv_inside, %cv_check, 0, !%cv_inside;
mul.hi.u64 %cv_a, %cv_a, %cv_b; cvt.u32.u64 %cv_t, %cv_a;
mul.lo.u32 %cv_t, %cv_t, %cv_base; sub.u32 %cv_s, %cv_s, %cv_t;
setp.lt.or.u32 %cv_go, %cv_s, %cv_v, %cv_inside;
)";
    noteFailure(target, site + 1, "%cv_go");
    setInside();
  }

  void record(const Member &member) {
    using enum Window::Kind;
    if (member.partial || !std::has_single_bit(member.bytes) ||
        !readWindow(member.atomic    ? Atomics
                    : member.written ? Stores
                                     : Loads,
                    member.bytes))
      return;
    const size_t index = std::ranges::find(result.lines, member.source) - result.lines.begin();
    if (index == result.lines.size() && index + 1 < UINT8_MAX)
      result.lines.push_back(member.source);
    text += line("add.s64 %cv_a, ", target, ", ", member.offset) +
            line("shr.u64 %cv_a, %cv_a, ", std::countr_zero(member.bytes)) +
            "add.s64 %cv_a, %cv_a, %cv_b; setp.ne.and.u64 %cv_go, %cv_b, 0, %cv_inside;\n" +
            line("@%cv_go st.global.u8 [%cv_a], ", index + 1);
  }

  /// Leaves in %cv_u how many offsets in the variable the group fits at.
  void measure(const Declaration &variable) {
    text += variable.bytes == 0 ? "mov.u32 %cv_u, %dynamic_smem_size;\n"
                                : line("mov.u32 %cv_u, ", variable.bytes);
    text += line("sub.s32 %cv_u, %cv_u, ", span() - 1) + "max.s32 %cv_u, %cv_u, 0;\n";
  }

  void checkNarrow(const Declaration &variable) {
    const std::string offset = offsetOf(function, base);
    text += line("mov.u32 %cv_base, ", variable.name) +
            line("add.s32 %cv_t, ", offset, ", ", group.anchor + group.begin) +
            line("add.s32 ", target, ", %cv_base, ", offset) +
            line("add.s32 ", target, ", ", target, ", ", group.anchor);
    measure(variable);
    compare("u32 %cv_ok, %cv_t, %cv_u", "%cv_t");
  }

  void checkWide(const Declaration &variable) {
    using enum Declaration::Kind;
    text += line("mov.u64 %cv_b, ", variable.name);
    if (variable.kind != Global)
      text += line(variable.kind == Shared ? "cvta.shared" : "cvta.local", ".u64 %cv_b, %cv_b");
    text +=
        line("sub.s64 %cv_a, ", target, ", %cv_b") + line("add.s64 %cv_a, %cv_a, ", group.begin);
    if (variable.bytes == 0) {
      measure(variable);
      text += "cvt.u64.u32 %cv_c, %cv_u;\n";
    } else {
      text += line("mov.u64 %cv_c, ", std::max<int64_t>(variable.bytes - span() + 1, 0));
    }
    compare("u64 %cv_ok, %cv_a, %cv_c", "%cv_a");
  }

  /// What the shadow forbids is mapped, so the thread lives to send its letter.
  void checkShadow() {
    result.usesShadow = true;
    text += line("add.s64 %cv_a, ", target, ", ",
                 std::ranges::max(group.members, {}, &Member::offset).offset) +
            "cvt.u32.u64 %cv_s, %cv_a;\n" +
            line("bfe.u32 %cv_t, %cv_s, ", kGranuleBits, ", ", kShadowBits) +
            readTable("%cv_b", ShadowSlot) + "mad.wide.u32 %cv_b, %cv_t, 4, %cv_b;\n" +
            "ld.global.nc.u32 %cv_t, [%cv_b];\n" + line("shr.u64 %cv_a, %cv_a, ", kShadowBits - 1) +
            "cvt.u32.u64 %cv_u, %cv_a;\n" + line("and.b32 %cv_u, %cv_u, -", 2 * kGranuleBytes) +
            line("and.b32 %cv_s, %cv_s, ", kGranuleBytes - 1) +
            "or.b32 %cv_u, %cv_u, %cv_s; sub.u32 %cv_u, %cv_u, %cv_t;\n" +
            line("setp.ge.u32 %cv_ok, %cv_u, ", kGranuleBytes);
    noteFailure(target, site);
  }

  const Entry &function;
  const Group &group;
  const Instruction &first;
  NameId base;
  bool isKernel;
  Checks &result;
  size_t site;
  std::string_view target; ///< Holds the anchor's address.
  std::string text;
};

} // namespace

std::vector<Edit> addChecks(const Entry &function, std::span<const Parameter> parameters,
                            bool isKernel, Checks &result, Footprint &footprint) {
  const std::vector<Provenance> provenance = findProvenance(function, parameters);
  std::vector<Edit> edits = keepOffsets(function, provenance);
  edits.front().text += prologue();
  for (const auto &[name, variable] : function.variables)
    if (const auto slot = std::ranges::find(result.variables, variable.name);
        slot != result.variables.end())
      edits.front().text +=
          line(".reg .b64 ", variable.name) +
          readTable(variable.name, FirstVariableSlot + (slot - result.variables.begin()));

  const std::vector<uint8_t> zeroBits =
      findZeroBits(function, provenance, !result.variant.misaligned);
  const std::vector<Inputs> inputs = findInputs(function, parameters);
  for (const Group &group : findGroups(function, provenance, zeroBits, footprint)) {
    const Inputs &ofAddress = inputs[addressOf(*group.first)->terms.front().name.value()];
    if (group.provenance.kind == Provenance::Kind::Argument)
      footprint.arguments[group.provenance.index].inputs |= ofAddress;
    edits.push_back(Check(function, group, isKernel, result).write(ofAddress));
  }
  for (const Instruction &instruction : function.body)
    if (instruction.opcode == "ret" || (isKernel && instruction.opcode == "exit"))
      edits.push_back({{instruction.opcode.data(), instruction.text.end()}, "bra $cv_end;"});
  edits.push_back({after(function.code), epilogue(isKernel)});
  return edits;
}

std::string declareSupport(const Checks &result) {
  return line(".visible .const .align 8 .u64 ", kTableName, "[",
              FirstVariableSlot + result.variables.size(), "]") +
         line(".global .align 8 .u64 cuvet_claims[", result.sites.size() + 1, "]");
}

std::string declareExtraParameter(const Checks &result) {
  return cat(".param .align 16 .b8 cuvet_windows[",
             8 * (kWordsBeforeWindows + 2 * result.windows.size()), "]");
}

} // namespace cuvet::ptx
