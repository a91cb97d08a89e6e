// What the calls in the API table do to the state.
#include "checks/rules.h"
#include "tool/analysis/interpreter.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

/// Where one operand's fields lie in a copy's descriptor. Each is 8 bytes, but for `memoryType`.
struct OperandLayout {
  int64_t x, y, z, array, pointer, pitch, height;
  int64_t memoryType = -1; ///< The driver's say which of host, device and array is meant.
};

struct CopyLayout {
  std::string_view call;
  OperandLayout destination, source;
  int64_t width, height, depth, kind;
};

// clang-format off
constexpr CopyLayout kCopyLayouts[] = {
  {"cudaMemcpy3DPeer", {80, 88, 96, 72, 104, 112, 128}, {8, 16, 24, 0, 32, 40, 56}, 144, 152, 160, -1},
  {"cudaMemcpy3D", {72, 80, 88, 64, 96, 104, 120}, {8, 16, 24, 0, 32, 40, 56}, 128, 136, 144, 152},
  {"cuMemcpy3D", {88, 96, 104, 144, 128, 160, 168, 120}, {0, 8, 16, 56, 40, 72, 80, 32}, 176, 184, 192, -1},
  {"cuMemcpy2D", {56, 64, -1, 96, 80, 104, -1, 72}, {0, 8, -1, 40, 24, 48, -1, 16}, 112, 120, -1, -1},
};
// clang-format on

enum MemoryType : int64_t { HostMemory = 1, DeviceMemory, ArrayMemory };

/// A failure of these is an answer, and programs take other paths on it.
bool isProbe(std::string_view name) {
  return llvm::any_of(
      std::array{"Query", "GetDeviceCount", "PointerGet", "cuInit", "CanAccess", "GetCount"},
      [&](const char *part) { return name.find(part) != std::string_view::npos; });
}

} // namespace

Term Interpreter::statusOf(const Call &made) {
  if (!program.types[made.type].isStatus() || isProbe(made.name()))
    return terms.symbol();
  return terms.symbol(Kind::Status);
}

void Interpreter::markBuffer(State &state, Term pointer, Mark mark, Term value) {
  // What happens to a part of a buffer is not known of the whole.
  const bool whole =
      (mark != Released && mark != Registered) || terms.split(pointer).offset == kFalse;
  if (!whole && value == memory.mark(state, pointer, mark))
    return;
  memory.setMark(state, pointer, mark, whole ? value : terms.symbol());
}

Term Interpreter::newObject(State &state, const Call &made, Space space, Family family, Term extent,
                            Term run) {
  return memory.create(state,
                       {.space = space,
                        .family = family,
                        .allocator = plainName(made.name()),
                        .extent = extent,
                        .exists = state.reach,
                        .origin = made.site,
                        .element = program.types[made.type].element},
                       run);
}

void Interpreter::checkOutParameters(const Call &made) {
  for (const auto [argument, parameter] : llvm::zip(made.arguments, made.callee->parameters())) {
    const Type &given = program.types[program.types[argument.given.type].element];
    const Type &taken =
        program.types[program.types[made.callee->unit->types[parameter.type]].element];
    if ((argument.given.flags & (ir::Argument::AddressOf | ir::Argument::ReadOnly)) ==
            ir::Argument::AddressOf &&
        given.kind == ir::TypeKind::Integer && taken.size == kPointerBytes &&
        (taken.kind == ir::TypeKind::Integer || taken.isAddress()))
      context.findings.add(argument.given.site,
                           rules::pointerTruncation(OutParameter{
                               plainName(made.name()), context.findings.quote(argument.given.site),
                               given.size, taken.size}));
  }
}

/// Whether the argument is the address of a local that the function does not otherwise use.
bool Interpreter::isOnlyUse(const Argument &argument) {
  const std::span<const ir::Instruction> all = routine.instructions();
  const auto names = [&](const ir::Instruction &instruction) {
    return instruction.op == ir::Op::Variable && locals.lookup(instruction.id) == argument.value;
  };
  return llvm::count_if(all, names) ==
         1 + llvm::count_if(all, [&](const ir::Instruction &user) {
           return (user.op == ir::Op::Declare || user.op == ir::Op::Store) && names(all[user.a]);
         });
}

