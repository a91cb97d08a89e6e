// Kernel launches, in each of the forms that the two APIs have.
#include "checks/rules.h"
#include "tool/analysis/interpreter.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

constexpr int64_t kWord = 4;
/// The legacy calls keep a function's arguments at their offsets in its handle, and its shape here.
constexpr int64_t kShapeOffset = -64;
constexpr std::array kShapeRoles{Role::SharedBytes, Role::GridX,  Role::GridY, Role::GridZ,
                                 Role::BlockX,      Role::BlockY, Role::BlockZ};

} // namespace

void Interpreter::readDim3(State &state, Term address, Event &shape, size_t first) {
  for (int64_t axis = 0; axis < 3; ++axis)
    shape.numbers[first + axis] = memory.load(state, terms.offsetBy(address, axis * kWord), kWord);
}

void Interpreter::launch(State &state, Call made) {
  Event shape{.kind = Event::Shape, .site = made.site};
  readDim3(state, made[0], shape, Event::Grid);
  readDim3(state, made[1], shape, Event::Block);
  shape.numbers[Event::SharedBytes] = made[2];
  shape.settings = {made.at(0).given, made.at(1).given, made.at(2).given};
  useHandle(state, "a launch", made.site, made.at(3));
  const Term stream = made[3];
  made.arguments.erase(made.arguments.begin(), made.arguments.begin() + ir::kLaunchSettings);
  start(state, made, std::move(shape), stream);
}

void Interpreter::start(State &state, const Call &made, Event shape, Term stream) {
  const Routine *kernel = made.callee;
  if (kernel) {
    shape.name = kernel->name();
    kernel = kernel->onDevice != 0 ? &program.routines[kernel->onDevice] : kernel;
    shape.maxThreads = kernel->function->maxThreads;
  } else if (shape.name.empty()) {
    shape.name = program.spelling(made.site).substr(0, program.spelling(made.site).find('<'));
  }
  // A launch from a kernel has coordinates of its own, which one set of terms cannot tell apart.
  const bool nested = routine.is(ir::Function::Device) && !routine.is(ir::Function::Host);
  if (!nested)
    happen(state, shape);
  const Summary *summary = kernel ? context.records.summaryOf(program.idOf(*kernel)) : nullptr;
  const bool known = summary && !nested && made.arguments.size() >= kernel->parameters().size();
  if (known) {
    Call resolved = made;
    resolved.callee = kernel;
    const Dispatch dispatch{shape, stream, trace.size()};
    apply(state, *summary, resolved, &dispatch);
  }

  for (const Argument &argument : made.arguments) {
    llvm::SmallVector<Term> pointers{argument.value};
    if (argument.given.flags & ir::Argument::Record) {
      pointers.clear();
      memory.read(state, argument.value).forEachValue([&](Term value) {
        pointers.push_back(value);
      });
    }
    for (const Term pointer : pointers) {
      const bool address = terms.has(pointer, HasObject) ||
                           program.types[argument.given.type].isAddress() ||
                           (argument.given.flags & ir::Argument::Record);
      if (!address)
        continue;
      if (!known || summary->opaque) {
        mayWrite(state, {pointer, {.flags = argument.given.flags & ir::Argument::ReadOnly}}, Shared,
                 true);
        Event event{.kind = Event::Access,
                    .flags = Event::Launched | Event::Unseen,
                    .site = shape.site,
                    .name = shape.name};
        event.uses[0] = {.pointer = pointer,
                         .released = memory.mark(state, pointer, Released),
                         .given = argument.given};
        if (!nested && terms[pointer].kind != Kind::Bytes)
          happen(state, std::move(event));
      } else if (llvm::none_of(summary->events,
                               [&](const Event &event) { return event.is(Event::Writes); })) {
        // A kernel that seems to write nothing has its work under a macro that was not defined.
        memory.escape(state, pointer, Shared);
      }
    }
  }
  if (!known || summary->opaque)
    memory.forEachRegion(state, [&](Term base, const Region &) {
      if (const Object *object = terms.objectOf(base); object && object->space == Space::Symbol)
        memory.escape(state, base, Scrambled);
    });
}

