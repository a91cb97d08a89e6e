#include "tool/fix/check_macros.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace cuvet::fix {
namespace {

/// These take a status, but do nothing with it, or not in every build.
bool onlyLooksLikeCheck(llvm::StringRef name) {
  return llvm::is_contained({"if", "while", "switch", "return", "void", "assert"}, name) ||
         name.contains_insensitive("ignore") || name.contains_insensitive("unused") ||
         name.contains_insensitive("debug") || name.starts_with("DCHECK") ||
         name.contains_insensitive("fail") || name.contains_insensitive("invalid");
}

/// Whether a macro's text may act on a success, as one that tests an error path does.
bool mayExpectFailure(llvm::StringRef text) {
  static const llvm::Regex kOneError("cudaError[A-Z]|CUDA_ERROR_");
  static const llvm::Regex kIsSuccess("==|![^=]");
  return kOneError.match(text) || (kIsSuccess.match(text) && !text.contains("!="));
}

/// The name and the text of a macro that takes arguments.
std::optional<std::pair<llvm::StringRef, llvm::StringRef>> definitionIn(llvm::StringRef directive) {
  static const llvm::Regex kDefinition(
      R"(#[[:space:]]*define[[:space:]]+([[:alnum:]_]+)\([[:alnum:]_. ]+\)(.*))");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!kDefinition.match(directive, &parts))
    return std::nullopt;
  return std::pair(parts[1], parts[2]);
}

/// Whether a macro's text names the status type of `family`, or its value for success.
bool namesStatus(llvm::StringRef text, llvm::StringRef family) {
  if (family == "cu")
    return text.contains("CUresult") || text.contains("CUDA_SUCCESS");
  return llvm::any_of(
      std::array{"Success", "Error_t", "Status_t", "Result_t", "_STATUS_SUCCESS"},
      [&](const char *ending) { return text.contains_insensitive((family + ending).str()); });
}

} // namespace

llvm::StringRef familyOf(llvm::StringRef call) {
  const llvm::StringRef prefix = call.take_while(llvm::isLower);
  return prefix.size() < call.size() && llvm::isUpper(call[prefix.size()]) ? prefix : "";
}

const CheckMacros::Votes &CheckMacros::votesOf(const std::string &file, llvm::StringRef family) {
  const auto [entry, added] = votes.try_emplace({file, family.str()});
  Votes &cast = entry->second;
  const Code *code = added ? codes.find(file) : nullptr;
  if (!code)
    return cast;
  for (size_t at = 0; (at = code->text().find(family, at)) != llvm::StringRef::npos; ++at) {
    if (code->text(code->tokenBefore(at)) != "(")
      continue;
    const std::optional<Call> inner = code->callAt(at);
    if (!inner || familyOf(code->text(inner->name)) != family ||
        code->text(inner->name).contains("GetError"))
      continue;
    if (const auto outer = code->callAround(inner->whole); outer && code->isStatement(outer->whole))
      ++cast[code->text(outer->name).str()];
  }
  for (const std::string &directive : code->directives())
    if (const auto macro = definitionIn(directive);
        macro && namesStatus(macro->second, family) && !macro->second.contains("LastError"))
      ++cast[macro->first.str()];
  std::erase_if(cast, [&](const auto &vote) {
    return onlyLooksLikeCheck(vote.first) || expectsFailure(vote.first);
  });
  return cast;
}

bool CheckMacros::expectsFailure(llvm::StringRef name) {
  if (!negative) {
    negative.emplace();
    for (const std::string &file : outline.files)
      if (const Code *code = codes.find(file))
        for (const std::string &directive : code->directives())
          if (const auto macro = definitionIn(directive); macro && mayExpectFailure(macro->second))
            negative->insert(macro->first);
  }
  return negative->contains(name);
}

bool CheckMacros::isVisible(llvm::StringRef name, const std::string &file) {
  const auto mentions = [&](const std::string &other) {
    const Code *code = codes.find(other);
    return code && (code->text().contains(name) ||
                    llvm::any_of(code->directives(),
                                 [&](llvm::StringRef line) { return line.contains(name); }));
  };
  return llvm::all_of(outline.units, [&](const std::set<std::string> &unit) {
    return !unit.contains(file) || llvm::any_of(unit, mentions);
  });
}

const std::vector<std::string> &CheckMacros::find(const std::string &file, llvm::StringRef family) {
  const auto [entry, added] = found.try_emplace({file, family.str()});
  if (!added)
    return entry->second;
  Votes total = votesOf(file, family);
  if (total.empty()) {
    for (const std::string &voter : outline.files)
      for (const auto &[name, count] : votesOf(voter, family))
        total[name] += count;
    std::erase_if(total, [&](const auto &vote) { return !isVisible(vote.first, file); });
  }
  llvm::append_range(entry->second, llvm::make_first_range(total));
  llvm::sort(entry->second, [&](const std::string &first, const std::string &second) {
    return std::tie(total[second], first) < std::tie(total[first], second);
  });
  return entry->second;
}

} // namespace cuvet::fix