void Interpreter::allocate(State &state, const Call &made) {
  const Api &api = *made.callee->api;
  const Argument out = made.at(Role::Out);
  const Argument pitchOut = made.at(Role::OutPitch);
  Term width = made.at(Role::Width).value;
  Term rows = made.at(Role::Height).value;
  const Term extent3D = made.at(Role::Descriptor).value;
  const auto field = [&](int64_t index) {
    return memory.load(state, terms.offsetBy(extent3D, index * kPointerBytes), kPointerBytes);
  };
  if (extent3D != kAbsent) {
    width = field(0);
    rows = terms.multiply(field(1), field(2));
  }

  const Term base = newObject(state, made, api.space, api.family, width, unknownRun(terms));
  Object &object = *terms.objectOf(base);
  object.element = program.types[program.types[out.given.type].element].element;
  object.name = program.spelling(out.given.site);
  object.name = object.name.starts_with('&') ? object.name.substr(1) : "";
  const Term pitch = rows == kAbsent ? kAbsent : terms.build(Kind::Pitch, base);
  // A program that never looks at the pitch takes the rows as packed everywhere, which works.
  if (rows != kAbsent && isOnlyUse(pitchOut)) {
    object.extent = kAbsent;
  } else if (rows != kAbsent) {
    object.rowBytes = width;
    object.extent = terms.multiply(pitch, rows);
  }
  // Only device memory of the program's own starts with nothing in it that a read may want.
  if (api.space != Space::Device || api.family != Family::Device)
    memory.setMark(state, base, Shared, kTrue);
  // What a graph allocates, a node of it may release.
  if (api.family >= Family::Device && !(captured && api.has(Role::Stream))) {
    allocations.push_back(base);
    firstAllocation = firstAllocation != kNoSite ? firstAllocation : made.site;
  }

  Event event{.kind = Event::Allocation, .site = made.site, .name = api.name};
  event.uses[0] = {.pointer = base, .given = out.given};
  event.numbers[Event::Width] = width;
  event.settings[0] = made.at(Role::Width).given;
  if (width != kAbsent && extent3D == kAbsent)
    happen(state, std::move(event));

  // Other out-parameters, such as a symbol's size, get what is not known.
  for (const Argument &argument : made.arguments)
    if (argument.value != out.value && argument.value != pitchOut.value)
      mayWrite(state, argument, Shared, false);
  const int64_t bytes =
      program
          .types[program
                     .types[made.callee->unit
                                ->types[made.callee->parameters()[*api.find(Role::Out)].type]]
                     .element]
          .size;
  // Some take cudaMallocHost for a way to pin the block that the pointer already has.
  if (const Term old = heldAt(state, out); api.family < Family::Stream)
    if (const Object *block = terms.objectOf(old);
        block && block->space == Space::Heap && block->family != Family::Container && !block->vague)
      displaced.push_back({old, made.site});
  access(state,
         {.pointer = out.value, .writes = true, .site = out.given.site, .call = made.name()});
  memory.store(state, out.value, extent3D != kAbsent || bytes == 0 ? kPointerBytes : bytes, base);
  if (pitchOut.value != kAbsent) {
    const int64_t own = program.types[program.types[pitchOut.given.type].element].size;
    memory.store(state, pitchOut.value, own == sizeof(int) ? own : kPointerBytes, pitch);
  }
  if (extent3D != kAbsent)
    for (const auto [index, part] : llvm::enumerate(std::array{pitch, width, field(1)}))
      memory.store(state, terms.offsetBy(out.value, (index + 1) * kPointerBytes), kPointerBytes,
                   part);
}

