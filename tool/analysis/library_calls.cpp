// What functions from system headers do, as far as their names and parameters say.
#include "checks/libraries.h"
#include "tool/analysis/interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cuvet::analysis {
namespace {

bool among(std::string_view name, std::initializer_list<std::string_view> names) {
  return llvm::is_contained(names, name);
}

/// An iterator or a view is no larger than this.
constexpr int64_t kLargestWrapper = 32;

/// A C function that touches memory on the host: which arguments it reads and writes, by bit.
struct HostToucher {
  std::string_view name;
  unsigned reads;
  unsigned writes;
};

constexpr HostToucher kHostTouchers[] = {{"memcpy", 2, 1},
                                         {"memmove", 2, 1},
                                         {"memset", 0, 1},
                                         {"memcmp", 3, 0},
                                         {"bzero", 0, 1},
                                         {"fwrite", 1, 0},
                                         {"fread", 0, 1},
                                         {"write", 2, 0},
                                         {"read", 0, 2},
                                         {"strcpy", 2, 1},
                                         {"strncpy", 2, 1},
                                         {"strlen", 1, 0},
                                         {"qsort", 0, 1},
                                         {"std::basic_ostream::write", 2, 0},
                                         {"std::basic_istream::read", 0, 2}};

/// Library handles, which one call creates and another destroys.
constexpr std::pair<std::string_view, std::string_view> kHandles[] = {
    {"cublasCreate", "cublasDestroy"},
    {"cublasLtCreate", "cublasLtDestroy"},
    {"cusparseCreate", "cusparseDestroy"},
    {"cusolverDnCreate", "cusolverDnDestroy"},
    {"cusolverSpCreate", "cusolverSpDestroy"},
    {"cudnnCreate", "cudnnDestroy"},
    {"curandCreateGenerator", "curandDestroyGenerator"},
    {"curandCreateGeneratorHost", "curandDestroyGenerator"}};

} // namespace

/// A library may write through a pointer: to the `whole` buffer, or to the one object there.
void Interpreter::mayWrite(State &state, const Argument &argument, Mark level, bool whole) {
  const Type &type = program.types[argument.given.type];
  const bool record = argument.given.flags & ir::Argument::Record;
  const Type &pointee = record ? type : program.types[type.element];
  const bool address = type.isAddress() || record || argument.given.type == 0 ||
                       terms.has(argument.value, HasObject);
  if (!address || terms.has(argument.value, IsConstant) || argument.value == kAbsent)
    return;
  const bool opaque = pointee.kind == ir::TypeKind::Record && pointee.size == 0;
  const bool single =
      !whole && pointee.size > 0 && (record || (argument.given.flags & ir::Argument::AddressOf));
  const bool writes = !(argument.given.flags & ir::Argument::ReadOnly) && !opaque;
  const Object *object = terms.objectOf(terms.split(argument.value).base);
  if (!single || (object && object->space == Space::Device)) {
    if (!opaque || level > Shared)
      memory.giveAway(state, argument.value, writes ? level : std::min(level, Kept));
    if (writes && level != Scrambled)
      memory.fill(state, argument.value, kAbsent, unknownRun(terms));
    return;
  }
  // A member is all that is given, so the rest of its object stays as it is.
  llvm::SmallVector<Term> held;
  if (pointee.isAddress())
    held.push_back(memory.load(state, argument.value, kPointerBytes));
  else if (pointee.kind == ir::TypeKind::Record || pointee.kind == ir::TypeKind::Array) {
    const Region contents = memory.read(state, argument.value);
    for (const Cell &cell : contents.cells)
      if (!cell.run && cell.offset >= 0 && cell.offset < pointee.size)
        held.push_back(cell.value);
    for (const Spread &spread : contents.spreads)
      held.push_back(spread.value);
    if (terms.has(contents.rest, HasInput) && level >= Shared && (record || !object))
      for (int64_t offset = 0; offset + kPointerBytes <= std::min(pointee.size, kLargestWrapper);
           offset += kPointerBytes)
        held.push_back(contents.get(terms, offset, kPointerBytes));
  }
  for (const Term value : held)
    mayWrite(state, {value}, writes && pointee.isAddress() ? std::max(level, Kept) : level, true);
  if (writes && pointee.isAddress())
    memory.store(state, argument.value, kPointerBytes, terms.symbol());
  else if (writes)
    memory.fill(state, argument.value, terms.constant(pointee.size), unknownRun(terms));
}

