// The allocations, or the handles, that a program has, and the latest of those that it had.
//
// Records never overlap: a new one displaces whatever was known about its addresses. Released
// records are bounded in number, so that memory stays flat. An address with no record is unknown.
// Like all of the state layer, this knows no CUDA and takes no locks.
#pragma once

#include "checks/facts.h"

#include <cstdint>
#include <deque>
#include <map>
#include <memory>

namespace cuvet::runtime {

using Address = uint64_t;
/// A context, stream, module or other opaque value of the driver's.
using Handle = uint64_t;

struct Kernel;

struct Allocation {
  /// How the addresses came to be, where that changes what can be concluded about them.
  enum class Kind : uint8_t {
    Plain,
    Pooled,     ///< Stream-ordered: it belongs to a pool, and outlives its context.
    Mapped,     ///< Virtual memory management: a neighbouring mapping may continue it.
    Registered, ///< The program's own host memory, which may go on past the range.
    Symbol,     ///< A module's variable.
    Imported,   ///< Another process's or another API's, which may write it at any time.
  };

  Address base = 0;
  uint64_t bytes = 1;
  uint64_t pitch = 0;
  uint64_t rowBytes = 0; ///< Of a pitched allocation, for as long as the rest of a row is padding.
  bool copiedByRows = false; ///< So the program does take it for pitched.
  Space space = Space::Unknown;
  Family family = Family::Unknown;
  Kind kind = Kind::Plain;
  std::string_view allocator;
  SiteId origin = kNoSite;
  Address variable = 0; ///< Where the program had the result stored.
  Handle context = 0;
  int device = 0;
  bool shared = false; ///< Of an event: other processes may record it.

  SiteId freed = kNoSite;
  Life life = Life::Live;
  bool tornDown = false;
  uint64_t launchesBeforeRelease = 0;

  uint32_t redZoneBytes = 0;
  uint32_t paddingBytes = 0; ///< That fill the last page of host memory, or an exporter's zone.
  bool guarded = false;      ///< It is held back when it is freed.
  bool quarantined = false;
  bool zoneExplained = false;  ///< A change to its red zone needs no finding of its own.
  SiteId lastLaunch = kNoSite; ///< The latest to be given a pointer into it.
  std::shared_ptr<const Kernel> lastKernel;

  /// Nothing has written outside these offsets, for as long as `State::unseenWork` keeps its value.
  struct Written {
    uint64_t unseenWork = 0;
    uint64_t begin = UINT64_MAX;
    uint64_t end = 0;
  };
  std::optional<Written> written;
  /// The finding of a read of it while it was unwritten, which a later write shows to be a warm-up.
  std::optional<uint32_t> earlyRead;

  /// Only host code has written it, for as long as `State::unseenWork` has this value.
  std::optional<uint64_t> hostOnly;
  bool protectedByProgram = false; ///< So --deep neither protects nor reads it.
  bool blocksHost = false; ///< Its copies and fills wait, by CU_POINTER_ATTRIBUTE_SYNC_MEMOPS.

  uint64_t serial = 0;     ///< Tells it from other records that have had this address.
  uint64_t usedAfter = 0;  ///< The latest serial when the program last passed it to CUDA.
  bool referenced = false; ///< The program's memory held its address at exit.

  /// What the driver has given beyond what the program asked for.
  uint32_t extraBytes() const { return redZoneBytes + paddingBytes; }
  bool isOnHost() const { return space == Space::Pinned || space == Space::Managed; }
  bool contains(Address address) const { return address - base < bytes; }
  /// What a rule may know about a pointer that was derived from this allocation.
  Pointer factsAt(Address address) const;
};

class AllocationMap {
public:
  static constexpr size_t kRememberedReleases = 4096;

  Allocation &add(Allocation allocation);
  void forget(Address base, uint64_t bytes);

  /// Marks a record as released. This may drop older released records, but no others.
  void release(Allocation &allocation, SiteId site);

  void noteUse(Allocation &allocation) const { allocation.usedAfter = serials; }

  Allocation *find(Address address);
  /// The first record that overlaps a range.
  Allocation *findOverlap(Address base, uint64_t bytes);
  /// The live record that starts or ends closest to an address, within `reach` bytes.
  Allocation *findNear(Address address, uint64_t reach);
  /// The live record that holds an address with these low 32 bits.
  Allocation *findByLowHalf(uint32_t low);

  template <class Visitor> void forEach(Visitor visit) {
    for (auto &[base, allocation] : records)
      visit(allocation);
  }
  template <class Predicate> void forgetIf(Predicate matches) {
    std::erase_if(records, [&](const auto &record) { return matches(record.second); });
  }

  size_t size() const { return records.size(); }

private:
  using Records = std::map<Address, Allocation>;

  /// The first record that ends after an address.
  Records::iterator firstAfter(Address address);

  Records records;
  std::deque<std::pair<Address, uint64_t>> released; ///< Bases and serials, oldest first.
  uint64_t serials = 0;
};

} // namespace cuvet::runtime