void Interpreter::release(State &state, const Call &made, const Argument &pointer, Family family) {
  Event event{
      .kind = Event::Release, .family = family, .site = made.site, .name = plainName(made.name())};
  if (event.name.starts_with("operator "))
    event.name = event.name.substr(event.name.find(' ') + 1);
  event.uses[0] = useOf(state, pointer);
  event.uses[0].written = kAbsent;
  if (family >= Family::Device) {
    event.uses[0].held = heldAt(state, pointer);
    const Term unseen = terms.truth(memory.mark(state, pointer.value, Shared));
    event.numbers[Event::Output] = memory.mark(state, pointer.value, Output);
    event.numbers[Event::Replaced] =
        terms.select(unseen, kFalse, memory.mark(state, pointer.value, Replaced));
  }
  const bool onlyNull = family >= Family::Device && terms.has(pointer.value, HasInput) &&
                        terms.implies(state.reach, terms.equal(pointer.value, kFalse));
  if (onlyNull)
    context.findings.add(
        made.site,
        judge(Leak{{.name = context.findings.quote(pointer.given.site),
                    .family = family,
                    .life = Life::Live},
                   "unless it is null, as the test around this call is the wrong way round"}));
  happen(state, std::move(event));
  // Launching a graph again revives what it allocates.
  const bool revivable =
      program.capturesGraphs && made.callee->api && made.callee->api->has(Role::Stream);
  markBuffer(state, pointer.value, Released, revivable ? terms.symbol() : terms.site(made.site));
  releases.emplace_back(pointer.value, state.reach);
}

Term Interpreter::heldAt(State &state, const Argument &argument) {
  const Type &pointee = program.types[program.types[argument.given.type].element];
  const bool mayHold =
      pointee.isAddress() || isContainer(pointee) || terms[argument.value].kind == Kind::Parameter;
  if (!mayHold)
    return kAbsent;
  // Looking is not using, so it must not make anything escape.
  const size_t lost = terms.lost.size();
  const Term held = memory.load(state, argument.value, kPointerBytes);
  terms.lost.resize(lost);
  return held;
}

/// Reads the operands of a call that takes them in a struct.
void Interpreter::describeTransfer(State &state, const Call &made, Event &event) {
  const Argument descriptor = made.at(Role::Descriptor);
  const auto field = [&](Term record, int64_t offset, int64_t size = kPointerBytes) {
    return offset < 0 ? kAbsent : memory.load(state, terms.offsetBy(record, offset), size);
  };
  const Given given{.site = descriptor.given.site, .direct = false};
  if (made.callee->api->effect == Effect::Fill) {
    event.uses[0] = useOf(state, {field(made[0], 0), given});
    event.uses[0].pitch = field(made[0], 8);
    event.numbers[Event::Width] = field(made[2], 0);
    event.numbers[Event::Rows] = terms.multiply(field(made[2], 8), field(made[2], 16));
    return;
  }
  event.flags |= Event::Described;
  const CopyLayout &layout = *llvm::find_if(
      kCopyLayouts, [&](const CopyLayout &one) { return event.name.starts_with(one.call); });
  const auto at = [&](int64_t offset) { return field(descriptor.value, offset); };
  bool inBytes = true;
  for (const size_t index : {Event::kDestination, Event::kSource}) {
    const OperandLayout &own = index == Event::kDestination ? layout.destination : layout.source;
    const std::optional<int64_t> type = terms.valueOf(field(descriptor.value, own.memoryType, 4));
    const bool driver = own.memoryType >= 0;
    const bool array = driver ? type == ArrayMemory : terms.valueOf(at(own.array)) != 0;
    inBytes &= driver || !array;
    Use &use = event.uses[index];
    if (driver && !type) {
      for (const int64_t offset : {own.pointer, own.pointer + kPointerBytes})
        memory.escape(state, at(offset), Shared);
    } else if (array) {
      use = useOf(state, {terms.objectOf(at(own.array)) ? at(own.array) : terms.symbol(), given});
      use.side = Side::Array;
      memory.escape(state, at(own.pointer), Shared);
    } else {
      use = useOf(state,
                  {at(own.pointer + (driver && type != HostMemory ? kPointerBytes : 0)), given});
      use.pitch = at(own.pitch);
      const Term row =
          own.z < 0 ? at(own.y) : terms.add(at(own.y), terms.multiply(at(own.z), at(own.height)));
      use.start = terms.add(at(own.x), terms.multiply(row, use.pitch));
      if (driver)
        use.side = type == HostMemory     ? Side::Host
                   : type == DeviceMemory ? Side::Device
                                          : Side::Either;
    }
  }
  event.numbers[Event::Width] = inBytes ? at(layout.width) : kAbsent;
  event.numbers[Event::Rows] =
      layout.depth < 0 ? at(layout.height) : terms.multiply(at(layout.height), at(layout.depth));
  if (layout.kind >= 0)
    event.numbers[Event::Direction] = field(descriptor.value, layout.kind, 4);
}

