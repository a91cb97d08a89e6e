#include "runtime/ptx/checks.h"

#include "checks/wording.h"
#include "runtime/ptx/arithmetic.h"
#include "runtime/ptx/protocol.h"

#include <algorithm>

namespace cuvet::ptx {
namespace {

/// Older devices take 4 KiB of parameters in all.
constexpr size_t kMostWindows = 96;
constexpr int64_t kWidestAccess = 32;

constexpr std::string_view kPrologue = R"(
.reg .pred %cv_ok, %cv_aligned, %cv_go;
.reg .b32 %cv_check, %cv_low, %cv_base, %cv_s, %cv_t, %cv_u, %cv_v;
.reg .b64 %cv_a, %cv_b, %cv_c;
mov.b32 %cv_check, 0; mov.b32 %cv_low, 0;
)";

template <class... Parts> std::string line(const Parts &...parts) { return cat(parts..., ";\n"); }

std::string readTable(std::string_view target, size_t slot) {
  return line("ld.const.u64 ", target, ", [", kTableName, "+", 8 * slot, "]");
}

/// Sends a letter, unless another thread of this grid has sent one for the same check.
std::string epilogue(bool isKernel) {
  const auto field = [](size_t offset) { return cat("[%cv_a+", offset, "], "); };
  std::string text = R"(
$cv_end:
setp.eq.u32 %cv_ok, %cv_check, 0; @%cv_ok ret;
)" + line("shr.s32 %cv_u, %cv_check, ", kCheckBits) +
                     line("and.b32 %cv_check, %cv_check, ", kMostChecks) +
                     R"(sub.u32 %cv_check, %cv_check, 1;
mov.u64 %cv_a, cuvet_claims; mad.wide.u32 %cv_a, %cv_check, 8, %cv_a;
mov.u64 %cv_b, %gridid; not.b64 %cv_b, %cv_b;
ld.volatile.global.u64 %cv_c, [%cv_a]; setp.eq.u64 %cv_ok, %cv_b, %cv_c; @%cv_ok ret;
atom.global.exch.b64 %cv_c, [%cv_a], %cv_b; setp.eq.u64 %cv_ok, %cv_b, %cv_c; @%cv_ok ret;
)";
  text += readTable("%cv_a", MailboxSlot) +
          line("atom.global.add.u32 %cv_s, [%cv_a+", offsetof(Mailbox, sent), "], 1") +
          line("and.b32 %cv_t, %cv_s, ", Mailbox::kCapacity - 1) +
          line("mad.wide.u32 %cv_a, %cv_t, ", sizeof(Letter), ", %cv_a") +
          line("st.global.v2.u32 ", field(offsetof(Letter, address)), "{%cv_low, %cv_u}") +
          line(isKernel ? "ld.param.u64 %cv_b, [cuvet_windows]" : "mov.u64 %cv_b, 0") +
          line("st.global.u64 ", field(offsetof(Letter, launch)), "%cv_b") +
          line("st.global.u32 ", field(offsetof(Letter, check)), "%cv_check") +
          readTable("%cv_b", ModuleSlot) +
          line("st.global.u32 ", field(offsetof(Letter, module)), "%cv_b");
  for (size_t axis = 0; axis < 3; ++axis)
    for (const auto &[name, offset] :
         {std::pair("%tid.", offsetof(Letter, thread)), {"%ctaid.", offsetof(Letter, block)}})
      text += line("mov.u32 %cv_t, ", name, std::string_view("xyz").substr(axis, 1)) +
              line("st.global.u32 ", field(offset + 4 * axis), "%cv_t");
  return text + "membar.sys; add.u32 %cv_s, %cv_s, 1;\n" +
         line("st.volatile.global.u32 ", field(offsetof(Letter, number)), "%cv_s") + "ret;\n";
}

/// The code for one group. It leaves the anchor's address, or the spare one, in `target`.
class Check {
public:
  Check(const Entry &function, const Group &group, std::string target, Instrumented &result)
      : function(function), group(group), first(*group.instructions.front()),
        base(*addressOf(first)->terms.front().name), target(std::move(target)), result(result) {}

