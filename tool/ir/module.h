// What the frontend makes of one parse of one file: its functions, as control-flow graphs of simple
// instructions. It holds no Clang types, and its tables no pointers, so it can be packed.
//
// Everything is in flat tables that refer to each other by index, and entry 0 of a table that an
// `Id` refers to means "none". An instruction's value is named by its index in its function. All
// variables live in memory, references are addresses, and a record is passed or returned as the
// address of the caller's temporary.
#pragma once

#include "tool/cache/bytes.h"
#include "tool/ir/hash.h"

#include "llvm/ADT/SmallVector.h"

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cuvet::ir {

using Id = uint32_t;
using Text = uint32_t; ///< An index into `Module::strings`.
using Value = uint32_t;

struct Range {
  uint32_t begin = 0;
  uint32_t size = 0;
};

/// A span of source, with its text where a message may need to name it.
struct Site {
  Text file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t length = 0;
  Text text = 0;
};

enum class TypeKind : uint32_t {
  Other,
  Void,
  Integer,
  Float,
  Pointer,
  DeviceAddress, ///< CUdeviceptr.
  Record,
  Array,
  Status,        ///< Of the driver or a library.
  RuntimeStatus, ///< cudaError_t, which cudaGetLastError also reports.
};

struct Type {
  int64_t size = 0; ///< Zero where it is not known.
  TypeKind kind = TypeKind::Other;
  Text name = 0;
  Id element = 0; ///< What it points to, or is an array of.
  uint32_t alignment = 0;

  bool isAddress() const { return kind == TypeKind::Pointer || kind == TypeKind::DeviceAddress; }
  bool isStatus() const { return kind == TypeKind::Status || kind == TypeKind::RuntimeStatus; }
};

enum class Storage : uint8_t { Local, Static, Literal, Device, Managed, Shared, DynamicShared };

struct Variable {
  int64_t initial = 0; ///< The value of each scalar in it when the program starts.
  Text name = 0;
  Text key = 0; ///< The same in every module, for a variable that is not local.
  Id type = 0;
  Id site = 0;
  Storage storage = Storage::Local;
  bool hasInitial = false;
  bool defined = false;
  bool external = false;
  bool constant = false;
  std::array<uint8_t, 3> padding{};
};

/// A member that holds an address.
struct Field {
  Text name = 0;
  Text record = 0;
  Id site = 0; ///< Of the record. With its name, that is the same in every module.
};

struct Parameter {
  enum Flag : uint32_t {
    ByValueRecord = 1,
    Destructed = 2, ///< A by-value record whose destructor the caller runs.
    Reference = 4,
    This = 8,
    Result = 16, ///< Where a record is returned.
  };
  Text name = 0;
  Id type = 0;
  Id site = 0;
  Id variable = 0; ///< The local that holds a scalar parameter.
  uint32_t flags = 0;
  /// In `Module::declarators`. Empty unless it is a user's pointer or record that could be made a
  /// reference.
  Range declarators;
};

struct Argument {
  enum Flag : uint32_t {
    ReadOnly = 1,         ///< The callee sees it as pointing to const.
    AddressOf = 2,        ///< Written `&x`, or bound to a reference.
    AddressOfElement = 4, ///< Written `&x[i]`.
    Record = 8,           ///< The address of a record that is passed by value.
    Callable = 16,
    Doubtful = 32, ///< A variable in a call that has errors, which may take its value or itself.
  };
  Value value = 0;
  Id site = 0;
  Id type = 0; ///< As the user has it, before any cast.
  uint32_t flags = 0;
};

enum class Op : uint8_t {
  Unknown,   ///< Always value 0, which is a different unknown at each use.
  Constant,  ///< `number`.
  SizeOf,    ///< `number`, the size of type `id`.
  Parameter, ///< The value of parameter `number`.
  Variable,  ///< The address of variable `id`.
  Function,  ///< The address of function `id`.
  Builtin,   ///< A `Builtin`, in `number`.
  Field,     ///< a + `number`, the address of field `id`.
  Offset,    ///< a + b bytes.
  Index,     ///< a + b bytes, within an array of `number` bytes.
  Load,      ///< `number` bytes at a, of type `id`.
  Store,     ///< b to `number` bytes at a.
  Copy,      ///< `number` bytes from b to a.
  Zero,      ///< Clears `number` bytes at a.
  Declare,   ///< `number` bytes at a have no value yet.
  Clone,     ///< The record at a is a memberwise copy, and function `id` will destroy it.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Less, ///< Unsigned if `number` is set.
  Equal,
  Not,
  Wrap,    ///< a as an integer of `number` bits, signed if negative.
  Select,  ///< a ? b : c.
  Call,    ///< Function `id`, or else value c, with b arguments from a; gives type `number`.
           ///< If c is a Field at no offset, the text of its site is the callee's name.
  Launch,  ///< The same for a kernel. The grid, block, shared bytes and stream come first.
  Discard, ///< Nothing reads the result of call a.
  Result,  ///< Sets the function's result to a.
};

/// `Op::Builtin` adds the axis to the first four.
enum Builtin : uint8_t {
  ThreadIndex = 0,
  BlockIndex = 3,
  BlockSize = 6,
  GridSize = 9,
  kBuiltins = 12
};

constexpr size_t kLaunchSettings = 4;

/// A module has a function of this name if it asks whether the device can reach pageable memory.
constexpr std::string_view kPageableQuery = "pageableMemoryAccess";

struct Instruction {
  int64_t number = 0;
  Value a = 0;
  Value b = 0;
  Value c = 0;
  Id id = 0;
  Id site = 0;
  Op op = Op::Unknown;
  bool isVolatile = false; ///< Of a load or a store.
  std::array<uint8_t, 2> padding{};
};

inline bool isDiscarded(std::span<const Instruction> function, size_t call) {
  return call + 1 < function.size() && function[call + 1].op == Op::Discard;
}

enum class Exit : uint32_t { Abort, Return, Jump, Branch };

/// Blocks are in reverse post-order, so an edge that does not go forward closes a loop.
struct Block {
  Range instructions;
  Exit exit = Exit::Abort;
  Value condition = 0;
  uint32_t next = 0; ///< Taken when the condition is not zero.
  uint32_t otherwise = 0;
  Id site = 0; ///< Of a return.
};

/// What a body refers to outside itself.
struct Mention {
  /// The first four are of a function, which for an indirect call or launch is none.
  enum Kind : uint8_t { Call, Launch, Address, Destructor, Global, Member };
  enum Flag : uint8_t {
    Repeated = 1,
    ResultUsed = 2,
    GivesStatus = 4,
    Stored = 8, ///< Or passed to a kernel.
  };
  Id id = 0;
  Id receiver = 0; ///< A function that the global or the member is passed to.
  Kind kind = Call;
  uint8_t flags = 0;
  std::array<uint8_t, 2> padding{};

  bool isOfFunction() const { return kind < Global; }
};

struct Function {
  enum Flag : uint32_t {
    Host = 1,
    Device = 2,
    Kernel = 4,
    Library = 8, ///< Declared in a system header.
    External = 16,
    Main = 32,
    Virtual = 64,
    Destructor = 128,
    StaticDestructor = 256, ///< Made up, to destroy a global at exit.
    Damaged = 512,          ///< Its body had errors, so parts of it are unknown.
    Constructor = 2048,
    OnDeviceMemory = 4096, ///< A method of a container whose elements are on the device.
    Builtin = 1024,        ///< Of the C library, which keeps no pointer.
  };
  Text name = 0; ///< Qualified, without template arguments.
  Text key = 0;  ///< The same in every module.
  Id site = 0;
  Id element = 0; ///< The first template argument of a library class.
  uint32_t flags = 0;
  uint32_t maxThreads = 0; ///< From `__launch_bounds__`.
  Range parameters;
  Range blocks; ///< Empty for a declaration.
  Range instructions;
  // The rest comes of packing; see survey.h.
  Range mentions; ///< In the order of their first use.
  Id end = 0;     ///< The site of its last block.
  uint32_t padding = 0;
  Hash signature = 0; ///< Of all but its key and its body.
  Hash hash = 0;      ///< With the body, but not what is behind its mentions.

  bool is(uint32_t flag) const { return (flags & flag) != 0; }
};

struct Module {
  /// Set for the device pass, whose device code stands in for that of the host pass.
  bool devicePass = false;
  /// Set where the user's code runs before `main`, and so may change any global.
  bool runsBeforeMain = false;
  Text file = 0; ///< The one that was parsed.
  std::deque<std::string> strings{""};
  std::vector<Site> sites{{}};
  std::vector<Type> types{{}};
  std::vector<Variable> variables{{}};
  std::vector<Field> fields{{}};
  std::vector<Function> functions{{}};
  std::vector<Parameter> parameters;
  /// The sites where each declaration of a function has a parameter's name, or would have it. None
  /// for one that cannot be edited, as in a macro.
  std::vector<Id> declarators;
  std::vector<Argument> arguments;
  std::vector<Block> blocks;
  std::vector<Instruction> instructions;
  std::vector<Mention> mentions;
  /// What it was unpacked from, and how much of three tables came with the head; see pack.h.
  cache::Blob packed;
  struct Head {
    size_t strings = 0;
    size_t sites = 0;
    size_t variables = 0;
  } head;

  std::span<const Mention> mentionsOf(const Function &function) const {
    return {mentions.data() + function.mentions.begin, function.mentions.size};
  }
  std::span<const Parameter> parametersOf(const Function &function) const {
    return {parameters.data() + function.parameters.begin, function.parameters.size};
  }
  std::span<const Block> blocksOf(const Function &function) const {
    return {blocks.data() + function.blocks.begin, function.blocks.size};
  }
  std::span<const Instruction> instructionsOf(const Function &function) const {
    return {instructions.data() + function.instructions.begin, function.instructions.size};
  }
  std::span<const Argument> argumentsOf(const Instruction &call) const {
    return {arguments.data() + call.a, call.b};
  }
};

/// A std::vector would copy them as it grows, since moving a deque may throw.
using Modules = llvm::SmallVector<Module, 0>;

/// The text form of the functions that the user wrote, in a module that was unpacked.
std::string dump(Module module);

} // namespace cuvet::ir
