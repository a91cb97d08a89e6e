#include "runtime/ptx/tracer.h"

#include "runtime/ptx/arithmetic.h"

#include <algorithm>
#include <bitset>
#include <cstring>

namespace cuvet::ptx {
namespace {

/// What a value's bits count from. Only a `Number` can be compared or computed with.
enum class Base : uint8_t { Number, Parameters, DynamicShared };

/// A set of the first accesses of a trace.
using Loads = std::bitset<128>;

struct Value {
  std::optional<uint64_t> bits;
  Base base = Base::Number;
  /// The 64 bits that this is an offset from, which may or may not be a pointer.
  std::optional<Origin> origin;
  bool converted = false; ///< It went through cvta.to.global, so its origin is a pointer.
  Loads loads;            ///< Those that it is certain to depend on.
  bool isMask = false;    ///< Its bits are not known, and it may be meant to be zero.

  bool isNumber() const { return bits && base == Base::Number; }
};

constexpr uint64_t kLowestAddress = uint64_t{1} << 32;

/// Of two addends, the one that is the pointer, if that is plain.
const Value *pointerOf(const Value &left, const Value &right) {
  const auto rank = [](const Value &value) {
    if (value.base != Base::Number || value.converted)
      return 3;
    if (!value.origin)
      return 0;
    return value.origin->value >= kLowestAddress ? 2 : 1;
  };
  if (rank(left) == rank(right))
    return nullptr;
  const Value &pointer = rank(left) > rank(right) ? left : right;
  // A small value plus an unknown one is as likely an offset added to some other pointer.
  return rank(pointer) == 1 && !(left.bits && right.bits) ? nullptr : &pointer;
}

class Tracer {
public:
  Tracer(const Entry &entry, const Thread &thread)
      : entry(entry), thread(thread), values(entry.names.size()) {
    for (NameId id = 0; id < entry.names.size(); ++id)
      values[id].bits = specialRegister(entry.names[id]);
    for (size_t index = 0; index < entry.parameters.size(); ++index)
      values[entry.parameters[index]] = {thread.parameters[index].offset, Base::Parameters};
    for (const NameId id : entry.dynamicShared)
      values[id] = {0, Base::DynamicShared};
  }

  Trace run() {
    std::optional<size_t> next = 0;
    for (; steps < kTraceSteps && next && *next < entry.body.size(); ++steps)
      next = step(*next);
    result.steps = steps;
    for (size_t index = 0; index < std::min(result.accesses.size(), stored.size()); ++index)
      result.accesses[index].usage = relied[index]   ? Usage::Relies
                                     : stored[index] ? Usage::Stores
                                                     : Usage::None;
    return std::move(result);
  }

private:
  std::optional<uint64_t> specialRegister(std::string_view name) const {
    if (name == "WARP_SZ")
      return 32;
    if (!name.ends_with(".x") && !name.ends_with(".y") && !name.ends_with(".z"))
      return std::nullopt;
    const size_t axis = name.back() - 'x';
    name.remove_suffix(2);
    if (name == "%tid")
      return thread.threadIndex[axis];
    if (name == "%ntid")
      return thread.block[axis];
    if (name == "%ctaid")
      return thread.blockIndex[axis];
    if (name == "%nctaid")
      return thread.grid[axis];
    return std::nullopt;
  }

  Value valueOf(const Term &term) const {
    Value value = term.name ? values[*term.name] : Value{term.number};
    if (term.negated && value.bits)
      *value.bits ^= 1;
    return value;
  }

  Value valueOf(const Operand &operand) const {
    if (operand.terms.size() != 1)
      return {};
    Value value = valueOf(operand.terms.front());
    if (value.bits)
      *value.bits += operand.offset;
    return value;
  }

  /// Sets the first destination, and forgets any others.
  void assign(const Instruction &instruction, Value value) {
    forEachResult(instruction, [&](NameId name, size_t) {
      values[name] = instruction.operands.front().terms.size() == 1 ? value : Value();
    });
  }

  /// Runs an instruction, and gives the next one where that is certain.
  std::optional<size_t> step(size_t index) {
    const Instruction &instruction = entry.body[index];
    const std::string_view opcode = instruction.opcode;
    const std::optional<uint64_t> runs = instruction.guard ? valueOf(*instruction.guard).bits : 1;
    if (runs && (*runs & 1) == 0)
      return index + 1;
    if (opcode == "bra" && (!runs || steps > kTraceSteps / 2) && passOverLoop(index))
      return index + 1;
    if (opcode == "bra")
      return runs ? targetOf(entry, instruction) : std::nullopt;
    if (leaves(instruction) && !callsPrintf(instruction))
      return std::nullopt;

    if (runs && isPlainAccess(instruction)) {
      access(instruction, opcode == "ld" || opcode == "ldu");
      return index + 1;
    }
    // After a barrier, or a write that is not followed here, memory may hold anything.
    if (opcode.starts_with("bar") || opcode.ends_with("bar") || opcode == "fence" ||
        addressOf(instruction))
      synchronize();
    Value value = runs ? evaluate(instruction) : Value();
    value.isMask = !value.bits && opcode != "setp" && mayBeMask(instruction);
    value.loads = runs ? loadsBehind(instruction) : Loads();
    assign(instruction, value);
    return index + 1;
  }

