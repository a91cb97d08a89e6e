// Reads cuvet.toml. Anything that it does not understand is an error, with its line.
#include "checks/settings.h"
#include "checks/sources.h"
#include "checks/wording.h"

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>

namespace cuvet {
namespace {
namespace fs = std::filesystem;

constexpr size_t kMaxBytes = size_t{1} << 20;
/// The parser recurses without a limit on the parts of a dotted key.
constexpr ptrdiff_t kMaxDots = 16'000;
constexpr int64_t kMaxArguments = 64;

class Reader {
public:
  explicit Reader(const std::string &file) : file(file) {}

  std::variant<Settings, std::string> read(std::string_view text) {
    const toml::parse_result parsed = toml::parse(text);
    if (!parsed) {
      fail(parsed.error().source(), printable(parsed.error().description()));
      return error;
    }
    const toml::table &top = parsed.table();
    allowKeys(top, {"select", "ignore", "exclude", "baseline", "suppress", "allocator"});
    std::error_code ignored;
    Settings settings{.file = fs::absolute(file, ignored), .excluded = paths(top, "exclude")};
    const std::set<Check> only = checks(top, "select");
    if (only.empty() && top.contains("select"))
      fail(top.get("select")->source(), "'select' names no check, so nothing would be checked");
    settings.select(only, checks(top, "ignore"));
    if (const std::string baseline = string(top, "baseline"); !baseline.empty())
      settings.baseline = fs::path(settings.file).parent_path() / baseline;
    for (const toml::table *entry : tables(top, "suppress"))
      settings.suppressions.push_back(suppression(*entry));
    for (const toml::table *entry : tables(top, "allocator"))
      settings.allocators.push_back(allocator(*entry));
    if (!error.empty())
      return error;
    return settings;
  }

private:
  /// Keeps the first fault, so that the callers can read on.
  void fail(const toml::source_region &where, std::string_view message) {
    if (error.empty())
      error = cat(printable(file), ":", where.begin.line, ":", where.begin.column, ": ", message);
  }

  void allowKeys(const toml::table &table, std::initializer_list<std::string_view> keys) {
    for (const auto &[key, value] : table)
      if (std::ranges::find(keys, key.str()) == keys.end())
        fail(key.source(), unknownName("key", key.str(), keys));
  }

  std::string string(const toml::node &node, std::string_view key) {
    std::string text = node.value_or(std::string());
    if (text.empty())
      fail(node.source(), cat("'", key, "' takes text in quotes, which must not be empty"));
    return text;
  }

  std::string string(const toml::table &table, std::string_view key) {
    return table.contains(key) ? string(*table.get(key), key) : "";
  }

  /// One string stands for a list of one.
  static std::vector<const toml::node *> items(const toml::table &table, std::string_view key) {
    std::vector<const toml::node *> nodes;
    if (const toml::array *array = table.get_as<toml::array>(key))
      for (const toml::node &node : *array)
        nodes.push_back(&node);
    else if (table.contains(key))
      nodes.push_back(table.get(key));
    return nodes;
  }

  std::vector<std::string> paths(const toml::table &table, std::string_view key) {
    std::vector<std::string> patterns;
    for (const toml::node *node : items(table, key)) {
      patterns.push_back(string(*node, key));
      if (patterns.back().starts_with('!') || patterns.back().find('\\') != std::string::npos)
        fail(node->source(), "a file pattern takes '/' between folders, and no leading '!'");
    }
    return patterns;
  }

  std::set<Check> checks(const toml::table &table, std::string_view key) {
    std::set<Check> all;
    for (const toml::node *node : items(table, key)) {
      const std::string name = string(*node, key);
      auto found = findChecks({&name, 1});
      if (const auto *message = std::get_if<std::string>(&found))
        fail(node->source(), *message);
      else
        all.merge(std::get<std::set<Check>>(found));
    }
    return all;
  }

  std::vector<const toml::table *> tables(const toml::table &table, std::string_view key) {
    std::vector<const toml::table *> entries;
    for (const toml::node *node : items(table, key)) {
      if (node->is_table())
        entries.push_back(node->as_table());
      else
        fail(node->source(), cat("write each entry of '", key, "' as a table: [[", key, "]]"));
    }
    return entries;
  }

  std::string function(const toml::node &node, std::string_view key) {
    const std::string name = string(node, key);
    if (name.find_first_of("(<") != std::string::npos && name.find("operator") == std::string::npos)
      fail(node.source(), "name a function without its parameters or template arguments");
    return name.substr(name.starts_with("::") ? 2 : 0);
  }

  std::optional<size_t> argument(const toml::table &table, std::string_view key) {
    const toml::node *node = table.get(key);
    if (!node)
      return std::nullopt;
    const int64_t number = node->value_exact<int64_t>().value_or(0);
    if (number < 1 || number > kMaxArguments)
      fail(node->source(),
           cat("'", key, "' takes an argument's number, from 1 to ", kMaxArguments));
    return number - 1;
  }

  Suppression suppression(const toml::table &table) {
    allowKeys(table, {"checks", "files", "functions", "reason"});
    string(table, "reason");
    Suppression entry{checks(table, "checks"), paths(table, "files")};
    for (const toml::node *node : items(table, "functions"))
      entry.functions.push_back(function(*node, "functions"));
    for (const std::string_view key : {"checks", "files", "functions"})
      if (table.contains(key) && items(table, key).empty())
        fail(table.get(key)->source(), cat("'", key, "' is empty; leave it out to match any"));
    if (entry.checks.empty() && entry.files.empty() && entry.functions.empty())
      fail(table.source(), "a suppression needs 'checks', 'files' or 'functions'");
    return entry;
  }

  Allocator allocator(const toml::table &table) {
    constexpr std::array<std::string_view, 4> kKinds{"device", "pinned", "managed", "host"};
    constexpr std::array kSpaces{Space::Device, Space::Pinned, Space::Managed, Space::Heap};
    allowKeys(table, {"function", "memory", "out-argument", "size-argument", "free-function",
                      "free-argument"});
    if (!table.contains("function") || !table.contains("memory")) {
      fail(table.source(), "an allocator needs 'function' and 'memory'");
      return {};
    }
    Allocator entry{.function = function(*table.get("function"), "function"),
                    .out = argument(table, "out-argument"),
                    .size = argument(table, "size-argument"),
                    .freed = argument(table, "free-argument").value_or(0)};
    const std::string kind = string(table, "memory");
    if (const auto found = std::ranges::find(kKinds, kind); found != kKinds.end())
      entry.space = kSpaces[found - kKinds.begin()];
    else
      fail(table.get("memory")->source(), unknownName("kind of memory", kind, kKinds));
    if (const toml::node *node = table.get("free-function"))
      entry.deallocator = function(*node, "free-function");
    else if (table.contains("free-argument"))
      fail(table.source(), "'free-argument' needs 'free-function'");
    if (entry.out && entry.out == entry.size)
      fail(table.source(), "'out-argument' and 'size-argument' name the same argument");
    return entry;
  }

  const std::string &file;
  std::string error;
};

} // namespace

std::variant<Settings, std::string> readSettings(const std::string &file) {
  if (file.empty())
    return Settings();
  const Contents contents = readDocument(file, kMaxBytes);
  if (!contents.error.empty())
    return contents.error;
  if (std::ranges::count(contents.bytes, '.') > kMaxDots)
    return cat("'", printable(file), "' has more than ", kMaxDots, " dots, and may nest too deep");
  return Reader(file).read(contents.bytes);
}

} // namespace cuvet
