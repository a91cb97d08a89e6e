#include "tool/analysis/witness.h"

#include "checks/rules.h"
#include "checks/wording.h"
#include "tool/analysis/region.h"

namespace cuvet::analysis {
namespace {

bool isAboutLifetime(const Verdict &verdict) {
  return verdict &&
         (verdict->check == Check::UseAfterFree || verdict->check == Check::UseAfterTeardown);
}

/// Where a fault points: at the operand that it blames, if the user wrote one there.
SiteId siteOf(const Event &event, const Fault &fault, size_t blamed) {
  const Given *given = &event.uses[blamed].given;
  switch (fault.blame) {
  case Blame::Destination:
    given = &event.uses[Event::kDestination].given;
    break;
  case Blame::Source:
    given = &event.uses[event.kind == Event::Transfer ? Event::kSource : 0].given;
    break;
  case Blame::Size:
  case Blame::Grid:
    given = &event.settings[0];
    break;
  case Blame::Value:
  case Blame::Block:
    given = &event.settings[1];
    break;
  case Blame::Kind:
    // A wrapper's kind is right for the callers that use it rightly.
    if (event.calls.empty() || !given->direct)
      given = &event.settings[2];
    break;
  case Blame::Shared:
    given = &event.settings[2];
    break;
  case Blame::Call:
    break;
  }
  return given->direct && given->site != kNoSite ? given->site : event.site;
}

/// The member of a copy's descriptor that holds an operand.
std::string memberOf(std::string_view descriptor, bool written, std::optional<Side> side) {
  return cat("'",
             descriptor.starts_with('&') ? cat(descriptor.substr(1), ".") : cat(descriptor, "->"),
             written ? "dst" : "src",
             !side                 ? "Ptr"
             : side == Side::Array ? "Array"
             : side == Side::Host  ? "Host"
                                   : "Device",
             "'");
}

} // namespace

std::optional<bool> Witness::flagOf(Term mark) const {
  const std::optional<int64_t> value = terms.valueOf(mark);
  return value ? std::optional(*value != 0) : std::nullopt;
}

Pointer Witness::pointerOf(const Use &use, bool exact) {
  Pointer pointer{.name = findings.quote(use.given.site)};
  const Address address = terms.split(use.pointer);
  const Node base = terms[address.base];
  if (base.kind == Kind::Unset || terms.valueOf(address.base) == 0) {
    if (exact) {
      pointer.space = base.kind == Kind::Unset ? Space::Unset : Space::Null;
      pointer.origin = base.kind == Kind::Unset || base.kind == Kind::Constant ? base.a : kNoSite;
    }
    return pointer;
  }
  if (const Object *object = terms.objectOf(address.base)) {
    pointer.space = object->space;
    pointer.family = object->family;
    pointer.allocator = object->allocator;
    pointer.origin = object->origin;
    if (object->space == Space::Literal)
      pointer.place = object->name;
    if (exact) {
      pointer.extent = terms.valueOf(terms.assuming(object->extent, given));
      pointer.offset =
          object->vague && object->extent == kAbsent ? std::nullopt : terms.valueOf(address.offset);
    }
    if (address.truncated != kNoSite && object->family >= Family::Device)
      pointer.truncated = address.truncated;
  } else if (terms.findTag(address, Tag::InHostContainer)) {
    pointer.space = Space::Heap;
    pointer.family = Family::Container;
  } else if (terms.findTag(address, Tag::InDeviceContainer)) {
    pointer.space = Space::Device;
    pointer.family = Family::Container;
  }
  if (terms.findTag(address, Tag::DeviceView) && pointer.space != Space::Managed)
    pointer.space =
        isPageable(pointer.space) || pointer.space == Space::Pinned ? Space::Pinned : Space::Device;
  // Registered memory keeps its allocator, but the device can reach it.
  if (isPageable(pointer.space) && program.registersMemory && flagOf(use.registered) != false)
    pointer.space = Space::Pinned;

  if (const std::optional<int64_t> released = exact ? terms.valueOf(use.released) : std::nullopt) {
    pointer.life = *released == 0 ? Life::Live : Life::Freed;
    pointer.freed = std::abs(*released);
    pointer.tornDown = *released < 0;
  }
  pointer.held = heldBy(use, pointer);
  return pointer;
}

std::optional<Held> Witness::heldBy(const Use &use, const Pointer &pointer) {
  const Type &type = program.types[use.given.type];
  const bool written = use.given.flags & (ir::Argument::AddressOf | ir::Argument::AddressOfElement);
  if (use.held == kAbsent || type.kind != ir::TypeKind::Pointer)
    return std::nullopt;
  const Pointer target = pointerOf({.pointer = use.held, .registered = kFalse});
  const bool lone = pointer.extent == kPointerBytes && pointer.family == Family::None;
  const Object *holder = terms.objectOf(terms.split(use.pointer).base);
  const bool member = holder && program.types[holder->element].kind == ir::TypeKind::Record;
  std::string_view name = program.spelling(use.given.site);
  if (isContainer(program.types[type.element]) && target.family == Family::Container &&
      name.starts_with('&'))
    return Held{target.space,
                program.keep(cat(name.substr(1),
                                 target.space == Space::Device ? ".data().get()" : ".data()")),
                target.origin};
  if (!program.types[type.element].isAddress() || !(written || lone || member))
    return std::nullopt;
  if (name.starts_with('&'))
    name = name.substr(name.find_first_not_of("& "));
  else if (!written)
    name = program.keep(cat("*", name));
  else if (target.space != Space::Symbol)
    return std::nullopt;
  const bool blank = target.space == Space::Null || target.space == Space::Unset;
  return Held{blank ? Space::Unknown : target.space, name, blank ? kNoSite : target.origin};
}

/// Blames the callee that left a pointer unset, where there is one.
Verdict Witness::forgotten(const Use &use, Verdict verdict) {
  const Node *tag = terms.findTag(terms.split(use.pointer), Tag::Forgotten);
  if (!tag || !verdict || verdict->check != Check::UnallocatedPointer)
    return verdict;
  return rules::unsetOutParameter(
      {findings.quote(use.given.site), tag->c, static_cast<SiteId>(tag->number)});
}

/// Memory that only the host's own code releases and uses is another tool's business.
void Witness::forgetHostRelease(Pointer &pointer) const {
  if (pointer.space == Space::Unknown && pointer.life == Life::Freed &&
      !program.spelling(pointer.freed).starts_with("cu"))
    pointer.life = Life::Unknown;
}

Verdict Witness::examineAccess(const Event &event) {
  Use use = event.uses[0];
  if (!event.is(Event::Launched))
    use.registered = kFalse;
  Pointer pointer = pointerOf(use, !event.is(Event::Widened));
  if (!event.is(Event::Launched))
    forgetHostRelease(pointer);
  const Address address = terms.split(use.pointer);
  const auto siteOfTag = [&](Tag tag) {
    const Node *node = terms.findTag(address, tag);
    return node ? std::optional<SiteId>(node->c) : std::nullopt;
  };
  if (!event.is(Event::Launched))
    return judge(
        HostAccess{pointer, event.is(Event::Writes), event.name, siteOfTag(Tag::Downloaded)});

  const KernelAccess access{.kernel = event.name,
                            .pointer = pointer,
                            .access = event.access,
                            .uploaded = siteOfTag(Tag::Uploaded),
                            .written = event.is(Event::Writes),
                            .width = terms.valueOf(event.numbers[Event::Width]).value_or(1)};
  if (event.is(Event::MayReachPageable) && isPageable(pointer.space) && !pointer.held)
    return std::nullopt;
  Verdict verdict = forgotten(use, judge(access));
  if (event.is(Event::Unseen))
    return isAboutLifetime(verdict) || pointer.truncated ? verdict : std::nullopt;
  if (!verdict)
    verdict = examineThreads(event, access);
  if (!verdict)
    verdict = examineAnyLength(event, access);
  if (!verdict && !access.written && !event.is(Event::Widened))
    verdict =
        rules::uninitializedRead({event.name, true, pointer, flagOf(use.written), event.access});
  return verdict;
}

Verdict Witness::examineTransfer(const Event &event, bool settled, size_t &blamed) {
  const bool exact = !event.is(Event::Widened);
  const std::optional<int64_t> kind = terms.valueOf(event.numbers[Event::Direction]);
  const Direction direction = kind >= 0 && kind < static_cast<int64_t>(Direction::Inferred)
                                  ? static_cast<Direction>(*kind)
                                  : Direction::Inferred;
  Transfer transfer{.call = event.name,
                    .hasKind = event.is(Event::HasKind),
                    .width = terms.valueOf(
                        terms.multiply(event.numbers[Event::Width], terms.constant(event.unit))),
                    .rows = terms.valueOf(event.numbers[Event::Rows])};
  for (const size_t index : {Event::kDestination, Event::kSource}) {
    const Use &use = event.uses[index];
    if (use.pointer == kAbsent)
      continue;
    const bool written = index == Event::kDestination;
    Operand operand{
        .pointer = pointerOf(use, exact),
        .side = use.side.value_or(written ? destinationSide(direction) : sourceSide(direction)),
        .written = written,
        .start = terms.valueOf(use.start),
        .pitch = terms.valueOf(use.pitch),
        .overruns = exact && overruns(event, use)};
    if (event.is(Event::Described))
      operand.pointer.name =
          program.keep(memberOf(program.spelling(use.given.site), written, use.side));
    // The member that `&s.p` names is no larger than a variable would be, and a vector holds no
    // elements.
    const std::optional<Element> scale = scaleOf(event.numbers[Event::Width]);
    const Type &holder = program.types[program.types[use.given.type].element];
    if (operand.pointer.held &&
        (isContainer(holder) ? !scale || scale->name != holder.name
                             : (use.given.flags & ir::Argument::AddressOf) && scale &&
                                   scale->name == program.types[holder.element].name &&
                                   transfer.width.value_or(kEndless) > kPointerBytes)) {
      operand.pointer.extent = kPointerBytes;
      operand.overruns = true;
    }
    (written ? transfer.destination : transfer.source) = operand;
  }

  Verdict verdict = event.kind == Event::Transfer ? judge(transfer) : std::nullopt;
  if (verdict && verdict->check == Check::CopyDirection)
    blamed = transfer.destination->side == Side::Host
                 ? transfer.destination->pointer.space != Space::Device
                 : !isPageable(transfer.destination->pointer.space);
  else if (verdict)
    blamed = verdict->blame == Blame::Source;
  if (event.is(Event::Unseen) && verdict && verdict->check == Check::UnallocatedPointer)
    return std::nullopt;
  if (verdict && verdict->check != Check::CopyOutOfBounds)
    return forgotten(event.uses[blamed], verdict);

  // A mistake in the size says more than the overrun that it causes, which makes it certain.
  for (const size_t index : {Event::kDestination, Event::kSource}) {
    if (event.uses[index].pointer == kAbsent || event.numbers[Event::Width] == kAbsent)
      continue;
    Verdict cause = examinePitch(event, index);
    if (!cause)
      cause = examineSize(event, index);
    if (!cause)
      continue;
    blamed = index;
    cause->severity = verdict ? Severity::Error : cause->severity;
    return cause;
  }
  if (verdict)
    return verdict;

  if (const Term value = event.numbers[Event::Value];
      value != kAbsent && (settled || !terms.has(value, HasInput)))
    verdict = rules::memsetValue({event.name, findings.quote(event.settings[1].site),
                                  program.types[event.settings[1].type].kind == ir::TypeKind::Float,
                                  terms.valueOf(value)});
  // A copy within the device passes its bytes on, and does not look at them.
  const Operand *to = transfer.destination ? &*transfer.destination : nullptr;
  const bool download = to && (to->side == Side::Host || isPageable(to->pointer.space) ||
                               to->pointer.space == Space::Pinned);
  if (!verdict && exact && download && transfer.source && transfer.width != 0)
    verdict = rules::uninitializedRead(
        {event.name, false, transfer.source->pointer, flagOf(event.uses[Event::kSource].written)});
  return verdict;
}

Verdict Witness::examineRegistration(const Event &event, Registration::Action action) {
  Use use = event.uses[0];
  const std::optional<int64_t> site =
      event.is(Event::Widened) ? std::nullopt : terms.valueOf(use.registered);
  use.registered = kFalse;
  const Pointer pointer = pointerOf(use);
  Registration facts{.call = event.name, .action = action, .pointer = pointer};
  // Only a registration from the start of a buffer is tracked, and its length is not.
  if (site && (action != Registration::Action::Register || pointer.offset == 0 || *site == 0)) {
    facts.registered = *site != 0;
    facts.registration = *site;
    facts.offset = pointer.offset;
  }
  return pointer.space == Space::Null || pointer.space == Space::Unset ? std::nullopt
                                                                       : judge(facts);
}

Verdict Witness::examineRelease(const Event &event, SiteId &site) {
  const Use &use = event.uses[0];
  const bool exact = !event.is(Event::Widened);
  Use unregistered = use;
  unregistered.registered = kFalse;
  Pointer pointer = pointerOf(unregistered, exact);
  if (event.family < Family::Device)
    forgetHostRelease(pointer);
  if (Verdict verdict = judge(Release{event.name, event.family, pointer}))
    return forgotten(use, verdict);
  if (Verdict verdict = examineRegistration(event, Registration::Action::Free))
    return verdict;
  const std::optional<int64_t> upload = terms.valueOf(event.numbers[Event::Replaced]);
  const std::optional<int64_t> launch = terms.valueOf(event.numbers[Event::Output]);
  if (!exact || !(upload > 0 && launch > 0))
    return std::nullopt;
  site = *upload;
  return rules::overwrittenResult({static_cast<SiteId>(*launch), event.site});
}

std::optional<Charge> Witness::examine(const Event &event, bool settled) {
  size_t blamed = 0;
  SiteId site = kNoSite;
  Verdict verdict;
  switch (event.kind) {
  case Event::Access:
    verdict = examineAccess(event);
    break;
  case Event::Transfer:
  case Event::Allocation:
    verdict = examineTransfer(event, settled, blamed);
    break;
  case Event::Release:
    verdict = examineRelease(event, site);
    break;
  case Event::Register:
    verdict = examineRegistration(event, Registration::Action::Register);
    break;
  case Event::Unregister:
    verdict = examineRegistration(event, Registration::Action::Unregister);
    break;
  case Event::Map:
    verdict = examineRegistration(event, Registration::Action::Map);
    break;
  case Event::Shape:
    verdict = examineShape(event);
  }
  if (!verdict)
    return std::nullopt;

  Charge charge{*verdict, site != kNoSite ? site : siteOf(event, *verdict, blamed)};
  if (verdict->blame == Blame::Kind && charge.site != event.settings[2].site)
    charge.fault.replacement.clear();
  if (site == kNoSite)
    charge.fault.note(event.site, event.is(Event::Launched) || event.kind == Event::Shape
                                      ? "the launch is here"
                                  : event.name.empty() ? std::string("the access is here")
                                                       : cat(event.name, " is called here"));
  if (const Object *object = terms.objectOf(terms.split(event.uses[blamed].pointer).base))
    charge.fault.note(object->via, "it comes from this call");
  for (const SiteId call : event.calls)
    charge.fault.note(call, "this call leads there");
  return charge;
}

} // namespace cuvet::analysis