  void synchronize() {
    memoryKnown = false;
    synchronized = true;
  }

  Loads loadsIn(std::span<const Operand> operands) const {
    Loads loads;
    for (const Operand &operand : operands)
      for (const Term &term : operand.terms)
        loads |= valueOf(term).loads;
    return loads;
  }

  /// Whether the result is a choice, or a zero in a type that is not followed.
  bool mayBeMask(const Instruction &instruction) const {
    if (isAnyOf(instruction.opcode, {"selp", "set", "slct"}))
      return true;
    if (!isAnyOf(instruction.opcode, {"cvt", "mov"}) || instruction.operands.size() != 2)
      return false;
    const Value input = valueOf(instruction.operands[1]);
    return input.isMask || input.bits == 0;
  }

  /// A choice keeps only the value that it chooses, and a product with a mask keeps nothing.
  Loads loadsBehind(const Instruction &instruction) const {
    if (instruction.operands.size() < 2 || addressOf(instruction) ||
        isAnyOf(instruction.opcode,
                {"setp", "set", "slct", "shfl", "prmt", "lop3", "bfi", "bfe", "and"}))
      return {};
    const auto inputs = std::span(instruction.operands).subspan(1);
    if (instruction.opcode == "selp" && inputs.size() == 3) {
      const std::optional<uint64_t> choice = valueOf(inputs[2]).bits;
      return choice ? valueOf(inputs[*choice & 1 ? 0 : 1]).loads : Loads();
    }
    const auto mayMask = [&](const Operand &factor) {
      const Value value = valueOf(factor);
      return value.bits == 0 || value.isMask;
    };
    if (isAnyOf(instruction.opcode, {"mul", "mad", "fma"}) && inputs.size() >= 2 &&
        std::ranges::any_of(inputs.first(2), mayMask))
      return loadsIn(inputs.subspan(2));
    return loadsIn(inputs);
  }

  /// Forgets what a loop assigns, if its only way out is past this branch at its end. One that
  /// waits for another thread orders what follows it, and is not passed over.
  bool passOverLoop(size_t end) {
    const std::optional<size_t> begin = targetOf(entry, entry.body[end]);
    if (!begin || *begin > end || !entry.body[end].guard)
      return false;
    const auto loop = std::span(entry.body).subspan(*begin, end - *begin);
    for (const Instruction &instruction : loop) {
      const size_t next = targetOf(entry, instruction).value_or(SIZE_MAX);
      if (communicates(instruction) || (leaves(instruction) && (next < *begin || next > end)))
        return false;
    }
    for (const Instruction &instruction : loop)
      assign(instruction, {});
    synchronize();
    return true;
  }

  /// Any other callee may end the thread.
  bool callsPrintf(const Instruction &instruction) const {
    return std::ranges::any_of(instruction.operands, [&](const Operand &operand) {
      const std::optional<NameId> name =
          operand.terms.empty() ? std::nullopt : operand.terms.front().name;
      return name && entry.names[*name] == "vprintf";
    });
  }

  Value evaluate(const Instruction &instruction) const {
    constexpr size_t kMostInputs = 3;
    const std::string_view opcode = instruction.opcode;
    const size_t count = instruction.operands.size() - 1;
    if (count == 0 || count > kMostInputs || !typeOf(instruction).isInteger)
      return {};
    std::array<Value, kMostInputs> inputs;
    std::array<uint64_t, kMostInputs> numbers{};
    bool known = true;
    for (size_t index = 0; index < count; ++index) {
      inputs[index] = valueOf(instruction.operands[index + 1]);
      numbers[index] = inputs[index].bits.value_or(0);
      known &= inputs[index].bits.has_value();
    }

    if (opcode == "mov" || (opcode == "cvt" && inputs[0].base == Base::DynamicShared))
      return inputs[0];
    if (opcode == "cvta") {
      inputs[0].converted = has(instruction, "global");
      return inputs[0].converted || inputs[0].base != Base::Number ? inputs[0] : Value();
    }
    if (opcode == "selp")
      return inputs[2].bits ? inputs[numbers[2] & 1 ? 0 : 1] : Value();

    Value value;
    if (opcode == "add" && count == 2) {
      const Value *pointer = pointerOf(inputs[0], inputs[1]);
      value = pointer ? *pointer : Value();
    } else if (opcode == "mad" && count == 3) {
      const Value product{known ? std::optional<uint64_t>(0) : std::nullopt};
      value = pointerOf(inputs[2], product) == &inputs[2] ? inputs[2] : Value();
    } else if (opcode == "sub" && inputs[1].isNumber() && numbers[1] < kLowestAddress) {
      value = inputs[0];
    }
    // An offset from a base that is not known survives only as the base of the result.
    const auto offsets = std::ranges::count_if(
        inputs, [](const Value &input) { return input.base != Base::Number; });
    if (offsets != (value.base == Base::Number ? 0 : 1))
      return {};
    value.bits = known ? compute(instruction, std::span(numbers).first(count)) : std::nullopt;
    return value;
  }

