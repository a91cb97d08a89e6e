#include "runtime/ptx/letters.h"

#include "runtime/ptx/edit.h"

namespace cuvet::ptx {
namespace {

/// Takes the mailbox in %cv_a, the launch in %cv_b, the module in %cv_c, the check in %cv_check and
/// the address in %cv_low and %cv_u. Then it returns.
std::string send() {
  const auto field = [](size_t offset) { return cat("[%cv_a+", offset, "], "); };
  std::string text =
      line("atom.global.add.u32 %cv_s, [%cv_a+", offsetof(Mailbox, sent), "], 1") +
      line("and.b32 %cv_t, %cv_s, ", Mailbox::kCapacity - 1) +
      line("mad.wide.u32 %cv_a, %cv_t, ", sizeof(Letter), ", %cv_a") +
      line("st.global.v2.u32 ", field(offsetof(Letter, address)), "{%cv_low, %cv_u}") +
      line("st.global.u64 ", field(offsetof(Letter, launch)), "%cv_b") +
      line("st.global.u32 ", field(offsetof(Letter, check)), "%cv_check") +
      line("st.global.u32 ", field(offsetof(Letter, module)), "%cv_c");
  for (size_t axis = 0; axis < 3; ++axis)
    for (const auto &[name, offset] :
         {std::pair("%tid.", offsetof(Letter, thread)), {"%ctaid.", offsetof(Letter, block)}})
      text += line("mov.u32 %cv_t, ", name, std::string_view("xyz").substr(axis, 1)) +
              line("st.global.u32 ", field(offset + 4 * axis), "%cv_t");
  return text + "membar.sys; add.u32 %cv_s, %cv_s, 1;\n" +
         line("st.volatile.global.u32 ", field(offsetof(Letter, number)), "%cv_s") + "ret;\n";
}

} // namespace

std::string prologue() {
  return R"(
.reg .pred %cv_ok, %cv_aligned, %cv_go, %cv_inside;
.reg .b32 %cv_check, %cv_low, %cv_base, %cv_s, %cv_t, %cv_u, %cv_v, %cv_narrow;
.reg .b64 %cv_a, %cv_b, %cv_c, %cv_d, %cv_wide;
mov.b32 %cv_check, 0; mov.b32 %cv_low, 0;
)";
}

std::string epilogue(bool isKernel) {
  return R"(
$cv_end:
setp.eq.u32 %cv_ok, %cv_check, 0; @%cv_ok ret;
)" + line("shr.s32 %cv_u, %cv_check, ", kCheckBits) +
         line("and.b32 %cv_check, %cv_check, ", kMostChecks) + R"(sub.u32 %cv_check, %cv_check, 1;
mov.u64 %cv_a, cuvet_claims; mad.wide.u32 %cv_a, %cv_check, 8, %cv_a;
mov.u64 %cv_b, %gridid; not.b64 %cv_b, %cv_b;
ld.volatile.global.u64 %cv_c, [%cv_a]; setp.eq.u64 %cv_ok, %cv_b, %cv_c; @%cv_ok ret;
atom.global.exch.b64 %cv_c, [%cv_a], %cv_b; setp.eq.u64 %cv_ok, %cv_b, %cv_c; @%cv_ok ret;
)" + readTable("%cv_a", MailboxSlot) +
         line(isKernel ? "ld.param.u64 %cv_b, [cuvet_windows]" : "mov.u64 %cv_b, 0") +
         readTable("%cv_c", ModuleSlot) + send();
}

std::string zoneReader() {
  return cat(
      ".version 6.0\n.target sm_50\n.address_size 64\n"
      // As in an instrumented kernel, so that the driver has room for the variables of those.
      ".visible .global .u64 cuvet_claims;\n.visible .entry ",
      kZoneReaderName, "(.param .align 16 .b8 list[", sizeof(ZoneList), "]) {", prologue(),
      "mov.u64 %cv_a, list; mov.u32 %cv_t, %ctaid.x; mad.wide.u32 %cv_a, %cv_t, 16, %cv_a;\n",
      line("ld.param.v2.u64 {%cv_d, %cv_c}, [%cv_a+", offsetof(ZoneList, zones), "]"),
      line("mov.u32 %cv_v, ", kZonePattern), R"(mov.u32 %cv_s, %cv_v;
mov.u32 %cv_t, %tid.x; mad.wide.u32 %cv_a, %cv_t, 1, %cv_d; setp.lt.u64 %cv_go, %cv_a, %cv_c;
@%cv_go ld.global.u8 %cv_s, [%cv_a];
setp.eq.u32 %cv_ok, %cv_s, %cv_v; bar.red.and.pred %cv_ok, 0, %cv_ok;
setp.ne.or.u32 %cv_ok, %cv_t, 0, %cv_ok; @%cv_ok ret;
$cv_next:
mov.b64 {%cv_low, %cv_u}, %cv_d; ld.global.u8 %cv_s, [%cv_d]; add.u64 %cv_d, %cv_d, 1;
setp.lt.u64 %cv_go, %cv_d, %cv_c; setp.eq.and.u32 %cv_go, %cv_s, %cv_v, %cv_go; @%cv_go bra $cv_next;
ld.param.v2.u64 {%cv_b, %cv_a}, [list]; mov.u64 %cv_c, 0;
)",
      send(), "}\n");
}

} // namespace cuvet::ptx