void Interpreter::transfer(State &state, const Call &made) {
  const Api &api = *made.callee->api;
  Event event{.kind = Event::Transfer, .unit = api.unit, .site = made.site, .name = api.name};
  event.flags = api.has(Role::Kind) ? Event::HasKind : 0;
  event.numbers[Event::Width] = made.at(Role::Width).value;
  event.numbers[Event::Rows] = api.has(Role::Height) ? made.at(Role::Height).value : kTrue;
  event.numbers[Event::Value] = api.unit == 1 ? made.at(Role::Value).value : kAbsent;
  event.numbers[Event::Direction] = api.has(Role::Kind)
                                        ? made.at(Role::Kind).value
                                        : terms.constant(static_cast<int64_t>(api.direction));
  event.settings = {made.at(Role::Width).given, made.at(Role::Value).given,
                    made.at(Role::Kind).given};
  if (api.has(Role::Descriptor))
    describeTransfer(state, made, event);
  for (const size_t index : {Event::kDestination, Event::kSource}) {
    const bool written = index == Event::kDestination;
    const std::optional<OperandSlot> slot =
        written ? destinationOf(api, Direction::Inferred) : sourceOf(api, Direction::Inferred);
    if (!slot)
      continue;
    const Argument operand = made.at(slot->index);
    Use &use = event.uses[index] = useOf(state, operand);
    use.held = heldAt(state, operand);
    use.pitch = made.at(written ? Role::DstPitch : Role::SrcPitch).value;
    if (const Term start = made.at(written ? Role::DstOffset : Role::SrcOffset).value;
        start != kAbsent)
      use.start = start;
    if (slot->side != Side::Either)
      use.side = slot->side;
  }
  event.uses[Event::kDestination].written = kAbsent;
  const Use to = event.uses[Event::kDestination];
  const Use from = event.uses[Event::kSource];
  const Term rows = event.numbers[Event::Rows];
  const Term bytes =
      terms.multiply(rows == kTrue ? event.numbers[Event::Width] : terms.multiply(to.pitch, rows),
                     terms.constant(api.unit));
  const std::optional<int64_t> kind = terms.valueOf(event.numbers[Event::Direction]);
  const auto direction = static_cast<Direction>(std::clamp<int64_t>(kind.value_or(4), 0, 4));
  noteTransfer(state, made, event, direction);
  happen(state, std::move(event));

  const auto onDevice = [&](const Use &use, Side side) {
    const Object *object = terms.objectOf(terms.split(use.pointer).base);
    return side == Side::Device || use.side == Side::Symbol ||
           (object && object->space == Space::Device);
  };

  const bool toDevice = onDevice(to, destinationSide(direction));
  const bool fromDevice = onDevice(from, sourceSide(direction));
  if (from.pointer != kAbsent) {
    memory.setMark(state, from.pointer, Output, kFalse);
    memory.setMark(state, from.pointer, Replaced, kFalse);
  }
  if (to.pointer == kAbsent)
    return;
  memory.setMark(state, to.pointer, Written, kTrue);
  if (direction == Direction::HostToDevice && terms.split(to.pointer).offset == kFalse)
    memory.setMark(state, to.pointer, Replaced,
                   terms.select(terms.truth(memory.mark(state, to.pointer, Output)),
                                terms.site(made.site), kFalse));

  const Term target = terms.offset(to.pointer, to.start);
  if (from.pointer == kAbsent || rows != kTrue)
    return memory.fill(state, target, bytes, unknownRun(terms));
  // Of all that is copied only pointers are followed, since a kernel may change the rest unseen.
  Region contents = memory.read(state, terms.offset(from.pointer, from.start));
  contents.rewriteValues([&](Term value) {
    if (toDevice || fromDevice)
      return terms.tag(value, toDevice ? Tag::Uploaded : Tag::Downloaded, made.site);
    terms.lost.push_back(value);
    return terms.symbol();
  });
  memory.write(state, target, contents, 0, bytes);
}

