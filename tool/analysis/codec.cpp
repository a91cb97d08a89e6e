#include "tool/analysis/codec.h"

namespace cuvet::analysis {

template <class Key>
bool Encoder::isNew(llvm::DenseMap<Key, uint32_t> &indices, Key key, bool none) {
  if (none) {
    out.number(0);
    return false;
  }
  const auto [entry, added] = indices.try_emplace(key, indices.size() + 1);
  out.number(entry->second);
  return added;
}

void Encoder::named(const Names &names, uint32_t id) {
  if (isNew(hashes, names[id], id == 0))
    out.number(names[id]);
}

void Encoder::text(std::string_view text) {
  if (isNew<llvm::StringRef>(texts, text, text.empty()))
    out.text(text);
}

void Encoder::site(SiteId id) {
  if (isNew(siteIds, id, id == kNoSite)) {
    Place place = program.sites[id];
    describe(place);
  }
}

template <class Value, class Read> Value Decoder::recall(std::vector<Value> &known, Read read) {
  const uint64_t index = in.number();
  return index < known.size() ? known[index] : known.emplace_back(read());
}

void Decoder::named(const Names &names, uint32_t &id) {
  const ir::Hash name = recall(hashes, [&] { return in.number(); });
  id = name == 0 ? 0 : names.find(name);
}

void Decoder::text(std::string_view &text) {
  text = recall(texts, [&] { return program.keep(in.text()); });
}

void Decoder::text(std::string &text) {
  std::string_view view;
  this->text(view);
  text = view;
}

void Decoder::site(SiteId &id) {
  id = recall(siteIds, [&] {
    Place place;
    describe(place);
    return program.sites.add(place);
  });
}

} // namespace cuvet::analysis