std::optional<Term> Interpreter::callC(State &state, const Call &made) {
  llvm::StringRef name = made.name();
  name.consume_front("__builtin_");
  const bool onHost = routine.is(ir::Function::Host);
  const auto allocated = [&](Family family, Term bytes, Term run) {
    const Term base =
        newObject(state, made, onHost ? Space::Heap : Space::Unknown, family, bytes, run);
    if (name.starts_with("operator "))
      terms.objectOf(base)->allocator = name.drop_front(sizeof "operator");
    return base;
  };
  const Term unset = terms.build(Kind::Unset, made.site);
  if (name == "malloc" || name == "valloc")
    return allocated(Family::Malloc, made[0], unset);
  if (name == "aligned_alloc" || name == "memalign")
    return allocated(Family::Malloc, made[1], unset);
  if (name == "calloc")
    return allocated(Family::Malloc, terms.multiply(made[0], made[1]), kFalse);
  if (name == "operator new" || name == "operator new[]")
    return allocated(name.ends_with("]") ? Family::NewArray : Family::New, made[0], unset);
  if (name == "posix_memalign") {
    memory.store(state, made[0], kPointerBytes, allocated(Family::Malloc, made[2], unset));
    return kFalse;
  }
  if (among(name, {"free", "realloc", "operator delete", "operator delete[]"}) && onHost) {
    if (name == "realloc")
      memory.region(state, terms.split(made[0]).base).forEachValue([&](Term value) {
        terms.lost.push_back(value);
      });
    release(state, made, made.at(0),
            !name.starts_with("operator") ? Family::Malloc
            : name.ends_with("]")         ? Family::NewArray
                                          : Family::New);
    return name == "realloc" ? allocated(Family::Malloc, made[1], unknownRun(terms)) : kAbsent;
  }

  const auto *toucher = llvm::find_if(
      kHostTouchers, [&](const HostToucher &one) { return one.name == std::string_view(name); });
  if (toucher == std::end(kHostTouchers))
    return std::nullopt;
  for (const auto [index, argument] : llvm::enumerate(made.arguments))
    if ((toucher->reads | toucher->writes) >> index & 1)
      access(state, {.pointer = argument.value,
                     .writes = (toucher->writes >> index & 1) != 0,
                     .site = made.site,
                     .call = made.name(),
                     .given = argument.given});
  if (name == "memcpy" || name == "memmove")
    memory.write(state, made[0], memory.read(state, made[1]), 0, made[2]);
  else if (name == "memset")
    memory.fill(state, made[0], made[2], terms.valueOf(made[1]) == 0 ? kFalse : unknownRun(terms));
  else
    return std::nullopt;
  return made[0];
}

/// The device's own functions, and arithmetic that bounds and grids are computed with.
std::optional<Term> Interpreter::callIntrinsic(State &state, const Call &made) {
  const llvm::StringRef name = made.name();
  if (made.arguments.size() == 2 &&
      among(name, {"min", "max", "umin", "umax", "std::min", "std::max"})) {
    const Type &first = program.types[made.arguments[0].given.type];
    const bool byReference = name.starts_with("std::");
    const Type &number = byReference ? program.types[first.element] : program.types[made.type];
    if (number.kind != ir::TypeKind::Integer)
      return terms.symbol();
    const auto operand = [&](size_t index) {
      return byReference ? memory.load(state, made[index], number.size) : made[index];
    };
    const Term smaller = terms.less(operand(0), operand(1));
    return terms.select(name.ends_with("min") ? smaller : terms.negate(smaller), made[0], made[1]);
  }
  if (name == "asm exit") {
    // What a thread of a kernel has written by then stays written.
    if (routine.is(ir::Function::Kernel))
      join(exit, memory.fork(state));
    state.path = kFalse;
    return kAbsent;
  }
  if (name == "__mul24" || name == "__umul24")
    return terms.multiply(made[0], made[1]);
  const bool atomic = name.starts_with("atomic") && routine.is(ir::Function::Device);
  if (made.arguments.empty() ||
      !(atomic || among(name, {"__ldg", "__ldcg", "__ldca", "__ldcs", "__ldlu", "__ldcv"})))
    return std::nullopt;
  const Type &element =
      program.types[program.types[made.callee->unit->types[made.callee->parameters()[0].type]]
                        .element];
  if (element.size == 0 || (element.kind == ir::TypeKind::Record && atomic))
    return std::nullopt;
  const Term bytes = terms.constant(element.size);
  Access touch{.pointer = made[0],
               .bytes = bytes,
               .atomic = atomic,
               .site = made.site,
               .alignment = element.alignment};
  if (!name.starts_with("atomicExch"))
    access(state, touch);
  if (element.kind == ir::TypeKind::Record)
    memory.fill(state, made.arguments.back().value, bytes, unknownRun(terms));
  if (!atomic)
    return load(state, made[0], element.size, made.site);
  touch.writes = true;
  access(state, touch);
  memory.store(state, made[0], element.size, terms.symbol());
  return terms.symbol();
}

