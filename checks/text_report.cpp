#include "checks/report.h"
#include "checks/sources.h"
#include "checks/wording.h"

#include <algorithm>
#include <map>
#include <utility>

namespace cuvet {
namespace {

constexpr size_t kShownWhenFolded = 3;
constexpr size_t kWidestExcerpt = 200;

constexpr std::string_view kBold = "\033[1m";
constexpr std::string_view kRed = "\033[1;31m";
constexpr std::string_view kMagenta = "\033[1;35m";
constexpr std::string_view kCyan = "\033[1;36m";
constexpr std::string_view kGreen = "\033[1;32m";

/// Blanks that reach as far as `text` does: one for each character, with its tabs kept.
std::string blanksUnder(std::string_view text) {
  std::string blanks;
  for (const char byte : printable(text))
    if ((byte & 0xc0) != 0x80)
      blanks += byte == '\t' ? '\t' : ' ';
  return blanks;
}

class Writer {
public:
  explicit Writer(const TextOptions &options) : color(options.color) {}

  void finding(const Finding &finding) {
    const bool error = finding.severity == Severity::Error;
    std::string message = finding.message;
    if (finding.count > 1)
      message += cat(" (", finding.count, " times)");
    heading(finding.location, error ? kRed : kMagenta, nameOf(finding.severity));
    paint(kBold, printable(message));
    text += cat(" [", nameOf(finding.check), "]\n");
    excerpt(finding.location, finding.replacement);
    stack(finding.stack);
    for (const Note &entry : finding.notes) {
      note(entry.location, entry.message);
      excerpt(entry.location, {});
      stack(entry.stack);
    }
  }

  void note(const Location &location, std::string_view message) {
    heading(location, kCyan, "note");
    text += printable(message) + '\n';
  }

  void gaps(const std::vector<Gap> &all, bool fold) {
    std::map<std::string_view, size_t> alike;
    for (const Gap &gap : all)
      ++alike[gap.cause];
    for (const Gap &gap : all) {
      size_t &count = alike[gap.cause];
      if (count == 0)
        continue;
      note({.file = gap.subject}, gap.message());
      if (fold && count > kShownWhenFolded)
        note({},
             cat(std::exchange(count, 0) - 1, " more for the same cause; --no-fold lists them"));
    }
  }

  std::string text;

private:
  void paint(std::string_view style, std::string_view part) {
    text += color ? cat(style, part, "\033[0m") : part;
  }

  void heading(const Location &location, std::string_view style, std::string_view label) {
    paint(kBold, cat(location.file.empty() ? "cuvet" : spellPosition(location), ": "));
    paint(style, cat(label, ": "));
  }

  void excerpt(const Location &location, std::string_view replacement) {
    const Source *source = location.line != 0 ? sources.find(location.file) : nullptr;
    if (!source || source->line(location.line).empty())
      return;
    const std::string_view whole = source->line(location.line);
    const size_t column = std::min<size_t>(std::max(location.column, 1U) - 1, whole.size());
    const size_t from = column > kWidestExcerpt / 2 && whole.size() > kWidestExcerpt
                            ? column - kWidestExcerpt / 2
                            : 0;
    const std::string_view line = whole.substr(from, kWidestExcerpt);
    std::string number = cat(location.line);
    number.insert(0, 5 - std::min<size_t>(number.size(), 5), ' ');
    text += cat(number, " | ", printable(line), "\n");
    if (location.column == 0)
      return;
    const std::string margin =
        cat(std::string(number.size(), ' '), " | ", blanksUnder(line.substr(0, column - from)));
    const size_t width = blanksUnder(line.substr(column - from, location.length)).size();
    text += margin;
    paint(kGreen, cat("^", std::string(std::max<size_t>(width, 1) - 1, '~')));
    text += '\n';
    if (!replacement.empty()) {
      text += margin;
      paint(kGreen, printable(replacement));
      text += '\n';
    }
  }

  void stack(const std::vector<Frame> &frames) {
    size_t depth = 0;
    for (const Frame &frame : frames) {
      text += cat("    #", depth++, " ", frame.function.empty() ? "??" : printable(frame.function));
      if (frame.location.line != 0) {
        text += cat(" ", spellPosition(frame.location), "\n");
        continue;
      }
      std::array<char, 24> offset{};
      std::snprintf(offset.data(), offset.size(), "+%#lx", frame.offset);
      text += cat(" (", printable(frame.module), offset.data(), ")\n");
    }
  }

  bool color;
  Sources sources;
};

bool comesInHundreds(Check check) {
  return check == Check::UncheckedCall || check == Check::UncheckedLaunch;
}

} // namespace

std::string writeText(const Finding &finding, const TextOptions &options) {
  Writer writer(options);
  writer.finding(finding);
  return writer.text;
}

std::string writeText(const Report &report, const TextOptions &options) {
  Writer writer(options);
  std::map<Check, size_t> seen;
  for (const Finding &finding : report.findings)
    if (!options.fold || !comesInHundreds(finding.check) ||
        ++seen[finding.check] <= kShownWhenFolded)
      writer.finding(finding);
  for (const auto &[check, count] : seen)
    if (count > kShownWhenFolded)
      writer.note({}, cat(count - kShownWhenFolded, " more [", nameOf(check),
                          "] not shown; --no-fold lists them"));
  writer.gaps(report.gaps, options.fold);
  if (!report.advice.empty())
    writer.note({}, report.advice);
  return writer.text + lastLine(report);
}

} // namespace cuvet
