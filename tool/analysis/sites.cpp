#include "tool/analysis/sites.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::analysis {

AnchorId Sites::add(const Anchor &anchor) {
  const auto [id, added] =
      anchorIds.add(ir::hashOf(anchor.name, anchor.file, anchor.line, anchor.column, anchor.fixed));
  if (added)
    anchors.push_back(anchor);
  return id;
}

void Sites::nameAnchors() {
  // Those of one name in one file are told apart by their order.
  std::vector<std::tuple<ir::Hash, uint32_t, uint32_t, AnchorId>> sorted;
  for (const auto [id, anchor] : llvm::drop_begin(llvm::enumerate(anchors)))
    sorted.emplace_back(anchor.fixed ? anchorIds[id] : ir::hashOf(anchor.name, anchor.file),
                        anchor.line, anchor.column, id);
  llvm::sort(sorted);
  std::vector<ir::Hash> names(anchors.size());
  ir::Hash last = 0;
  uint32_t ordinal = 0;
  for (const auto &[group, line, column, id] : sorted) {
    ordinal = std::exchange(last, group) == group ? ordinal + 1 : 0;
    names[id] = ir::hashOf(group, ordinal);
  }
  for (const ir::Hash name : llvm::drop_begin(names))
    anchorNames.add(name);
}

SiteId Sites::add(const Place &place) {
  const auto &[anchor, file, line, column, length, text] = place;
  const auto [entry, added] =
      placeIds.try_emplace(ir::hashOf(anchor, file, line, column, length, text), places.size());
  if (added)
    places.push_back(place);
  return entry->second;
}

Location Sites::locate(SiteId site) const {
  const Place &place = places[site];
  const Anchor &anchor = anchors[place.anchor];
  return {std::string(place.file),
          static_cast<uint32_t>(place.line + (place.file == anchor.file ? anchor.line : 0)),
          place.column, place.length};
}

} // namespace cuvet::analysis