void Interpreter::configure(State &state, const Call &made) {
  const Term function = made.at(Role::Function).value;
  for (const auto [index, role] : llvm::enumerate(kShapeRoles))
    if (const Term number = made.at(role).value; number != kAbsent)
      memory.store(state, terms.offsetBy(function, kShapeOffset + index * kWord), kWord, number);
  const Term slot = terms.offset(function, made.at(Role::DstOffset).value);
  if (const Term word = made.at(Role::Value).value; word != kAbsent)
    memory.store(state, slot, kWord, word);
  else if (const Term source = made.at(Role::Src).value; source != kAbsent)
    memory.write(state, slot, memory.read(state, source), 0, made.at(Role::Width).value);
}

void Interpreter::launchByCall(State &state, const Call &made) {
  const Api &api = *made.callee->api;
  const Argument function = made.at(Role::Function);
  Call kernel{.callee = routineAt(function.value), .site = made.site};
  Event shape{
      .kind = Event::Shape, .site = made.site, .name = program.spelling(function.given.site)};
  const Term stream = api.has(Role::Stream) ? made.at(Role::Stream).value : kFalse;
  const bool legacy = !api.has(Role::Arguments);
  for (const auto [index, role] : llvm::enumerate(kShapeRoles)) {
    Term &number = shape.numbers[Event::SharedBytes + index] = made.at(role).value;
    if (number == kAbsent && legacy)
      number =
          role >= Role::GridX && role <= Role::GridZ
              ? kTrue
              : memory.load(state, terms.offsetBy(function.value, kShapeOffset + index * kWord),
                            kWord);
  }
  if (api.has(Role::Grid)) {
    readDim3(state, made.at(Role::Grid).value, shape, Event::Grid);
    readDim3(state, made.at(Role::Block).value, shape, Event::Block);
  }
  const bool dim3 = api.has(Role::Grid);
  shape.settings = {made.at(dim3 ? Role::Grid : Role::GridX).given,
                    made.at(dim3 ? Role::Block : Role::BlockX).given,
                    made.at(Role::SharedBytes).given};

  if (legacy) {
    const Region words = memory.read(state, function.value);
    for (const Cell &cell : words.cells) {
      const Cell *next = words.find(cell.offset + kWord, kWord);
      bool upperHalf = false;
      if (next)
        terms.forEachPart(next->value, [&](Term part) {
          return !(upperHalf |= terms[part].kind == Kind::ShiftRight);
        });
      const SiteId cut = terms.split(cell.value).truncated;
      if (cell.offset >= 0 && !upperHalf)
        kernel.arguments.push_back({cell.value, {cut != kNoSite ? cut : function.given.site}});
    }
    return start(state, kernel, std::move(shape), stream);
  }

  const Argument array = made.at(Role::Arguments);
  const Address address = terms.split(array.value);
  const Object *storage = terms.objectOf(address.base);
  LaunchArguments facts{.kernel = kernel.callee ? kernel.callee->name() : shape.name};
  if (storage && address.offset == kFalse && terms.valueOf(storage->extent))
    facts.arguments = *terms.valueOf(storage->extent) / kPointerBytes;
  if (kernel.callee)
    facts.parameters = kernel.callee->parameters().size();
  constexpr int64_t kMostArguments = 64;
  for (; facts.index <
         std::min(facts.parameters.value_or(facts.arguments.value_or(0)), kMostArguments);
       ++facts.index) {
    const Term entry = terms.assuming(
        memory.load(state, terms.offsetBy(array.value, facts.index * kPointerBytes), kPointerBytes),
        state.path);
    const Object *variable = terms.objectOf(entry);
    facts.entry = trial.witness.pointerOf({.pointer = entry}, facts.parameters.has_value());
    facts.entry.name = "a pointer";
    context.findings.add(array.given.site, judge(facts));
    const TypeId type =
        kernel.callee ? kernel.callee->unit->types[kernel.callee->parameters()[facts.index].type]
        : variable    ? variable->element
                      : 0;
    const int64_t size = program.types[type].size;
    const bool record = program.types[type].kind == ir::TypeKind::Record;
    kernel.arguments.push_back(
        {record ? entry : memory.load(state, entry, size != 0 ? size : kPointerBytes),
         {array.given.site, type, record ? ir::Argument::Record : 0U}});
  }
  if (!facts.parameters && !facts.arguments)
    memory.escape(state, array.value, Kept);
  memory.escape(state, made.at(Role::Extra).value, Shared);
  start(state, kernel, std::move(shape), stream);
}

} // namespace cuvet::analysis
