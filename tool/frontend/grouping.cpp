#include "tool/frontend/grouping.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace cuvet::frontend {
namespace {

/// What writing and loading a layer costs beyond one parse of its headers, as a weight.
constexpr size_t kOverhead = 3;
/// Each layer takes megabytes.
constexpr size_t kMostNewGroups = 32;

using Weights = llvm::StringMap<unsigned>;

/// The weight of `headers`, or zero unless the file includes them all.
size_t savingOf(llvm::ArrayRef<std::string> headers, const Weights &file) {
  size_t saving = 0;
  for (const std::string &header : headers) {
    if (!file.contains(header))
      return 0;
    saving += file.lookup(header);
  }
  return saving;
}

} // namespace

std::vector<Group> groupByHeaders(llvm::ArrayRef<std::vector<LibraryHeader>> files,
                                  llvm::ArrayRef<std::vector<std::string>> ready, bool forLater) {
  std::vector<Weights> weights(files.size());
  std::vector<Group> groups;
  for (const std::vector<std::string> &headers : ready)
    groups.push_back({headers});
  std::vector<size_t> rest;
  for (size_t file = 0; file < files.size(); ++file) {
    for (const LibraryHeader &header : files[file])
      weights[file][header.name] = header.weight;
    const auto saving = [&](const Group &group) { return savingOf(group.headers, weights[file]); };
    const auto best = std::ranges::max_element(groups, {}, saving);
    (best != groups.end() && saving(*best) > 0 ? best->members : rest).push_back(file);
  }
  std::erase_if(groups, [](const Group &group) { return group.members.empty(); });

  // The header that saves most picks the members, and whatever else they share comes with it.
  // Heavy ones go first, as they would be precompiled for each group that their files end up in.
  for (size_t made = 0; made < kMostNewGroups; ++made) {
    std::map<llvm::StringRef, std::pair<bool, size_t>> savings;
    for (const size_t file : rest)
      for (const LibraryHeader &header : files[file])
        if (const auto [entry, isFirst] = savings.try_emplace(header.name); !isFirst || forLater)
          entry->second = {header.weight >= kHeavy, entry->second.second + header.weight};
    const auto best = llvm::max_element(savings, llvm::less_second());
    if (best == savings.end() || best->second.second < (forLater ? 1 : kOverhead))
      break;
    Group &group = groups.emplace_back();
    std::vector<size_t> others;
    for (const size_t file : rest)
      (weights[file].contains(best->first) ? group.members : others).push_back(file);
    rest = std::move(others);
    for (const LibraryHeader &header : files[group.members.front()])
      if (llvm::all_of(group.members,
                       [&](size_t file) { return weights[file].contains(header.name); }))
        group.headers.push_back(header.name);
  }
  return groups;
}

} // namespace cuvet::frontend
