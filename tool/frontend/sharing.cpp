#include "tool/frontend/sharing.h"

#include "checks/wording.h"
#include "tool/cache/bytes.h"
#include "tool/frontend/parsed.h"
#include "tool/frontend/precompile.h"
#include "tool/frontend/probe.h"
#include "tool/project/files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

#include <ctime>
#include <map>

namespace cuvet::frontend {
namespace {

/// Each layer of a chain adds to the time that a parse takes to start.
constexpr size_t kLongestChain = 5;
/// A run on so few files is likely to be repeated after an edit.
constexpr size_t kFewFiles = 2;
/// Starting a process costs as much as a probe.
constexpr size_t kProbesPerWorker = 16;
constexpr size_t kMostListed = 64;
constexpr size_t kMostUsersLayers = 3;
/// So many of the user's tokens take about as long as a standard C++ header.
constexpr unsigned kTokensPerWeight = 5000;

/// One pass over one unit.
struct Reader {
  const project::Unit *unit = nullptr;
  bool devicePass = false;
  /// Those that its chain does not hold yet.
  std::vector<LibraryHeader> headers;
  llvm::ArrayRef<Opening> openings;
  Chain *chain = nullptr;
  /// The device pass's chain, for as long as it has the same layers.
  Chain *follower = nullptr;
  /// Stands for its base and its chain's bytes.
  std::string identity;
  /// Set once a layer that it needs could not be had.
  bool stuck = false;
  /// How many of the user's tokens its chain holds.
  unsigned tokens = 0;
  /// Stands for all its flags, on which a layer of the user's code depends.
  std::string flags;

  /// What it has in common with the readers that could share its next layer.
  std::string place() const { return identity + (devicePass ? defineAll(unit->deviceMacros) : ""); }
  std::string placeForOpening() const { return place() + flags; }
};

std::string describe(const Opening &opening) {
  return cache::digest(cache::Writer().texts(opening.includes).number(opening.contents).bytes);
}

/// A layer that some readers would like.
struct Wish {
  /// With no headers, it is the prelude.
  std::vector<std::string> headers;
  std::vector<Reader *> readers;
  bool worthMaking = true;
  /// Set for a layer of the user's code.
  const Opening *opening = nullptr;
  const Layer *layer = nullptr;

  std::string key() const {
    const Reader &first = *readers.front();
    return opening ? first.placeForOpening() + describe(*opening)
                   : cache::Writer().text(first.place()).texts(headers).bytes;
  }
};

/// The prelude is read as the host reads it, in either pass.
bool dependsOnSide(const Layer &layer, const project::Unit &unit) {
  return !layer.headers.empty() && llvm::any_of(unit.deviceMacros, [&](llvm::StringRef macro) {
    return layer.mentions(macro.split('=').first);
  });
}

class Sharer {
public:
  Sharer(const Sources &sources, const cache::Store &store, cache::InputChecker &checker,
         Limits limits)
      : sources(sources), store(store), checker(checker), limits(limits) {}

  Shared share(llvm::ArrayRef<const project::Unit *> units) && {
    shared.chains.resize(units.size());
    if (units.size() == 1 && !store)
      return std::move(shared);
    const bool few = store && units.size() <= kFewFiles;
    probeAll(units);

    std::map<std::string, Wish> preludes;
    std::vector<Reader *> active;
    for (Reader &reader : readers)
      (reader.unit->language == project::Language::Cuda ? preludes[reader.identity].readers
                                                        : active)
          .push_back(&reader);
    std::vector<Wish> wishes;
    for (Wish &wish : llvm::make_second_range(preludes)) {
      wish.worthMaking = wish.readers.size() > 1 || (few && (wasWanted(wish) || sources.editing));
      wishes.push_back(std::move(wish));
    }
    llvm::append_range(active, grant(wishes));

    // No one run on a lone file is made to pay for both the prelude and its own headers.
    const bool forLater = few && (!madeAny || sources.editing);
    for (size_t depth = 1; depth < kLongestChain; ++depth) {
      wishes = planNextLayers(active, forLater);
      active = grant(wishes);
    }
    if (store && (!few || forLater))
      keepHeavyHeaders();
    shareOpenings(forLater);
    return std::move(shared);
  }

private:
  /// Precompiles those even for one file, so that it is quick to check after an edit.
  void keepHeavyHeaders() {
    std::vector<Reader *> heavy;
    for (Reader &reader : readers) {
      std::erase_if(reader.headers,
                    [](const LibraryHeader &header) { return header.weight < kHeavy; });
      if (!reader.stuck)
        heavy.push_back(&reader);
    }
    std::vector<Wish> wishes = planNextLayers(heavy, /*forLater=*/true);
    grant(wishes);
  }