void Interpreter::useOperand(State &state, const Call &made, const Argument &operand,
                             Term direction) {
  Event event{.kind = Event::Transfer,
              .flags = Event::Unseen,
              .site = made.site,
              .name = plainName(made.name())};
  Use &use = event.uses[operand.given.flags & ir::Argument::ReadOnly ? Event::kSource
                                                                     : Event::kDestination] =
      useOf(state, operand);
  use.written = kAbsent;
  use.held = heldAt(state, operand);
  event.numbers[Event::Direction] = direction;
  happen(state, std::move(event));
}

void Interpreter::useLibraryOperands(State &state, const Call &made) {
  const std::string_view function = plainName(made.name());
  const Unit &owner = *made.callee->unit;
  const std::span<const ir::Parameter> parameters = made.callee->parameters();
  const Term onDevice = terms.constant(static_cast<int64_t>(Direction::DeviceToDevice));
  const bool hasHandle =
      !parameters.empty() && among(owner.text(parameters[0].name), {"handle", "generator"});
  const Term mode = hasHandle ? memory.mark(state, made[0], Mode) : kAbsent;
  // CUB only says how much room it needs when it is given none.
  if (function.starts_with("cub::") && terms.valueOf(terms.assuming(made[0], state.path)) == 0)
    return;
  for (const auto [argument, parameter] : llvm::zip(made.arguments, parameters)) {
    if (program.types[owner.types[parameter.type]].kind != ir::TypeKind::Pointer ||
        parameter.flags != 0)
      continue;
    const std::string_view name = owner.text(parameter.name);
    const LibraryOperand role = libraryOperand(function, name);
    if (role == LibraryOperand::Device)
      useOperand(state, made, argument, onDevice);
    else if (role != LibraryOperand::Other)
      useOperand(state, made, argument, terms.multiply(mode, onDevice));

    const std::string_view tagName = dataTagOf(function, name);
    const auto tag = llvm::find_if(
        parameters, [&](const ir::Parameter &one) { return owner.text(one.name) == tagName; });
    if (tagName.empty() || tag == parameters.end())
      continue;
    const Argument tagged = made.at(tag - parameters.begin());
    const std::optional<int64_t> bytes = dataTypeBytes(terms.valueOf(tagged.value).value_or(-1));
    const std::optional<Element> element =
        trial.witness.elementOf(program.types[argument.given.type].element);
    if (bytes && element)
      context.findings.add(
          tagged.given.site,
          rules::sizeofMismatch(DataTag{function, context.findings.quote(tagged.given.site), *bytes,
                                        context.findings.quote(argument.given.site), *element}));
  }
  if (function == "cublasSetPointerMode")
    memory.setMark(state, made[0], Mode, made[1]);
}

/// The standard algorithms, and Thrust's, which take plain pointers for the host's unless told.
void Interpreter::useIterators(State &state, const Call &made) {
  const llvm::StringRef name = made.name();
  const bool thrust = name.starts_with("thrust::");
  if ((!thrust && !name.starts_with("std::")) ||
      among(name, {"std::distance", "std::next", "std::prev"}) || name.contains("make_") ||
      name.contains("iterator") || name.contains("span"))
    return;
  const Unit &owner = *made.callee->unit;
  llvm::SmallVector<const Argument *> pointers;
  bool plain = true;
  bool devicePolicy = false;
  for (const auto [argument, parameter] : llvm::zip(made.arguments, made.callee->parameters())) {
    const llvm::StringRef role = llvm::StringRef(owner.text(parameter.name)).ltrim('_');
    const Type &type = program.types[argument.given.type];
    const bool iterator = role.contains("first") || role == "result" || role == "output";
    if (iterator && parameter.flags == 0 && type.kind == ir::TypeKind::Pointer)
      pointers.push_back(&argument);
    else if (role == "exec")
      devicePolicy =
          among(program.spelling(argument.given.site), {"thrust::device", "thrust::cuda::par"}) ||
          llvm::StringRef(program.types[type.element].name).contains("execute_on_stream");
    plain &= role != "exec" && !(thrust && (parameter.flags & ir::Parameter::This)) &&
             !(thrust && iterator && type.kind != ir::TypeKind::Pointer);
  }
  for (const Argument *pointer : pointers)
    if (devicePolicy && routine.is(ir::Function::Host))
      useOperand(state, made, *pointer,
                 terms.constant(static_cast<int64_t>(Direction::DeviceToDevice)));
    else if (plain)
      access(state, {.pointer = pointer->value,
                     .site = made.site,
                     .call = made.name(),
                     .given = pointer->given});
}

