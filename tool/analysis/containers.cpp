// The vectors and pointer wrappers of the standard library and of Thrust.
//
// A vector holds its buffer's address and then its length; a wrapper holds its pointer. Only these
// models read them, so the real layouts do not matter.
#include "tool/analysis/interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cuvet::analysis {
namespace {

bool among(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

} // namespace

std::optional<Term> Interpreter::callContainer(State &state, const Call &made) {
  const auto [owner, method] = llvm::StringRef(made.name()).rsplit("::");
  const TypeId elementId = made.callee->unit->types[made.callee->function->element];
  const Type &element = program.types[elementId];
  if (!among(owner, {"std::vector", "thrust::host_vector", "thrust::device_vector",
                     "thrust::detail::vector_base"}) ||
      element.size == 0 || element.name == "bool" || made.arguments.empty())
    return std::nullopt;
  const bool device = made.callee->is(ir::Function::OnDeviceMemory);
  const bool thrust = owner != "std::vector";
  if (device && !among(method, {"data", "size", "begin", "end", "empty"}))
    note(state, {});
  const Term self = made[0];
  const Term length = terms.offsetBy(self, kPointerBytes);
  const Term stride = terms.build({.kind = Kind::SizeOf, .a = elementId, .number = element.size});
  const std::span<const ir::Parameter> parameters = made.callee->parameters();
  const auto parameterIs = [&](size_t index, ir::TypeKind kind) {
    return index < parameters.size() &&
           program.types[made.callee->unit->types[parameters[index].type]].kind == kind;
  };
  const auto buffer = [&](Term vector) {
    const Term pointer = memory.load(state, vector, kPointerBytes);
    const bool known = terms.has(pointer, HasObject) && !terms.has(pointer, HasInput | HasUnknown);
    return known ? pointer
                 : terms.tag(pointer, device ? Tag::InDeviceContainer : Tag::InHostContainer,
                             kNoSite);
  };
  const auto count = [&] { return memory.load(state, length, kPointerBytes); };
  const auto elementAt = [&](Term index) {
    return terms.offset(buffer(self), terms.multiply(index, stride));
  };
  // Without a length the capacity is not known either.
  const auto replace = [&](Term elements, bool exact, Region contents) {
    const Term base =
        newObject(state, made, device ? Space::Device : Space::Heap, Family::Container,
                  exact ? terms.multiply(elements, stride) : kAbsent, kFalse);
    Object &object = *terms.objectOf(base);
    object.allocator =
        thrust ? device ? "thrust::device_vector" : "thrust::host_vector" : "std::vector";
    object.element = elementId;
    contents.marks = {};
    contents.marks[Shared] = kTrue;
    memory.adopt(state, base, std::move(contents));
    memory.store(state, self, kPointerBytes, base);
    memory.store(state, length, kPointerBytes, elements);
    return base;
  };
  const auto unknown = [&] { return Region{.rest = unknownRun(terms)}; };
  const auto give = [&](Term pointer) {
    if (!(parameters.back().flags & ir::Parameter::Result))
      return pointer;
    memory.store(state, made.arguments.back().value, kPointerBytes, pointer);
    return kAbsent;
  };

  if (method == "size")
    return count();
  if (method == "empty")
    return terms.equal(count(), kFalse);
  if (among(method, {"data", "begin", "cbegin", "front"}))
    return give(buffer(self));
  if (among(method, {"end", "cend"}))
    return give(elementAt(count()));
  if (among(method, {"operator[]", "at"}))
    return give(elementAt(made[1]));
  if (method == "back")
    return give(elementAt(terms.subtract(count(), kTrue)));
  if (among(method, {"capacity", "max_size"}))
    return terms.symbol();

  const bool constructs = owner.ends_with(method) || method == "vector_base";
  const Term old = constructs ? kAbsent : memory.load(state, self, kPointerBytes);
  Region contents = constructs ? unknown() : memory.read(state, old);
  const auto loseContents = [&] {
    contents.forEachValue([&](Term value) { memory.escape(state, value, Kept); });
  };
  if (method.starts_with("~")) {
    // The elements' own destructors are not run, so what they own is not known to be lost.
    if (element.kind == ir::TypeKind::Record)
      loseContents();
    if (terms.objectOf(old))
      memory.setMark(state, old, Released, terms.site(made.site));
    return kAbsent;
  }
  const bool pushes = among(method, {"push_back", "emplace_back"}) && made.arguments.size() == 2;
  if (pushes && element.isAddress()) {
    const Term before = count();
    const Term base = replace(terms.add(before, kTrue), false, contents);
    memory.store(state, terms.offset(base, terms.multiply(before, stride)), kPointerBytes,
                 memory.load(state, made[1], kPointerBytes));
    return terms.symbol();
  }
  const bool sized =
      parameterIs(1, ir::TypeKind::Integer) && (constructs || among(method, {"resize", "assign"}));
  if (sized && (constructs || element.isAddress() || element.kind != ir::TypeKind::Record)) {
    if (element.isAddress() && parameters.size() > 2)
      mayWrite(state, made.at(2), Kept, false);
    loseContents();
    // Shrinking keeps the capacity, but what lies past the length is no longer the vector's.
    replace(made[1], true,
            constructs && element.isAddress() && made.arguments.size() <= 3 &&
                    !(made.at(2).given.flags & ir::Argument::AddressOf &&
                      program.types[program.types[made.at(2).given.type].element].isAddress())
                ? Region{.rest = kFalse}
                : unknown());
    return kAbsent;
  }
  const std::string_view given = program.types[made.at(1).given.type].name;
  if (constructs && given == "std::initializer_list") {
    replace(memory.load(state, terms.offsetBy(made[1], kPointerBytes), kPointerBytes), true,
            memory.read(state, memory.load(state, made[1], kPointerBytes)));
    return kAbsent;
  }

  // Anything else may move the elements, and take or change its arguments.
  loseContents();
  useIterators(state, made);
  const bool copies = (constructs || method == "operator=") && made.arguments.size() == 2 &&
                      given.ends_with("vector*");
  const Term elements =
      sized    ? made[1]
      : copies ? memory.load(state, terms.offsetBy(made[1], kPointerBytes), kPointerBytes)
      : pushes ? terms.add(count(), kTrue)
      : method == "reserve"                      ? count()
      : constructs && made.arguments.size() == 1 ? kFalse
                                                 : terms.symbol();
  for (const Argument &argument : llvm::drop_begin(made.arguments))
    if (!copies || !(argument.given.flags & ir::Argument::ReadOnly) ||
        element.kind >= ir::TypeKind::Pointer)
      mayWrite(state, argument, Scrambled, false);
  if (!(made.at(0).given.flags & ir::Argument::ReadOnly))
    replace(elements, copies || sized || elements == kFalse, unknown());
  return method == "operator=" ? self : terms.symbol();
}

std::optional<Term> Interpreter::callPointerWrapper(State &state, const Call &made) {
  const llvm::StringRef name = made.name();
  const std::span<const ir::Parameter> parameters = made.callee->parameters();
  const auto takesPointer = [&](size_t index) {
    return index < parameters.size() && index < made.arguments.size() &&
           parameters[index].flags == 0 &&
           program.types[made.callee->unit->types[parameters[index].type]].kind ==
               ir::TypeKind::Pointer;
  };
  const auto wraps = [&](Term wrapper, Term pointer) {
    memory.store(state, wrapper, kPointerBytes, pointer);
    return kAbsent;
  };
  if (name == "thrust::raw_pointer_cast" && made.arguments.size() == 1)
    return takesPointer(0) ? made[0] : memory.load(state, made[0], kPointerBytes);
  if (among(name, {"thrust::pointer::get", "std::__shared_ptr::get"}))
    return memory.load(state, made[0], kPointerBytes);
  if (name == "thrust::device_reference::operator&" && made.arguments.size() == 2)
    return wraps(made[1], memory.load(state, made[0], kPointerBytes));
  if (name == "std::shared_ptr::shared_ptr" && takesPointer(1)) {
    if (made.arguments.size() == 2) {
      Event event{.kind = Event::Release,
                  .family = Family::New,
                  .site = made.site,
                  .name = "the default deleter of std::shared_ptr"};
      event.uses[0] = {.pointer = made[1], .given = made.at(1).given};
      happen(state, std::move(event));
    }
    memory.giveAway(state, made[1], Kept);
    return wraps(made[0], made[1]);
  }
  const bool constructs = name == "thrust::device_ptr::device_ptr" && takesPointer(1);
  if (!constructs && !(name == "thrust::device_pointer_cast" && takesPointer(0)))
    return std::nullopt;
  const Argument pointer = made.at(constructs ? 1 : 0);
  if (!routine.is(ir::Function::Device))
    useOperand(state, made, pointer,
               terms.constant(static_cast<int64_t>(Direction::DeviceToDevice)));
  memory.escape(state, pointer.value, Shared);
  return wraps(made[constructs ? 0 : 1], pointer.value);
}

} // namespace cuvet::analysis
