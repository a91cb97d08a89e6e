#include "tool/lint/remembered.h"

#include "tool/analysis/records.h"
#include "tool/cache/bytes.h"
#include "tool/ir/pack.h"

namespace cuvet {
extern const char *const kAnalysisHash;
} // namespace cuvet

namespace cuvet::lint {
namespace {

// The bindings stop compiling when a record gains a member that is not kept.
auto membersOf(Location &location) {
  auto &[file, line, column, length] = location;
  return std::tie(file, line, column, length);
}

auto membersOf(Frame &frame) {
  auto &[function, location, module, offset] = frame;
  return std::tie(function, location, module, offset);
}

auto membersOf(Note &note) {
  auto &[location, message, stack] = note;
  return std::tie(location, message, stack);
}

auto membersOf(Edit &edit) {
  auto &[location, text] = edit;
  return std::tie(location, text);
}

auto membersOf(Fix &fix) {
  auto &[title, edits, safe] = fix;
  return std::tie(title, edits, safe);
}

auto membersOf(Finding &finding) {
  auto &[check, severity, message, location, replacement, notes, stack, count, function, fix] =
      finding;
  return std::tie(check, severity, message, location, replacement, notes, stack, count, function,
                  fix);
}

auto membersOf(analysis::Outcome &outcome) {
  auto &[findings, functions, recalled, overBudget, summaries] = outcome;
  return std::tie(findings, functions, recalled, overBudget, summaries);
}

template <class First, class Second> auto membersOf(std::pair<First, Second> &pair) {
  return std::tie(pair.first, pair.second);
}

template <class Value> void write(cache::Writer &writer, Value &value) {
  if constexpr (std::is_same_v<Value, std::string>) {
    writer.text(value);
  } else if constexpr (std::is_scalar_v<Value>) {
    writer.number(static_cast<std::uint64_t>(value));
  } else if constexpr (std::ranges::range<Value>) {
    writer.number(value.size());
    for (auto &item : value)
      write(writer, item);
  } else {
    std::apply([&](auto &...members) { (write(writer, members), ...); }, membersOf(value));
  }
}

template <class Value> void read(cache::Reader &reader, Value &value) {
  if constexpr (std::is_same_v<Value, std::string>) {
    value = reader.text();
  } else if constexpr (std::is_scalar_v<Value>) {
    value = static_cast<Value>(reader.number());
  } else if constexpr (std::ranges::range<Value>) {
    value.resize(reader.count());
    for (auto &item : value)
      read(reader, item);
  } else {
    std::apply([&](auto &...members) { (read(reader, members), ...); }, membersOf(value));
  }
}

} // namespace

std::optional<analysis::Outcome> decodeOutcome(llvm::StringRef bytes) {
  analysis::Outcome outcome;
  cache::Reader reader(bytes);
  read(reader, outcome);
  return reader.finished() ? std::optional(std::move(outcome)) : std::nullopt;
}

llvm::Expected<analysis::Outcome> remembered(const frontend::Options &parsing,
                                             std::span<frontend::Result> results,
                                             std::span<const Allocator> allocators,
                                             bool dumpSummaries) {
  const cache::Store &store = parsing.cache;
  // What is being typed will not come again.
  const bool keepsOutcome = !dumpSummaries && !parsing.editing;
  cache::Writer key;
  key.text(kAnalysisHash);
  for (const frontend::Result &result : results)
    for (const ir::Module &module : result.modules)
      key.text(ir::digestOf(module));
  for (const Allocator &allocator : allocators)
    key.number(analysis::hashOf(allocator));

  if (const std::optional<cache::Blob> entry = keepsOutcome ? store.get(key.bytes) : std::nullopt)
    if (std::optional<analysis::Outcome> outcome = decodeOutcome(entry->bytes)) {
      outcome->recalled = outcome->functions;
      return std::move(*outcome);
    }

  frontend::Limits limits = parsing.limits;
  limits.time *= std::max<size_t>(results.size(), 1);
  frontend::Outcome worker;
  frontend::runWorkers(
      1, limits,
      [&](size_t, frontend::Send send) {
        ir::Modules modules;
        for (frontend::Result &result : results)
          std::ranges::move(result.modules, std::back_inserter(modules));
        analysis::Outcome outcome = analysis::analyze(
            std::move(modules), {allocators, store, kAnalysisHash, dumpSummaries});
        cache::Writer writer;
        write(writer, outcome);
        send(writer.bytes);
      },
      [&](size_t, const frontend::Outcome &ended) { worker = ended; }, "the analysis");
  const llvm::StringRef bytes = worker.messages.empty() ? "" : worker.messages.back().bytes;
  std::optional<analysis::Outcome> outcome = decodeOutcome(bytes);
  if (!outcome)
    return llvm::createStringError(worker.failure);
  if (keepsOutcome && store.put(key.bytes, bytes))
    store.prune();
  return std::move(*outcome);
}

} // namespace cuvet::lint