/// A function that the settings declare. What it frees is of its own family, and no other's.
Term Interpreter::callAllocator(State &state, const Call &made) {
  const Allocator &allocator = *made.callee->allocator;
  const std::span<const ir::Parameter> parameters = made.callee->parameters();
  const size_t first = !parameters.empty() && (parameters[0].flags & ir::Parameter::This);
  if (made.name() != allocator.function) {
    release(state, made, made.at(first + allocator.freed), Family::Declared);
    return statusOf(made);
  }
  const bool owned = !allocator.deallocator.empty();
  const Term base =
      newObject(state, made, allocator.space, owned ? Family::Declared : Family::Unknown,
                allocator.size ? made[first + *allocator.size] : kAbsent, unknownRun(terms));
  // It may hand out cleared memory, and it may fail.
  memory.setMark(state, base, Shared, kTrue);
  const Term status = terms.symbol(Kind::Status);
  terms.objectOf(base)->exists = terms.both(state.reach, terms.equal(status, kFalse));
  if (owned && allocator.space != Space::Heap)
    allocations.push_back(base);
  if (!allocator.out)
    return base;
  memory.store(state, made[first + *allocator.out], kPointerBytes, base);
  return status;
}

Term Interpreter::callLibrary(State &state, const Call &made) {
  for (const auto model :
       {&Interpreter::callC, &Interpreter::callIntrinsic, &Interpreter::callGraph,
        &Interpreter::callContainer, &Interpreter::callPointerWrapper})
    if (const std::optional<Term> result = (this->*model)(state, made))
      return *result;

  const std::string_view name = plainName(made.name());
  const Term status = statusOf(made);
  for (const auto &[creates, destroys] : kHandles) {
    if (name == destroys) {
      release(state, made, made.at(0), Family::Handle);
      return status;
    }
    if (name == creates && !made.arguments.empty()) {
      const Term handle =
          newObject(state, made, Space::Handle, Family::Handle, kAbsent, unknownRun(terms));
      terms.objectOf(handle)->exists = terms.both(state.reach, terms.equal(status, kFalse));
      memory.setMark(state, handle, Mode, name == "curandCreateGenerator");
      memory.store(state, made[0], kPointerBytes, handle);
      allocations.push_back(handle);
      return status;
    }
  }
  if (among(name, {"cudaSetDevice", "cuCtxCreate", "cuCtxSetCurrent", "cuCtxPushCurrent",
                   "cuDevicePrimaryCtxRetain"}))
    deviceSwitches += passes.empty() ? 1 : 2;

  if (asksKind(name))
    memory.setMark(state, made[made.arguments.size() - 1], Mode, terms.constant(kKindAsked));

  const bool cuda = program.types[made.type].isStatus();
  if (cuda) {
    checkOutParameters(made);
    useLibraryOperands(state, made);
  }
  useIterators(state, made);
  // An algorithm, like the C library and NVIDIA's, is done with its arguments when it returns.
  const bool algorithm = name.starts_with("thrust::") && llvm::StringRef(name).count("::") == 1;
  const bool borrows = cuda || algorithm || made.callee->is(ir::Function::Builtin) ||
                       among(name, {"fread", "fwrite", "read", "write", "fscanf", "sscanf", "asm"});
  // NVIDIA's libraries queue work of their own, and may wait for it.
  if ((cuda && !among(name, {"cudaGetLastError", "cudaPeekAtLastError", "cudaSetDevice",
                             "cudaGetDevice", "cudaMemPrefetchAsync", "cudaMemAdvise"})) ||
      algorithm || llvm::StringRef(name).contains("sleep") ||
      llvm::StringRef(name).contains("atomic") || name == "builtin" || name.ends_with("join"))
    note(state, {});
  const bool callsBack = llvm::any_of(made.arguments, [](const Argument &argument) {
    return argument.given.flags & ir::Argument::Callable;
  });
  for (const auto [index, argument] : llvm::enumerate(made.arguments)) {
    Argument given = argument;
    if (index == 0 && !made.callee->parameters().empty() &&
        (made.callee->parameters()[0].flags & ir::Parameter::This))
      given.given.flags |= ir::Argument::AddressOf;
    const bool printed = name.ends_with("printf") && !name.starts_with("s");
    if (!printed)
      mayWrite(state, given, borrows && !callsBack ? Shared : Scrambled, false);
  }
  if (callsBack && !cuda) {
    note(state, {});
    memory.clobber(state);
    clobbers = true;
  }
  return status;
}

} // namespace cuvet::analysis
