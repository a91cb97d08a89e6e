// The bindings here stop compiling when a type gains a member that is not kept.
#include "tool/analysis/record.h"

#include "tool/analysis/codec.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {
namespace {

template <class Io> void transfer(Io &io, Node &node, Term self) {
  auto &[kind, traits, weight, a, b, c, number] = node;
  io.numbers(kind, traits, weight);
  // An operand is seldom far back.
  const std::array operands{&a, &b, &c};
  for (Term *operand : llvm::ArrayRef(operands).take_front(operandCount(kind))) {
    Term back = self - *operand;
    io.number(back);
    *operand = self - back;
  }
  const auto id = [&](auto visit) {
    auto narrow = static_cast<uint32_t>(std::abs(number));
    bool negative = number < 0;
    visit(narrow);
    io.number(negative);
    number = negative ? -int64_t{narrow} : narrow;
  };
  switch (kind) {
  case Kind::Constant:
  case Kind::Unset:
    io.site(a);
    return io.number(number);
  case Kind::SizeOf:
    io.type(a);
    return io.number(number);
  case Kind::Function:
    return id([&](RoutineId &routine) { io.routine(routine); });
  case Kind::Wrap:
    io.site(c);
    return io.numbers(b, number);
  case Kind::Tag:
  case Kind::Site:
    io.number(b);
    io.site(c);
    return id([&](SiteId &site) { io.site(site); });
  case Kind::Symbol:
  case Kind::Status:
    return io.numbers(a, number);
  case Kind::Initial:
  case Kind::Mark:
    return io.numbers(b, number);
  default:
    return io.number(number);
  }
}

template <class Io> void transfer(Io &io, Object &object) {
  auto &[space, family, allocator, name, extent, rowBytes, exists, origin, via, element, global,
         field, storage, vague] = object;
  io.numbers(space, family, extent, rowBytes, exists, storage, vague);
  io.text(allocator);
  io.text(name);
  io.sites(origin, via);
  io.type(element);
  io.global(global);
  io.field(field);
}

template <class Io> void transfer(Io &io, Given &given) {
  auto &[site, type, flags, direct] = given;
  io.site(site);
  io.type(type);
  io.numbers(flags, direct);
}

template <class Io> void transfer(Io &io, Use &use) {
  auto &[pointer, released, registered, written, held, start, pitch, side, given] = use;
  io.numbers(pointer, released, registered, written, held, start, pitch);
  io.optional(side, [&](Side &known) { io.number(known); });
  transfer(io, given);
}

template <class Io> void transfer(Io &io, Event &event) {
  auto &[kind, family, unit, alignment, flags, maxThreads, site, access, name, guard, proviso, uses,
         numbers, settings, calls] = event;
  io.numbers(kind, family, unit, alignment, flags, maxThreads, guard, proviso);
  io.sites(site, access);
  io.text(name);
  for (Use &use : uses)
    transfer(io, use);
  for (Term &number : numbers)
    io.number(number);
  for (Given &given : settings)
    transfer(io, given);
  io.list(calls, [&](SiteId &call) { io.site(call); });
}

template <class Io> void transfer(Io &io, Step &step) {
  auto &[kind, touch, operand, target, bytes, stream, registered, guard] = step;
  auto &[by, name, streamName, written, atomic, site] = touch;
  io.numbers(kind, target, bytes, stream, registered, guard, by, written, atomic);
  io.sites(operand, site);
  io.text(name);
  io.text(streamName);
}

template <class Io> void transfer(Io &io, Region &region) {
  // Its owner was a state of the function that made it.
  auto &[rest, cells, spreads, marks, owner] = region;
  io.number(rest);
  io.list(cells, [&](Cell &cell) {
    auto &[offset, size, value, run, end] = cell;
    io.numbers(offset, size, value, run, end);
  });
  io.list(spreads, [&](Spread &spread) {
    auto &[offset, value, footprint, latest] = spread;
    auto &[first, size, stride, window, period] = footprint;
    io.numbers(offset, value, latest, first, size, stride, window, period);
  });
  for (Term &mark : marks)
    io.number(mark);
}

template <class Io> void transfer(Io &io, Summary &summary) {
  auto &[terms, events, trace, regions, loads, result, returns, reset, unwritten, allocation,
         deviceSwitches, clobbers, mayFail, opaque] = summary;
  terms.exchange([&](std::vector<Node> &nodes, std::deque<Object> &objects, int64_t &symbols) {
    io.list(nodes, [&](Node &node) { transfer(io, node, &node - nodes.data()); });
    io.list(objects, [&](Object &object) { transfer(io, object); });
    io.number(symbols);
  });
  io.list(events, [&](Event &event) { transfer(io, event); });
  io.list(trace, [&](Step &step) { transfer(io, step); });
  io.list(regions, [&](std::pair<Term, Region> &entry) {
    io.number(entry.first);
    transfer(io, entry.second);
  });
  auto loaded = llvm::to_vector(llvm::make_first_range(loads));
  llvm::sort(loaded);
  io.list(loaded, [&](Term &term) {
    io.number(term);
    auto &[field, site] = loads[term];
    io.field(field);
    io.site(site);
  });
  io.list(unwritten, [&](uint32_t &index) { io.number(index); });
  io.site(allocation);
  io.numbers(result, returns, reset, deviceSwitches, clobbers, mayFail, opaque);
}

template <class Io> void transfer(Io &io, Charge &charge) {
  auto &[fault, site] = charge;
  auto &[check, severity, message, blame, replacement, notes] = fault;
  io.site(site);
  io.numbers(check, severity, blame);
  io.text(message);
  io.text(replacement);
  io.list(notes, [&](Fault::Remark &remark) {
    io.site(remark.site);
    io.text(remark.message);
  });
}

template <class Io> void transfer(Io &io, Member &member) {
  auto &[holds, stored, mixed, released, kept, constructed, cleared] = member;
  io.optional(holds, [&](Object &object) { transfer(io, object); });
  io.sites(stored, released);
  io.numbers(mixed, kept, constructed, cleared);
}

/// All but its summary.
template <class Io> void transfer(Io &io, Record &record) {
  auto &[charges, leaks, members, usedMembers, whole, mayFail, reached, provisional, summaryHash,
         summary] = record;
  io.list(charges, [&](Charge &charge) { transfer(io, charge); });
  io.list(leaks, [&](PendingLeak &leak) {
    transfer(io, leak.charge);
    io.field(leak.field);
  });
  io.list(members, [&](std::pair<FieldId, Member> &entry) {
    io.field(entry.first);
    transfer(io, entry.second);
  });
  io.list(usedMembers, [&](FieldId &field) { io.field(field); });
  io.list(reached, [&](std::pair<RoutineId, ir::Hash> &entry) {
    io.routine(entry.first);
    io.number(entry.second);
  });
  io.numbers(whole, mayFail, provisional, summaryHash);
}

} // namespace

void Record::setSummary(const Program &program, Summary &made) {
  Encoder encoder(program);
  transfer(encoder, made);
  mayFail = made.mayFail;
  summaryHash = ir::hashOf(encoder.out.bytes);
  summary = cache::Blob::of(cache::compress(encoder.out.bytes));
}

Summary Record::readSummary(const Program &program) const {
  const std::string bytes = cache::decompress(summary.bytes).value_or("");
  Decoder decoder(program, bytes);
  Summary read;
  transfer(decoder, read);
  if (!decoder.in.finished())
    llvm::report_fatal_error("a function's summary is damaged");
  return read;
}

std::string Record::encode(const Program &program) {
  Encoder encoder(program);
  transfer(encoder, *this);
  return std::move(encoder.out.text(summary.bytes).bytes);
}

Record Record::decode(const Program &program, const cache::Blob &blob) {
  Decoder decoder(program, blob.bytes);
  Record record;
  transfer(decoder, record);
  record.summary = {blob.owner, decoder.in.text()};
  record.provisional |= !decoder.in.finished();
  return record;
}

} // namespace cuvet::analysis
