// All that the runtime remembers about a program's use of CUDA.
#pragma once

#include "runtime/state/allocation_map.h"
#include "runtime/state/clones.h"
#include "runtime/state/history.h"
#include "runtime/state/kernel.h"
#include "runtime/state/launch_log.h"
#include "runtime/state/quarantine.h"
#include "runtime/state/stack_depot.h"
#include "runtime/state/uploads.h"

#include <set>
#include <unordered_map>

namespace cuvet::runtime {

struct Context {
  Handle handle = 0;
  int device = 0;
  unsigned architecture = 0;
  int multiprocessors = 0;
  bool pageableAccess = false;
  bool concurrentManagedAccess = false;
  bool faulted = false;
  bool waitedInVain = false; ///< For work to end that may be waiting for the host.
  Handle ownStream = 0;      ///< The runtime's own.
};

/// The point in a stream at which an event was recorded.
struct Marker {
  Handle context = 0;
  Handle stream = 0;
  uint64_t launchesBefore = 0;
};

/// One end of a copy or a fill.
struct Buffer {
  Address address = 0;
  Side side = Side::Either;
  int64_t start = 0; ///< Bytes from the address to the first one touched.
  std::optional<int64_t> pitch;
  /// In an array, whose handle is the address: the bytes, rows and layers that come before the
  /// copy.
  std::array<uint64_t, 3> position{};
};

/// A copy, or a fill, which has no source.
struct Movement {
  Buffer destination;
  std::optional<Buffer> source;
  uint64_t width = 0;
  uint64_t rows = 1; ///< Over all layers.
  uint64_t layers = 1;
  bool readsInOrder = true; ///< A batch may have its source read at another time.

  /// After the last byte that it touches in one of its buffers.
  Address endOf(const Buffer &buffer) const {
    return buffer.address + buffer.start + (rows - 1) * buffer.pitch.value_or(0) + width;
  }
};

/// The work of an executable graph, with that of its child graphs.
struct Graph {
  /// Following the order of a node costs as much as of a launch of its own.
  static constexpr size_t kMostOrderedNodes = 64;

  struct Node {
    Handle handle = 0;
    LaunchRecord launch; ///< With no kernel for another kind of node.
    std::optional<Movement> movement;
    bool enabled = true;
    std::vector<size_t> after; ///< The earlier nodes that it waits for.
  };

  std::vector<Node> nodes;
  bool hasEdges = true; ///< Only a small graph's are read.
  bool orders = false;  ///< It has nodes that order other work: events, callbacks, semaphores.
};

/// A graph's node as part of one launch of that graph.
LaunchRecord asLaunched(const LaunchRecord &node, const LaunchRecord &launch);

struct GraphInstance {
  std::shared_ptr<const Graph> graph;
  /// What the program has done to nodes since `graph` was made, by their handles.
  struct Change {
    std::optional<Graph::Node> work;
    std::optional<bool> enabled;
  };
  std::map<Handle, Change> changes;
  bool outdated = false; ///< Only its kernels are known, and not their arguments.
  bool outdatedNoted = false;
  bool mayWait = false;     ///< As for a launch.
  bool signalsHost = false; ///< The host may learn of its progress by polling memory.
  bool replaced = false;    ///< Since its last launch.
  uint64_t updates = 0;
  std::optional<uint64_t> releasesWhenChecked;
  uint64_t launches = 0;

  // For --deep.
  std::map<Handle, CheckedLaunch> checked; ///< The nodes that run instrumented.
  LaunchRecord latest;

  /// Makes `graph` show the changes.
  void applyChanges();
  void giveUp();
  /// A node that runs instrumented, as part of the graph's latest launch.
  CheckedLaunch asLaunched(CheckedLaunch node) const;
};

/// Whether the family's values are handles, and not addresses.
constexpr bool isOpaque(Family family) {
  return family == Family::Array || family == Family::MipmappedArray || family == Family::Stream ||
         family == Family::Event;
}

struct State {
  AllocationMap memory;
  AllocationMap handles; ///< Arrays, streams and events, as one byte each.
  StackDepot stacks;
  LaunchLog launches;
  Uploads uploads;
  History history;
  std::unordered_map<Handle, Quarantine> quarantines; ///< By context.
  RedZoneBudget redZones;
  Rounds zoneReads; ///< By kernel and site.
  uint64_t paddingBytes = 0;
  uint64_t releases = 0;
  uint64_t guardChanges = 0; ///< Grows when a red zone or a block in quarantine comes or goes.
  uint64_t unseenWork = 0;   ///< Grows with any work that may write anywhere.

  std::unordered_map<SiteId, bool> frameworkSites;
  std::unordered_map<Handle, Context> contexts;
  std::unordered_map<Handle, DeepContext> deep;
  std::unordered_map<int, Handle> primaryContexts;
  /// The device of each green context, by both of its handles.
  std::unordered_map<Handle, int> greenContexts;
  std::set<std::pair<int, int>> peers; ///< The first device may reach the second.
  std::unordered_map<Handle, std::shared_ptr<Image>> images;
  std::unordered_map<Handle, std::shared_ptr<Kernel>> kernels;
  std::unordered_multimap<Handle, Address> symbols; ///< The variables of each module.
  std::unordered_map<Handle, Address> resources;    ///< Where each graphics resource is mapped.
  std::unordered_map<Handle, Marker> events;
  std::unordered_map<Handle, GraphInstance> graphs;

  AllocationMap &mapOf(Family family) { return isOpaque(family) ? handles : memory; }
  void release(Allocation &allocation, SiteId site);
  /// Ends all that a context owns.
  void tearDown(Handle context, SiteId site);
  void unloadModule(Handle module);
  /// Drops every record, but for the blocks in quarantine, which are the runtime's own.
  void forgetAll();
};

} // namespace cuvet::runtime
