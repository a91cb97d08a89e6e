#include "tool/ir/survey.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace cuvet::ir {
namespace {

class Surveyor {
public:
  explicit Surveyor(Module &module)
      : module(module), types(hashTypes(module)), variables(module.variables.size()),
        sites(module.sites.size()) {
    for (const std::string &text : module.strings)
      texts.push_back(hashOf(text));
  }

  void survey(Function &function) {
    current = &function;
    words.clear();
    add(texts[function.name], siteHash(function.site), types[function.element], function.flags,
        function.maxThreads);
    for (const Parameter &parameter : module.parametersOf(function))
      add(texts[parameter.name], types[parameter.type], siteHash(parameter.site), parameter.flags);
    function.signature = llvm::stable_hash_combine(words);

    function.mentions.begin = module.mentions.size();
    mentions.clear();
    for (const Parameter &parameter : module.parametersOf(function))
      add(variableHash(parameter.variable));
    for (const Instruction &instruction : module.instructionsOf(function))
      visit(instruction);
    for (const Block &block : module.blocksOf(function)) {
      add(pair(block.instructions.begin, block.instructions.size), block.exit, block.condition,
          pair(block.next, block.otherwise), siteHash(block.site));
      function.end = block.site;
    }
    function.mentions.size = module.mentions.size() - function.mentions.begin;
    function.hash = llvm::stable_hash_combine(words);
  }

private:
  /// A hash, and the function that it was made for.
  using Memo = std::pair<const Function *, Hash>;

  static Hash pair(uint32_t high, uint32_t low) { return Hash{high} << 32U | low; }

  template <class... Words> void add(Words... more) {
    (words.push_back(static_cast<Hash>(more)), ...);
  }

  Hash siteHash(Id id) {
    Memo &known = sites[id];
    if (const Site &site = module.sites[id]; id != 0 && known.first != current)
      known = {current, hashOf(texts[site.file], lineFrom(module.sites[current->site], site),
                               site.column, site.length, texts[site.text])};
    return known.second;
  }

  /// Where it first occurs tells a variable from another like it.
  Hash variableHash(Id id) {
    Memo &known = variables[id];
    if (const Variable &variable = module.variables[id]; id != 0 && known.first != current)
      known = {current, hashOf(words.size(), texts[variable.name], types[variable.type],
                               variable.storage, variable.key == 0 ? siteHash(variable.site) : 1)};
    return known.second;
  }

  /// Gives its place among the function's mentions.
  uint32_t mention(Mention::Kind kind, Id id, uint8_t flags = 0, Id receiver = 0) {
    const auto [entry, added] = mentions.try_emplace({kind, id, receiver}, module.mentions.size());
    if (added)
      module.mentions.push_back({.id = id, .receiver = receiver, .kind = kind});
    module.mentions[entry->second].flags |= flags | (added ? 0 : Mention::Repeated);
    return entry->second - current->mentions.begin;
  }

  /// Mentions the member or the global that is at an address, if one is.
  void mentionHolder(const Instruction &address, uint8_t flags = 0, Id receiver = 0) {
    if (address.op == Op::Field && address.id != 0)
      mention(Mention::Member, address.id, flags, receiver);
    else if (address.op == Op::Variable && module.variables[address.id].key != 0)
      mention(Mention::Global, address.id, flags, receiver);
  }

  void visitCall(const Instruction &call) {
    const std::span<const Instruction> all = module.instructionsOf(*current);
    const bool launches = call.op == Op::Launch;
    const bool discarded = isDiscarded(all, &call - all.data());
    const auto flags = (discarded ? 0 : Mention::ResultUsed) |
                       (module.types[call.number].isStatus() ? Mention::GivesStatus : 0);
    add(mention(launches ? Mention::Launch : Mention::Call, call.id, flags), types[call.number],
        pair(call.b, call.c));
    for (const Argument &argument : module.argumentsOf(call)) {
      add(pair(argument.value, argument.flags), siteHash(argument.site), types[argument.type]);
      const Instruction &given = all[argument.value];
      mentionHolder(given.op == Op::Load ? all[given.a] : given, launches ? Mention::Stored : 0,
                    launches ? 0 : call.id);
    }
  }

  void visit(const Instruction &instruction) {
    add(siteHash(instruction.site) +
        pair(static_cast<uint32_t>(instruction.op), instruction.isVolatile));
    if (instruction.op == Op::Call || instruction.op == Op::Launch)
      return visitCall(instruction);
    add(instruction.number, pair(instruction.a, instruction.b), instruction.c);
    switch (instruction.op) {
    case Op::Variable:
      mentionHolder(instruction);
      return add(variableHash(instruction.id));
    case Op::Field:
      return add(instruction.id != 0 ? mention(Mention::Member, instruction.id) + 1 : 0);
    case Op::Function:
      return add(mention(Mention::Address, instruction.id));
    case Op::Clone:
      return add(mention(Mention::Destructor, instruction.id));
    case Op::Store:
      mentionHolder(module.instructionsOf(*current)[instruction.a], Mention::Stored);
      [[fallthrough]];
    default:
      return add(types[instruction.id]);
    }
  }

  Module &module;
  const std::vector<Hash> types;
  std::vector<Hash> texts;
  std::vector<Memo> variables;
  std::vector<Memo> sites;
  const Function *current = nullptr;
  llvm::SmallVector<Hash, 0> words;
  llvm::SmallDenseMap<std::tuple<unsigned, Id, Id>, uint32_t, 32> mentions;
};

} // namespace

std::vector<Hash> hashTypes(const Module &module) {
  std::vector<Hash> hashes{0};
  // A type comes after the one that it points to.
  for (const Type &type : llvm::drop_begin(module.types))
    hashes.push_back(hashOf(module.strings[type.name], type.size, type.alignment, type.kind,
                            hashes[type.element]));
  return hashes;
}

void survey(Module &module) {
  module.mentions.clear();
  Surveyor surveyor(module);
  for (Function &function : llvm::drop_begin(module.functions))
    surveyor.survey(function);
}

} // namespace cuvet::ir