  void noteStore(const Instruction &instruction) {
    const auto stores = std::span(instruction.operands).last(1);
    (isAtomic(instruction) ? relied : stored) |= loadsIn(stores);
    for (const Term &term : stores.front().terms)
      if (const std::optional<Origin> origin = valueOf(term).origin;
          origin && origin->argumentOffset)
        result.storedArguments.push_back(*origin->argumentOffset);
  }

  void access(const Instruction &instruction, bool loads) {
    const Type type = typeOf(instruction);
    const Value address = valueOf(*addressOf(instruction));
    const uint32_t bytes = bytesOf(instruction);
    const bool global = isGlobalOrGeneric(instruction) && address.base == Base::Number;
    const size_t index = result.accesses.size();
    relied |= address.loads;
    if (global && !loads)
      noteStore(instruction);
    if (address.base == Base::DynamicShared && address.bits) {
      const int64_t end = int64_t{static_cast<int32_t>(*address.bits)} + bytes;
      if (end > static_cast<int64_t>(result.dynamicSharedBytes)) {
        result.dynamicSharedBytes = end;
        result.sharedSource = instruction.source;
      }
    } else if (global && bytes != 0 && (address.bits || address.origin)) {
      result.accesses.push_back({address.origin, address.bits, bytes, !loads, isAtomic(instruction),
                                 isPartialLoad(instruction), instruction.source,
                                 addressOf(instruction)->terms.front().name.value_or(0),
                                 Usage::None, synchronized});
    }

    if (communicates(instruction))
      synchronize();
    if (!loads && global && (!address.bits || readMemory(*address.bits, 1)))
      memoryKnown = false;
    assign(instruction, {});
    if (loads && address.bits && type.isInteger && (global || address.base == Base::Parameters))
      load(instruction.operands.front(), *address.bits, address.base, type);
    // Of a vector, some lanes may be padding.
    if (loads && index < std::min(result.accesses.size(), stored.size()))
      forEachResult(instruction,
                    [&](NameId name, size_t lane) { values[name].loads.set(index, lane == 0); });
  }

  void load(const Operand &destination, uint64_t address, Base base, Type type) {
    const size_t bytes = type.bits / 8;
    for (const Term &term : destination.terms) {
      const bool argument = base == Base::Parameters;
      const std::optional<uint64_t> bits =
          argument ? readArgument(address, bytes) : readMemory(address, bytes);
      if (term.name && bits) {
        Value &value = values[*term.name] = {type.widen(*bits)};
        if (bytes == sizeof(uint64_t))
          value.origin = argument ? Origin{.value = *bits, .argumentOffset = address}
                                  : Origin{.value = *bits, .loadedFrom = address};
      }
      address += bytes;
    }
  }

  std::optional<uint64_t> readArgument(uint64_t offset, size_t bytes) const {
    if (offset > thread.arguments.size() || bytes > thread.arguments.size() - offset)
      return std::nullopt;
    uint64_t bits = 0;
    std::memcpy(&bits, thread.arguments.data() + offset, bytes);
    return bits;
  }

  std::optional<uint64_t> readMemory(uint64_t address, size_t bytes) const {
    return memoryKnown && thread.memory ? thread.memory(address, bytes) : std::nullopt;
  }

  const Entry &entry;
  const Thread &thread;
  std::vector<Value> values;
  size_t steps = 0;
  bool memoryKnown = true;
  bool synchronized = false;
  Loads stored;
  Loads relied;
  Trace result;
};

} // namespace

Trace trace(const Entry &entry, const Thread &thread) {
  if (entry.parameters.size() != thread.parameters.size())
    return {};
  return Tracer(entry, thread).run();
}

} // namespace cuvet::ptx
