// The places in source that the analysis speaks of.
//
// Each is counted from an anchor: the declaration of the function or global that it belongs to. An
// anchor is known by its name and file, so what was kept of a function holds when its lines move.
#pragma once

#include "checks/facts.h"
#include "checks/finding.h"
#include "tool/analysis/names.h"

namespace cuvet::analysis {

using AnchorId = uint32_t;

struct Anchor {
  std::string_view name;
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
  /// It is in a library, whose lines stay put, though not which of its overloads are in use.
  bool fixed = false;
};

struct Place {
  AnchorId anchor = 0;
  std::string_view file;
  int64_t line = 0; ///< As `ir::lineFrom` gives it.
  uint32_t column = 0;
  uint32_t length = 0;
  std::string_view text;
};

class Sites {
public:
  AnchorId add(const Anchor &anchor);
  /// Fills in `anchorNames`, once all anchors are there.
  void nameAnchors();

  SiteId add(const Place &place);
  const Place &operator[](SiteId site) const { return places[site]; }
  Location locate(SiteId site) const;

  Names anchorNames;

private:
  std::vector<Anchor> anchors{{}};
  std::vector<Place> places{{}};
  Names anchorIds;
  llvm::DenseMap<ir::Hash, SiteId> placeIds;
};

} // namespace cuvet::analysis