  void shareOpenings(bool forLater) {
    for (size_t index = 0, count = readers.size(); index < count; ++index)
      if (readers[index].follower)
        split(readers[index]);
    std::vector<Reader *> active;
    for (Reader &reader : readers) {
      const bool hasPrelude =
          reader.unit->language != project::Language::Cuda || !reader.chain->empty();
      if (hasPrelude && !reader.openings.empty())
        active.push_back(&reader);
    }
    for (size_t depth = 0; depth < kMostUsersLayers; ++depth) {
      std::vector<Wish> wishes;
      for (const auto &[place, here] : byPlace(active, &Reader::placeForOpening))
        llvm::append_range(wishes, planOpenings(place, here, forLater));
      active = grant(wishes);
    }
  }

  /// An opening counts as a header that weighs as much as all that it adds to the chain.
  std::vector<Wish> planOpenings(const std::string &place, llvm::ArrayRef<Reader *> here,
                                 bool forLater) const {
    std::map<std::string, const Opening *> byName;
    std::vector<std::vector<std::string>> ready;
    std::vector<std::vector<LibraryHeader>> files;
    for (const Reader *reader : here) {
      std::vector<LibraryHeader> &file = files.emplace_back();
      for (const Opening &opening : llvm::reverse(reader->openings)) {
        file.push_back({describe(opening), (opening.tokens - reader->tokens) / kTokensPerWeight});
        if (byName.emplace(file.back().name, &opening).second &&
            store.has(place + file.back().name))
          ready.push_back({file.back().name});
      }
    }
    std::vector<Wish> wishes;
    for (const Group &group : groupByHeaders(files, ready, forLater)) {
      const Opening *longest = byName[group.headers.front()];
      Wish &wish = wishes.emplace_back(Wish{.headers = longest->includes, .opening = longest});
      for (const size_t member : group.members)
        wish.readers.push_back(here[member]);
      // A header that is being worked on changes before its layer has paid.
      if (wish.readers.size() == 1 && !sources.editing)
        wish.worthMaking = wasWanted(wish);
    }
    return wishes;
  }

  static std::map<std::string, std::vector<Reader *>>
  byPlace(llvm::ArrayRef<Reader *> active, std::string (Reader::*place)() const) {
    std::map<std::string, std::vector<Reader *>> places;
    for (Reader *reader : active)
      places[(reader->*place)()].push_back(reader);
    return places;
  }

  /// Gives the device pass a reader of its own.
  Reader &split(Reader &host) {
    Reader &device = readers.emplace_back(host);
    device.devicePass = true;
    device.chain = std::exchange(host.follower, nullptr);
    device.follower = nullptr;
    return device;
  }

  void probeAll(llvm::ArrayRef<const project::Unit *> units) {
    probes.resize(units.size());
    runWorkers(
        llvm::divideCeil(units.size(), kProbesPerWorker), limits,
        [&](size_t batch, Send send) {
          for (const project::Unit *unit :
               units.drop_front(batch * kProbesPerWorker).take_front(kProbesPerWorker))
            send(probe(*unit, sources).encode());
        },
        [&](size_t batch, const Outcome &outcome) {
          for (const auto [index, message] : llvm::enumerate(outcome.messages))
            probes[batch * kProbesPerWorker + index] = Probe::decode(message.bytes);
        });

    // A layer holds the paths of its headers, so it is of no use once they have moved.
    const std::string version = frontendVersion() + project::resourceDir();
    for (auto [unit, found, chains] : llvm::zip(units, probes, shared.chains)) {
      const std::string identity = cache::digest(version + describeFlags(baseOf(*unit)));
      readers.push_back({unit, false, found.headers, found.openings, &chains[0],
                         found.differsOnDevice ? &chains[1] : nullptr, identity});
      project::Unit anywhere = *unit;
      anywhere.directory.clear();
      readers.back().flags = cache::digest(describeFlags(anywhere));
    }
  }

  /// A file that is checked only once would gain nothing from a prelude of its own.
  bool wasWanted(const Wish &wish) const {
    const std::string key = "wanted" + wish.key();
    if (store.get(key))
      return true;
    store.put(key, "");
    return false;
  }

  /// The cache lists the sets of headers for which it has layers at each place.
  std::vector<std::vector<std::string>> listed(const std::string &place) const {
    const cache::Blob entry = store.get("list" + place).value_or(cache::Blob());
    cache::Reader reader(entry.bytes);
    std::vector<std::vector<std::string>> sets(reader.count());
    for (std::vector<std::string> &headers : sets)
      headers = reader.texts();
    return sets;
  }

  void list(const std::string &place, const std::vector<std::string> &headers) const {
    std::vector<std::vector<std::string>> sets = listed(place);
    std::erase(sets, headers);
    sets.insert(sets.begin(), headers);
    sets.resize(std::min(sets.size(), kMostListed));
    cache::Writer writer;
    writer.number(sets.size());
    for (const std::vector<std::string> &set : sets)
      writer.texts(set);
    store.put("list" + place, writer.bytes);
  }

