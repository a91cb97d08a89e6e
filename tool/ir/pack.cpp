#include "tool/ir/pack.h"

#include "tool/cache/bytes.h"
#include "tool/ir/survey.h"

#include "llvm/ADT/STLExtras.h"

#include <cstring>

namespace cuvet::ir {
namespace {

/// Puts a table's entries in the order of their first use, and leaves out those with none.
template <class Table> class Renumbering {
public:
  explicit Renumbering(Table &table) : table(table), old(std::move(table)), ids(old.size()) {
    table = Table(1);
  }

  void operator()(Id &id) {
    if (id != 0 && ids[id] == 0) {
      ids[id] = table.size();
      table.push_back(std::move(old[id]));
    }
    id = ids[id];
  }

  const Table &before() const { return old; }

private:
  Table &table;
  Table old;
  std::vector<Id> ids;
};

/// Moves the variables, sites and strings that the head needs to the front of their tables.
void putHeadFirst(Module &module) {
  Renumbering variable(module.variables);
  Renumbering site(module.sites);
  Renumbering text(module.strings);
  Module::Head &head = module.head;
  head = {.strings = 1, .sites = 1, .variables = 1};
  const auto followNewEntries = [&] {
    for (Variable &entry : llvm::drop_begin(module.variables, head.variables)) {
      text(entry.name);
      text(entry.key);
      site(entry.site);
    }
    for (Site &entry : llvm::drop_begin(module.sites, head.sites)) {
      text(entry.file);
      text(entry.text);
    }
  };

  for (Id id = 1; id < variable.before().size(); ++id)
    if (Id global = id; variable.before()[id].key != 0)
      variable(global);
  text(module.file);
  for (Type &type : module.types)
    text(type.name);
  for (Field &field : module.fields) {
    text(field.name);
    text(field.record);
    site(field.site);
  }
  for (Function &function : module.functions) {
    text(function.name);
    text(function.key);
    site(function.site);
    site(function.end);
  }
  for (Parameter &parameter : module.parameters) {
    text(parameter.name);
    site(parameter.site);
  }
  for (Id &declarator : module.declarators)
    site(declarator);
  for (Mention &mention : module.mentions)
    if (mention.kind == Mention::Global)
      variable(mention.id);
  followNewEntries();
  head = {module.strings.size(), module.sites.size(), module.variables.size()};

  for (Parameter &parameter : module.parameters)
    variable(parameter.variable);
  for (Instruction &instruction : module.instructions) {
    site(instruction.site);
    if (instruction.op == Op::Variable)
      variable(instruction.id);
  }
  for (Argument &argument : module.arguments)
    site(argument.site);
  for (Block &block : module.blocks)
    site(block.site);
  followNewEntries();
}

template <class AnyModule, class Visit> void forEachHeadTable(AnyModule &module, Visit visit) {
  visit(module.types);
  visit(module.fields);
  visit(module.functions);
  visit(module.parameters);
  visit(module.declarators);
  visit(module.mentions);
}

template <class AnyModule, class Visit> void forEachBodyTable(AnyModule &module, Visit visit) {
  visit(module.arguments);
  visit(module.blocks);
  visit(module.instructions);
}

template <class Entry> void write(cache::Writer &out, llvm::ArrayRef<Entry> entries) {
  static_assert(std::has_unique_object_representations_v<Entry>);
  out.text({reinterpret_cast<const char *>(entries.data()), entries.size() * sizeof(Entry)});
}

template <class Entry> void append(cache::Reader &in, std::vector<Entry> &table) {
  const llvm::StringRef bytes = in.text();
  const size_t count = bytes.size() / sizeof(Entry);
  table.resize(table.size() + count);
  if (count != 0)
    std::memcpy(&*(table.end() - count), bytes.data(), count * sizeof(Entry));
}

/// Reads what both parts start with.
void appendShared(cache::Reader &in, Module &module, bool strings) {
  for (size_t left = in.count(); left > 0; --left)
    if (const llvm::StringRef text = in.text(); strings)
      module.strings.emplace_back(text);
  append(in, module.sites);
  append(in, module.variables);
}

std::array<llvm::StringRef, 2> partsOf(const cache::Blob &packed) {
  cache::Reader in(packed.bytes);
  return {in.text(), in.text()};
}

} // namespace

std::string pack(Module module) {
  survey(module);
  putHeadFirst(module);
  const auto writeShared = [&](cache::Writer &out, Module::Head from, Module::Head to) {
    out.texts(std::ranges::subrange(module.strings.begin() + static_cast<ptrdiff_t>(from.strings),
                                    module.strings.begin() + static_cast<ptrdiff_t>(to.strings)));
    write(out, llvm::ArrayRef(module.sites).take_front(to.sites).drop_front(from.sites));
    write(out,
          llvm::ArrayRef(module.variables).take_front(to.variables).drop_front(from.variables));
  };
  cache::Writer head;
  head.number(module.devicePass).number(module.runsBeforeMain).number(module.file);
  writeShared(head, {1, 1, 1}, module.head);
  forEachHeadTable(module, [&](const auto &table) { write(head, llvm::ArrayRef(table)); });
  cache::Writer bodies;
  writeShared(bodies, module.head,
              {module.strings.size(), module.sites.size(), module.variables.size()});
  forEachBodyTable(module, [&](const auto &table) { write(bodies, llvm::ArrayRef(table)); });
  return cache::Writer()
      .text(cache::compress(head.bytes))
      .text(cache::compress(bodies.bytes))
      .bytes;
}

std::optional<Module> unpack(cache::Blob packed) {
  const std::optional<std::string> bytes = cache::decompress(partsOf(packed)[0]);
  if (!bytes)
    return std::nullopt;
  cache::Reader in(*bytes);
  Module module{.devicePass = in.number() != 0,
                .runsBeforeMain = in.number() != 0,
                .file = static_cast<Text>(in.number())};
  appendShared(in, module, true);
  forEachHeadTable(module, [&](auto &table) {
    table.clear();
    append(in, table);
  });
  module.head = {module.strings.size(), module.sites.size(), module.variables.size()};
  module.packed = std::move(packed);
  return in.finished() ? std::optional(std::move(module)) : std::nullopt;
}

bool loadBodies(Module &module) {
  dropBodies(module);
  const std::optional<std::string> bytes = cache::decompress(partsOf(module.packed)[1]);
  if (!bytes)
    return false;
  cache::Reader in(*bytes);
  appendShared(in, module, module.strings.size() == module.head.strings);
  forEachBodyTable(module, [&](auto &table) { append(in, table); });
  return in.finished();
}

void dropBodies(Module &module) {
  const auto keep = [](auto &table, size_t count) {
    table.resize(count);
    table.shrink_to_fit();
  };
  keep(module.sites, module.head.sites);
  keep(module.variables, module.head.variables);
  forEachBodyTable(module, [&](auto &table) { keep(table, 0); });
}

// The head has a hash of each body.
std::string digestOf(const Module &module) { return cache::digest(partsOf(module.packed)[0]); }

} // namespace cuvet::ir