  /// Says whether the accesses must use `target`.
  bool write(bool lenient) {
    CheckSite &site = result.sites.emplace_back(CheckSite{group.members});
    const Provenance provenance = group.provenance;
    if (provenance.kind == Provenance::Kind::Variable) {
      site.variable = function.variables.at(provenance.index);
      group.narrow ? checkNarrow(*site.variable) : checkWide(*site.variable);
      return true;
    }
    text += line("add.s64 ", target, ", ", function.names[base], ", ", group.anchor);
    const std::optional<size_t> window = findWindow();
    if (!window) {
      checkShadow();
      return false;
    }
    site.argumentOffset = provenance.index;
    text += line("ld.param.v2.u64 {%cv_b, %cv_c}, [cuvet_windows+",
                 8 * (kWordsBeforeWindows + 2 * *window), "]") +
            line("sub.s64 %cv_a, ", target, ", %cv_b") +
            line("add.s64 %cv_a, %cv_a, ", group.begin);
    compare("u64 %cv_ok, %cv_a, %cv_c", target);
    if (!lenient || checksAlignment())
      redirect(lenient ? "%cv_aligned" : "%cv_ok");
    return true;
  }

  std::string text;

private:
  int64_t span() const { return group.end - group.begin; }

  std::optional<size_t> findWindow() {
    if (group.provenance.kind != Provenance::Kind::Argument)
      return std::nullopt;
    std::vector<Window> &windows = result.windows;
    const Window wanted{group.provenance.index, static_cast<uint32_t>(span())};
    const size_t index = std::ranges::find(windows, wanted) - windows.begin();
    if (index == kMostWindows)
      return std::nullopt;
    if (index == windows.size())
      windows.push_back(wanted);
    return index;
  }

  /// The hardware stops a narrower access that is misaligned, which is rare enough to leave to it.
  bool checksAlignment() const { return group.alignment >= 8; }

  /// Sets %cv_ok by the comparison and by alignment, and notes a failure with this address.
  void compare(std::string_view operands, std::string_view address) {
    if (checksAlignment())
      text += line(group.narrow ? "mov.b32" : "cvt.u32.u64", " %cv_v, ", target) +
              line("and.b32 %cv_v, %cv_v, ", group.alignment - 1) +
              "setp.eq.u32 %cv_aligned, %cv_v, 0;\n" +
              line("setp.lt.and.", operands, ", %cv_aligned");
    else
      text += line("setp.lt.", operands);
    noteFailure(address);
  }

  void noteFailure(std::string_view address) {
    if (const std::optional<Term> &guard = first.guard)
      text += line("or.pred %cv_ok, %cv_ok, ", guard->negated ? "" : "!",
                   function.names[guard->name.value()]);
    text += group.narrow ? line("mov.b32 %cv_s, ", address, "; mov.b32 %cv_u, 0")
                         : line("mov.b64 {%cv_s, %cv_u}, ", address);
    text +=
        line("@!%cv_ok mad.lo.u32 %cv_check, %cv_u, ", kMostChecks + 1, ", ", result.sites.size()) +
        "@!%cv_ok mov.b32 %cv_low, %cv_s;\n";
  }

  void redirect(std::string_view passes) {
    text += readTable("%cv_b", SpareSlot) +
            line("selp.b64 ", target, ", ", target, ", %cv_b, ", passes);
  }

  /// Leaves in %cv_u how many offsets in the variable the group fits at.
  void measure(const Declaration &variable) {
    text += variable.bytes == 0 ? "mov.u32 %cv_u, %dynamic_smem_size;\n"
                                : line("mov.u32 %cv_u, ", variable.bytes);
    text += line("sub.s32 %cv_u, %cv_u, ", span() - 1) + "max.s32 %cv_u, %cv_u, 0;\n";
  }