  bool isSettled(const Reader &reader) const {
    return llvm::none_of(reader.headers,
                         [](const LibraryHeader &header) { return header.weight > 1; }) &&
           llvm::any_of(reader.openings, [&](const Opening &opening) {
             return store.has(reader.placeForOpening() + describe(opening));
           });
  }

  std::vector<Wish> planNextLayers(llvm::ArrayRef<Reader *> active, bool forLater) const {
    std::vector<Wish> wishes;
    for (const auto &[place, here] : byPlace(active, &Reader::place)) {
      std::vector<std::vector<LibraryHeader>> files;
      for (const Reader *reader : here)
        files.push_back(reader->headers);
      // Another layer here would cost them the one that they have of their own code.
      const bool settled =
          llvm::all_of(here, [&](const Reader *reader) { return isSettled(*reader); });
      for (Group &group : groupByHeaders(files, listed(place), forLater && !settled)) {
        Wish &wish = wishes.emplace_back(std::move(group.headers));
        for (const size_t member : group.members)
          wish.readers.push_back(here[member]);
      }
    }
    return wishes;
  }

  void findInCache(Wish &wish) {
    if (auto entry = store.get(wish.key()))
      if (auto layer = Layer::decode(*entry); layer && checker.unchanged(layer->inputs, {{}, {}}))
        wish.layer = &shared.layers.emplace_back(std::move(*layer));
  }

  std::string precompileFor(const Wish &wish) const {
    const Reader &first = *wish.readers.front();
    Sources below{.buffers = sources.buffers, .layers = *first.chain};
    if (wish.opening) {
      below.devicePass = first.devicePass;
      dropMisfits(*first.unit, below);
      return below.layers == *first.chain ? precompileOpening(*first.unit, below, wish.headers)
                                          : Layer().encode();
    }
    project::Unit base = baseOf(*first.unit);
    if (first.devicePass)
      base.deviceMacros = first.unit->deviceMacros;
    return precompile(base, below, wish.headers);
  }

  void make(llvm::ArrayRef<Wish *> wishes) {
    madeAny |= !wishes.empty();
    runWorkers(
        wishes.size(), limits,
        [&](size_t index, Send send) {
          const Wish &wish = *wishes[index];
          const std::string bytes = precompileFor(wish);
          store.put(wish.key(), bytes);
          send(bytes);
          if (sources.trace)
            llvm::errs() << cat("precompiling ",
                                printable(describeLayer(wish.headers, wish.opening)), ": ",
                                std::clock() * 1000 / CLOCKS_PER_SEC, " ms, for ",
                                counted(wish.readers.size(), "parse"), "\n");
        },
        [&](size_t index, const Outcome &outcome) {
          Wish &wish = *wishes[index];
          auto layer = outcome.messages.empty() ? std::nullopt : Layer::decode(outcome.messages[0]);
          if (!layer)
            return;
          wish.layer = &shared.layers.emplace_back(std::move(*layer));
          if (!wish.opening && !wish.headers.empty() && !wish.layer->precompiled.empty())
            list(wish.readers.front()->place(), wish.headers);
        });
  }

  /// Gives the readers whose chains have grown.
  std::vector<Reader *> grant(std::vector<Wish> &wishes) {
    std::vector<Wish *> missing;
    for (Wish &wish : wishes) {
      findInCache(wish);
      if (!wish.layer && wish.worthMaking)
        missing.push_back(&wish);
    }
    make(missing);

    std::vector<Reader *> granted;
    for (const Wish &wish : wishes) {
      if (!wish.layer || wish.layer->precompiled.empty()) {
        for (Reader *reader : wish.readers)
          reader->stuck = true;
        continue;
      }
      const std::string identity =
          cache::digest(wish.key() + std::to_string(llvm::xxh3_64bits(wish.layer->precompiled)));
      for (Reader *reader : wish.readers) {
        if (reader->follower && dependsOnSide(*wish.layer, *reader->unit))
          granted.push_back(&split(*reader));
        if (reader->follower)
          reader->follower->push_back(wish.layer);
        reader->identity = identity;
        reader->chain->push_back(wish.layer);
        std::erase_if(reader->headers, [&](const LibraryHeader &header) {
          return std::ranges::binary_search(wish.layer->lookups, header.name);
        });
        if (wish.opening) {
          reader->tokens = wish.opening->tokens;
          reader->openings = reader->openings
                                 .drop_until([&](const Opening &opening) {
                                   return opening.includes == wish.headers;
                                 })
                                 .drop_front();
        }
        granted.push_back(reader);
      }
    }
    return granted;
  }

  const Sources &sources;
  const cache::Store &store;
  cache::InputChecker &checker;
  Limits limits;
  Shared shared;
  std::vector<Probe> probes;
  std::deque<Reader> readers;
  bool madeAny = false;
};

} // namespace

Shared shareLayers(llvm::ArrayRef<const project::Unit *> units, const Sources &sources,
                   const cache::Store &store, cache::InputChecker &checker, Limits limits) {
  return Sharer(sources, store, checker, limits).share(units);
}

} // namespace cuvet::frontend
