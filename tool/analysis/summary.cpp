#include "tool/analysis/summary.h"

#include "checks/wording.h"

namespace cuvet::analysis {
namespace {

constexpr std::string_view kOperators[] = {"@", "+", "*", "/", "%", "<<", ">>", "&", "|", "^"};
constexpr std::string_view kMarkNames[kMarks] = {"released", "registered", "written",
                                                 "output",   "replaced",   "mode",
                                                 "shared",   "kept",       "scrambled"};
constexpr std::string_view kEventNames[] = {"access",   "transfer",   "allocation", "release",
                                            "register", "unregister", "map",        "shape"};
constexpr std::string_view kBuiltinNames[] = {"threadIdx.", "blockIdx.", "blockDim.",
                                              "gridDim.",   "trip.",     "hostTrip."};

/// Terms share their parts, so their text can be exponentially long. `room` is for so many parts.
std::string show(const Terms &terms, Term term, int &room) {
  const Node &node = terms[term];
  const auto part = [&](Term operand) { return show(terms, operand, room); };
  const auto a = [&] { return part(node.a); };
  if (--room < 0)
    return "...";
  if (node.kind == Kind::Site)
    return node.number < 0 ? "reset" : "site";
  if (node.traits & IsConstant)
    return cat(node.number);
  switch (node.kind) {
  case Kind::Absent:
    return "none";
  case Kind::Symbol:
  case Kind::Status:
    return cat("unknown", node.number);
  case Kind::Unset:
    return "unset";
  case Kind::Parameter:
    return cat("arg", node.number);
  case Kind::Builtin:
    return cat(kBuiltinNames[node.number / 3], std::string(1, "xyz"[node.number % 3]));
  case Kind::Function:
    return "function";
  case Kind::Object: {
    const Object &object = *terms.objectOf(term);
    return object.allocator.empty() ? cat("&", object.name)
                                    : cat(object.allocator, "#", node.number);
  }
  case Kind::Pitch:
    return cat("pitch(", a(), ")");
  case Kind::Initial:
    return cat("*", a());
  case Kind::Mark:
    return cat(kMarkNames[node.b], "(", a(), ")");
  case Kind::Bytes:
    return cat("bytes(", a(), ")");
  case Kind::Index:
  case Kind::Wrap:
  case Kind::Tag:
    return a();
  case Kind::Less:
  case Kind::Equal:
    return cat(a(), node.kind == Kind::Less ? " < " : " == ", node.number);
  case Kind::Decision:
    if (node.b == kTrue && node.c == kFalse)
      return a();
    [[fallthrough]];
  case Kind::Select:
    return cat("(", a(), " ? ", part(node.b), " : ", part(node.c), ")");
  default:
    return cat("(", a(), " ",
               kOperators[static_cast<size_t>(node.kind) - static_cast<size_t>(Kind::Offset)], " ",
               part(node.b), ")");
  }
}

std::string show(const Terms &terms, Term term) {
  int room = 400;
  return show(terms, term, room);
}

} // namespace

std::string dump(std::string_view function, const Summary &summary) {
  const Terms &terms = summary.terms;
  std::string text = cat("summary of ", function, summary.opaque ? " (opaque)" : "",
                         summary.clobbers ? " (runs unknown code)" : "", "\n");
  for (const Event &event : summary.events) {
    text += cat("  ", event.kind != Event::Access ? kEventNames[event.kind]
                      : event.is(Event::Writes)   ? "write"
                                                  : "read");
    if (!event.name.empty())
      text += cat(" by ", event.name);
    for (const Use &use : event.uses)
      if (use.pointer != kAbsent)
        text += cat(" ", show(terms, use.pointer));
    text += event.guard == kTrue ? "\n" : cat(" if ", show(terms, event.guard), "\n");
  }
  for (const auto &[base, region] : summary.regions) {
    const std::string name = show(terms, base);
    if (region.rest != kAbsent)
      text += cat("  ", name, "[...] = ", show(terms, region.rest), "\n");
    for (const Spread &spread : region.spreads)
      text +=
          cat("  ", name, "[", show(terms, spread.offset), "] = ", show(terms, spread.value), "\n");
    for (const Cell &cell : region.cells)
      text += cat("  ", name, "[", cell.offset,
                  cell.run ? "...] = " : "] = ", show(terms, cell.value), "\n");
    for (size_t mark = 0; mark < kMarks; ++mark)
      if (region.marks[mark] != kAbsent)
        text +=
            cat("  ", kMarkNames[mark], "(", name, ") = ", show(terms, region.marks[mark]), "\n");
  }
  if (summary.returns != kTrue)
    text += cat("  returns if ", show(terms, summary.returns), "\n");
  return summary.result == kAbsent ? text
                                   : cat(text, "  result ", show(terms, summary.result), "\n");
}

} // namespace cuvet::analysis