  void checkNarrow(const Declaration &variable) {
    // A register of either width may hold the address, and cvt takes both.
    text += line(function.variables.contains(base) ? "mov.u32 " : "cvt.u32.u32 ", target, ", ",
                 function.names[base]) +
            line("add.s32 ", target, ", ", target, ", ", group.anchor) +
            line("mov.u32 %cv_base, ", variable.name) +
            line("sub.s32 %cv_t, ", target, ", %cv_base") +
            line("add.s32 %cv_t, %cv_t, ", group.begin);
    measure(variable);
    compare("u32 %cv_ok, %cv_t, %cv_u", "%cv_t");
    text += line("mov.pred ", target, "_ok, %cv_ok");
    // There is no spare memory in these spaces: stores are left out, and loads read the variable's
    // start. ptxas widens loads only if it can see that both addresses are aligned.
    constexpr int64_t kWidestLoad = 16;
    if (!std::ranges::all_of(group.members, &Member::written))
      text += line("add.s32 %cv_base, %cv_base, ", (kWidestLoad - 1 - group.begin) & -kWidestLoad) +
              line("selp.b32 ", target, ", ", target, ", %cv_base, %cv_ok");
  }

  void checkWide(const Declaration &variable) {
    using enum Declaration::Kind;
    text += line("add.s64 ", target, ", ", function.names[base], ", ", group.anchor) +
            line("mov.u64 %cv_b, ", variable.name);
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
    redirect("%cv_ok");
  }

  /// What the shadow forbids is the runtime's own memory, so the access can go ahead.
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
    noteFailure(target);
  }

  const Entry &function;
  const Group &group;
  const Instruction &first;
  NameId base;
  std::string target;
  Instrumented &result;
};

std::string_view before(std::string_view text) { return text.substr(0, 0); }

/// Leaves a store out where its group's check has failed.
Edit guardStore(const Entry &function, const Instruction &store, const std::string &passed) {
  if (!store.guard)
    return {before(store.text), cat("@", passed, " ")};
  return {{store.text.data(), store.opcode.data()},
          line("and.pred %cv_go, ", passed, ", ", store.guard->negated ? "!" : "",
               function.names[store.guard->name.value()]) +
              "@%cv_go "};
}

} // namespace

std::vector<Edit> addChecks(const Entry &function, std::span<const Parameter> parameters,
                            bool isKernel, bool lenient, Instrumented &result) {
  std::vector<Edit> edits{{before(function.code), std::string(kPrologue)}};
  for (const auto &[name, variable] : function.variables)
    if (const auto slot = std::ranges::find(result.variables, variable.name);
        slot != result.variables.end())
      edits.front().text +=
          line(".reg .b64 ", variable.name) +
          readTable(variable.name, FirstVariableSlot + (slot - result.variables.begin()));

  for (const Group &group : findGroups(function, parameters, result.footprint)) {
    const std::string target = cat("%cv_", result.sites.size());
    edits.front().text += group.narrow ? line(".reg .b32 ", target, "; .reg .pred ", target, "_ok")
                                       : line(".reg .b64 ", target);
    Check check(function, group, target, result);
    const bool redirects = check.write(lenient);
    edits.push_back({before(group.instructions.front()->text), std::move(check.text)});
    for (size_t index = 0; redirects && index < group.members.size(); ++index) {
      const Instruction &access = *group.instructions[index];
      if (group.narrow && group.members[index].written)
        edits.push_back(guardStore(function, access, target + "_ok"));
      edits.push_back(
          {addressOf(access)->text, cat("[", target, "+", group.members[index].offset, "]")});
    }
  }
  for (const Instruction &instruction : function.body)
    if (instruction.opcode == "ret" || (isKernel && instruction.opcode == "exit"))
      edits.push_back({{instruction.opcode.data(), instruction.text.end()}, "bra $cv_end;"});
  edits.push_back({function.code.substr(function.code.size()), epilogue(isKernel)});
  return edits;
}

std::string declareSupport(const Instrumented &result) {
  return line(".visible .const .align 8 .u64 ", kTableName, "[",
              FirstVariableSlot + result.variables.size(), "]") +
         line(".global .align 8 .u64 cuvet_claims[", result.sites.size() + 1, "]") +
         line(".visible .global .align ", kWidestAccess, " .b8 ", kSpareName, "[",
              2 * Group::kReach + kWidestAccess, "]");
}

std::string declareExtraParameter(const Instrumented &result) {
  return cat(".param .align 16 .b8 cuvet_windows[",
             8 * (kWordsBeforeWindows + 2 * result.windows.size()), "]");
}

} // namespace cuvet::ptx
