// Writes what the analysis keeps between runs, and reads it back.
//
// The two classes have the same methods, so one function describes a type for both. Ids are written
// as their names, so the bytes are the same whatever else is in the program.
#pragma once

#include "tool/analysis/program.h"
#include "tool/cache/bytes.h"

namespace cuvet::analysis {

/// What the two have in common.
template <class Self> class Codec {
public:
  template <class... Numbers> void numbers(Numbers &...all) { (self().number(all), ...); }
  template <class... Sites> void sites(Sites &...all) { (self().site(all), ...); }
  void type(TypeId &id) { self().named(program.typeNames, id); }
  void global(GlobalId &id) { self().named(program.globalNames, id); }
  void field(FieldId &id) { self().named(program.fieldNames, id); }
  void routine(RoutineId &id) { self().named(program.routineNames, id); }

  template <class List, class Visit> void list(List &items, Visit visit) {
    items.resize(self().count(items.size()));
    for (auto &item : items)
      visit(item);
  }

  template <class Value, class Visit> void optional(std::optional<Value> &value, Visit visit) {
    bool present = value.has_value();
    self().number(present);
    if (present)
      visit(value ? *value : value.emplace());
  }

protected:
  void describe(Place &place) {
    auto &[anchor, file, line, column, length, text] = place;
    self().named(program.sites.anchorNames, anchor);
    self().text(file);
    self().text(text);
    numbers(line, column, length);
  }

  const Program &program;

private:
  friend Self;
  explicit Codec(const Program &program) : program(program) {}
  Self &self() { return static_cast<Self &>(*this); }
};

// A name, a text or a site is written out where it first occurs, and is an index after that.

class Encoder : public Codec<Encoder> {
public:
  explicit Encoder(const Program &program) : Codec(program) {}

  template <class Number> void number(Number value) {
    const auto bits = static_cast<uint64_t>(value);
    // Small negative numbers stay short.
    out.number(std::is_signed_v<Number> ? bits << 1U ^ -(bits >> 63U) : bits);
  }
  size_t count(size_t size) {
    out.number(size);
    return size;
  }
  void named(const Names &names, uint32_t id);
  void text(std::string_view text);
  void site(SiteId id);

  cache::Writer out;

private:
  template <class Key> bool isNew(llvm::DenseMap<Key, uint32_t> &indices, Key key, bool none);

  llvm::DenseMap<ir::Hash, uint32_t> hashes;
  llvm::DenseMap<llvm::StringRef, uint32_t> texts;
  llvm::DenseMap<SiteId, uint32_t> siteIds;
};

class Decoder : public Codec<Decoder> {
public:
  Decoder(const Program &program, llvm::StringRef bytes) : Codec(program), in(bytes) {}

  template <class Number> void number(Number &value) {
    const uint64_t bits = in.number();
    value = static_cast<Number>(std::is_signed_v<Number> ? bits >> 1U ^ -(bits & 1U) : bits);
  }
  size_t count(size_t /*size*/) { return in.count(); }
  void named(const Names &names, uint32_t &id);
  void text(std::string_view &text);
  void text(std::string &text);
  void site(SiteId &id);

  cache::Reader in;

private:
  template <class Value, class Read> Value recall(std::vector<Value> &known, Read read);

  std::vector<ir::Hash> hashes{0};
  std::vector<std::string_view> texts{""};
  std::vector<SiteId> siteIds{kNoSite};
};

} // namespace cuvet::analysis
