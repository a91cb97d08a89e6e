#include "runtime/ptx/instrument.h"

#include "checks/wording.h"
#include "runtime/ptx/arithmetic.h"
#include "runtime/ptx/checks.h"
#include "runtime/ptx/constants.h"

#include <algorithm>

namespace cuvet::ptx {
namespace {

using Kind = Declaration::Kind;

constexpr std::string_view kUnreadable = "its PTX has a form that cuvet cannot read";

/// The compiler's own tables and strings, which never change and have no symbol to be found by.
bool isPrivate(const Declaration &variable) {
  return variable.text.size() > variable.head.size() + 1 &&
         !variable.name.starts_with("__nv_static_") &&
         std::ranges::any_of(std::array{"$", "__unnamed_", "__cudart_", "__const_$", "__nv_",
                                        "__func__", "__PRETTY"},
                             [&](const char *start) { return variable.name.starts_with(start); });
}

/// The lines refer to debug sections that the copy does not have.
std::string withoutLocations(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    const std::string_view next = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    if (Lexer(next).peek() != ".loc")
      kept += next;
    text.remove_prefix(next.size());
  }
  return kept;
}

/// Edits of one place are made in the order given. Nothing if two overlap, which no valid code
/// gives.
std::optional<std::string> applyEdits(std::string_view text, const std::vector<Edit> &edits) {
  std::multimap<const char *, const Edit &> ordered;
  for (const Edit &edit : edits)
    ordered.emplace(edit.place.data(), edit);
  std::string result;
  const char *next = text.data();
  for (const auto &[place, edit] : ordered) {
    if (place < next || edit.place.end() > text.end())
      return std::nullopt;
    result.append(next, edit.place.data()).append(edit.text);
    next = edit.place.end();
  }
  return withoutLocations(result.append(next, text.end()));
}

Edit addParameter(const Declaration &kernel, bool hasOthers, const std::string &parameter) {
  const size_t close = kernel.head.find(')');
  if (close == std::string_view::npos)
    return {kernel.name.substr(kernel.name.size()), cat("(", parameter, ")")};
  return {kernel.head.substr(close, 0), cat(hasOthers ? ", " : "", parameter)};
}

class Extractor {
public:
  explicit Extractor(const Outline &outline) : outline(outline) {}

  /// Reads a function and all that it names. Says why not, where it cannot be moved.
  std::string gather(const Declaration &declaration) {
    if (std::ranges::count(callers, declaration.name) != 0)
      return "it is recursive, and the checks would make its frames larger";
    if (!needed.insert(declaration.name).second || !declaration.hasBody())
      return {};
    callers.push_back(declaration.name);
    std::optional<Entry> read = readFunction(declaration);
    if (!read || read->code.empty())
      return std::string(kUnreadable);
    Entry &function = functions[declaration.name] = std::move(*read);
    for (const Instruction &instruction : function.body)
      if (usesFunctionPointer(function, instruction))
        return "it uses function pointers or virtual functions";
      else if (instruction.opcode == "isspacep" && has(instruction, "const"))
        return "it asks whether a pointer is to constant memory, which differs in a copy";
    for (NameId id = 0; id < function.names.size(); ++id) {
      const Declaration *named =
          function.variables.contains(id) ? nullptr : find(function.names[id]);
      if (!named)
        continue;
      if (named->kind != Kind::Function)
        function.variables[id] = *named;
      if (std::string reason = gather(*named); !reason.empty())
        return reason;
    }
    callers.pop_back();
    return {};
  }

  const Declaration *find(std::string_view name) const {
    const auto index = outline.byName.find(name);
    return index == outline.byName.end() ? nullptr : &outline.declarations[index->second];
  }

  std::unordered_set<std::string_view> needed;
  std::unordered_map<std::string_view, Entry> functions;

private:
  /// Code of one module cannot be run from another.
  bool usesFunctionPointer(const Entry &function, const Instruction &instruction) const {
    if (instruction.opcode != "call" && instruction.opcode != "mov")
      return false;
    const bool namesFunction =
        std::ranges::any_of(instruction.operands, [&](const Operand &operand) {
          const std::optional<NameId> name =
              operand.terms.empty() ? std::nullopt : operand.terms.front().name;
          const Declaration *named = name ? find(function.names[*name]) : nullptr;
          return named && named->kind == Kind::Function;
        });
    return namesFunction != (instruction.opcode == "call");
  }

  const Outline &outline;
  std::vector<std::string_view> callers;
};

} // namespace

std::variant<Instrumented, std::string> instrument(const Outline &outline, std::string_view kernel,
                                                   std::span<const Parameter> parameters,
                                                   const Variant &variant) {
  Extractor extractor(outline);
  const Declaration *root = extractor.find(kernel);
  if (!root || !root->hasBody())
    return "its module's PTX does not have it";
  if (std::string reason = extractor.gather(*root); !reason.empty())
    return reason;
  if (extractor.functions[kernel].parameters.size() != parameters.size())
    return "its PTX has other parameters than its machine code";

  Instrumented result{.debug = outline.debug, .checks = {variant}};
  Checks &checks = result.checks;
  const bool sharesConstants =
      variant.sharesConstants || std::ranges::any_of(extractor.functions, [](const auto &function) {
        return exposesConstants(function.second);
      });
  std::string body;
  for (const Declaration &next : outline.declarations) {
    if (!extractor.needed.contains(next.name) || next.kind == Kind::Function)
      continue;
    if (next.kind == Kind::Shared || isPrivate(next)) {
      body += cat(sharesConstants ? asGlobal(next) : next.text, "\n");
    } else if (next.kind == Kind::Constant && !sharesConstants) {
      body += cat(next.head, ";\n");
      checks.constants.emplace_back(next.name);
      result.footprint.copiesConstants = true;
    } else {
      checks.variables.emplace_back(next.name);
    }
  }
  for (const Declaration &next : outline.declarations) {
    const bool isKernel = next.name == kernel;
    if (!extractor.needed.contains(next.name) || next.kind != Kind::Function)
      continue;
    if (!next.hasBody()) {
      body += isKernel ? "" : cat(next.text, "\n");
      continue;
    }
    std::vector<Edit> edits = addChecks(extractor.functions[next.name],
                                        parameters.first(isKernel ? parameters.size() : 0),
                                        isKernel, checks, result.footprint);
    if (sharesConstants)
      std::ranges::move(readConstantsAsGlobals(extractor.functions[next.name]),
                        std::back_inserter(edits));
    if (isKernel)
      edits.push_back(addParameter(next, !parameters.empty(), declareExtraParameter(checks)));
    const std::optional<std::string> edited = applyEdits(next.text, edits);
    if (!edited)
      return std::string(kUnreadable);
    body += *edited + "\n";
  }
  if (checks.sites.size() > kMostChecks)
    return "it has too many accesses";
  result.text = cat(".version ", outline.version, "\n.target ", outline.target,
                    "\n.address_size 64\n", declareSupport(checks), body);
  return result;
}

} // namespace cuvet::ptx