void Interpreter::registration(State &state, const Call &made, Event::Kind kind) {
  const Argument pointer = made.at(Role::Pointer);
  Event event{.kind = kind, .site = made.site, .name = made.callee->api->name};
  event.uses[0] = useOf(state, pointer);
  event.uses[0].registered = memory.mark(state, pointer.value, Registered);
  event.uses[0].written = kAbsent;
  // Without a registration in sight, a global or a caller's memory may have had one anywhere.
  if (program.registersMemory || kind != Event::Unregister)
    happen(state, std::move(event));
  if (kind != Event::Map)
    markBuffer(state, pointer.value, Registered,
               kind == Event::Register ? terms.site(made.site) : kFalse);
}

void Interpreter::reset(State &state, Term site, size_t objectsBefore) {
  state.reset = terms.select(terms.truth(site), site, state.reset);
  for (const Term base : llvm::ArrayRef(allocations).take_front(objectsBefore)) {
    // With several devices, it is not known whose memory this is.
    const Term released = memory.mark(state, base, Released);
    const Term ended =
        deviceSwitches > 1 ? terms.symbol() : terms.multiply(site, terms.constant(-1));
    memory.setMark(state, base, Released, terms.select(terms.truth(released), released, ended));
  }
}

void Interpreter::useHandle(State &state, std::string_view user, SiteId site,
                            const Argument &handle) {
  if (terms.has(handle.value, IsConstant))
    return;
  Event event{.kind = Event::Transfer, .flags = Event::Unseen, .site = site, .name = user};
  event.uses[Event::kSource] = {.pointer = handle.value,
                                .released = memory.mark(state, handle.value, Released),
                                .given = handle.given};
  happen(state, std::move(event));
}

Term Interpreter::callCuda(State &state, const Call &made) {
  const Api &api = *made.callee->api;
  const size_t needed = llvm::find(llvm::reverse(api.roles), Role::Out).base() - api.roles.begin();
  if (made.arguments.size() < needed || made.callee->parameters().size() < needed)
    return callLibrary(state, made);
  const Term status = statusOf(made);
  checkOutParameters(made);
  for (const auto [argument, role] : llvm::zip(made.arguments, api.roles))
    if (role == Role::Stream || role == Role::Event)
      useHandle(state, api.name, made.site, argument);
  const auto aliasOf = [&](Role role) {
    return terms.tag(made.at(role).value, Tag::DeviceView, made.site);
  };
  switch (api.effect) {
  case Effect::Allocate: {
    const size_t before = allocations.size();
    allocate(state, made);
    if (allocations.size() > before)
      terms.objectOf(allocations.back())->exists =
          terms.both(state.reach, terms.equal(status, kFalse));
    break;
  }
  case Effect::Release: {
    // A release that has failed may be tried again, as by a macro that repeats its argument.
    const Argument pointer = made.at(Role::Pointer);
    const Term earlier = releaseStatuses.lookup(pointer.value);
    if (earlier != kFalse && terms.implies(state.path, terms.truth(earlier)))
      markBuffer(state, pointer.value, Released, terms.symbol());
    else
      releaseStatuses[pointer.value] = status;
    release(state, made, pointer, api.family);
    break;
  }
  case Effect::Copy:
  case Effect::Fill:
    transfer(state, made);
    break;
  case Effect::Register:
  case Effect::Unregister:
    registration(state, made, api.effect == Effect::Register ? Event::Register : Event::Unregister);
    break;
  case Effect::Launch:
    launchByCall(state, made);
    break;
  case Effect::Configure:
    configure(state, made);
    break;
  case Effect::Reset:
    reset(state, terms.site(made.site), allocations.size());
    break;
  case Effect::Alias:
  case Effect::None:
    if (const Argument symbol = made.at(Role::Symbol); symbol.value != kAbsent) {
      Event event{.kind = Event::Transfer, .site = made.site, .name = api.name};
      event.uses[Event::kSource] = {.pointer = symbol.value,
                                    .held = heldAt(state, symbol),
                                    .side = Side::Symbol,
                                    .given = symbol.given};
      happen(state, std::move(event));
    } else if (api.has(Role::Pointer)) {
      registration(state, made, Event::Map);
    }
    for (const auto [argument, role] : llvm::zip(made.arguments, api.roles))
      if (role == Role::Out)
        memory.store(state, argument.value, kPointerBytes,
                     aliasOf(api.has(Role::Symbol) ? Role::Symbol : Role::Pointer));
      else if (role == Role::Other)
        mayWrite(state, argument, Shared, false);
  }
  noteCall(state, made);
  return status;
}

} // namespace cuvet::analysis
