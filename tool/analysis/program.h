// The whole program: every module's IR, with calls, globals, types and sites resolved across them.
//
// A compilation database may hold several programs, so a name with two different definitions
// resolves only within the modules that define it. Linking reads only the modules' heads.
#pragma once

#include "checks/api.h"
#include "checks/settings.h"
#include "tool/analysis/sites.h"
#include "tool/ir/module.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <deque>
#include <vector>

namespace cuvet::analysis {

// As in the IR, entry 0 of each table means "none".
using TypeId = uint32_t;
using GlobalId = uint32_t;
using FieldId = uint32_t;
using RoutineId = uint32_t;

struct Type {
  std::string_view name;
  int64_t size = 0;
  uint32_t alignment = 0;
  ir::TypeKind kind = ir::TypeKind::Other;
  TypeId element = 0;

  bool isAddress() const { return ir::Type{.kind = kind}.isAddress(); }
  bool isStatus() const { return ir::Type{.kind = kind}.isStatus(); }
};

/// A module, and what its own ids mean in the program.
struct Unit {
  ir::Module module;
  Sites &sites;
  bool asksAboutPageable = false;
  std::vector<TypeId> types;
  std::vector<GlobalId> globals;
  std::vector<FieldId> fields;
  std::vector<RoutineId> routines;
  /// For each of its sites, the last anchor that it was counted from and what that gave.
  std::vector<std::pair<AnchorId, SiteId>> knownSites;

  std::string_view text(ir::Text id) const { return module.strings[id]; }
  /// `start` is the anchor's own site.
  SiteId site(ir::Id id, AnchorId anchor, ir::Id start);
  /// Unpacks the bodies, unless they are there.
  const ir::Module &load();
  void unload();
};

struct Global {
  const Unit *unit = nullptr;
  ir::Variable variable; ///< Its definition, where there is just one.
  SiteId site = kNoSite;
  FieldId field = 0; ///< Set if it holds an address.
};

/// A member or a global that holds an address.
struct Field {
  std::string_view name;
  AnchorId record = 0; ///< None for a global.
};

struct Routine {
  Unit *unit = nullptr;
  const ir::Function *function = nullptr;
  AnchorId anchor = 0;
  const Api *api = nullptr;
  /// The entry of the settings whose allocating or freeing function this is.
  const Allocator *allocator = nullptr;
  RoutineId onDevice = 0; ///< The device pass's form of a kernel.
  uint32_t callSites = 0; ///< Counted up to two.
  bool calledIndirectly = false;
  bool usesCuda = false;          ///< Itself, or through what it calls.
  std::vector<RoutineId> callees; ///< Sorted.

  std::string_view name() const { return unit->text(function->name); }
  std::string_view file() const { return unit->text(unit->module.sites[function->site].file); }
  bool hasBody() const { return function->blocks.size != 0; }
  bool is(uint32_t flag) const { return function->is(flag); }
  SiteId site(ir::Id id) const { return unit->site(id, anchor, function->site); }
  SiteId start() const { return site(function->site); }
  std::span<const ir::Parameter> parameters() const { return unit->module.parametersOf(*function); }
  std::span<const ir::Mention> mentions() const { return unit->module.mentionsOf(*function); }
  std::span<const ir::Block> blocks() const { return unit->load().blocksOf(*function); }
  std::span<const ir::Instruction> instructions() const {
    return unit->load().instructionsOf(*function);
  }
};

/// What a program does anywhere that changes how each of its functions is analysed.
struct Habits {
  bool registersMemory = false;
  bool capturesGraphs = false;
  bool overlapsWork = false;   ///< It has streams, or memory that the host and the device share.
  bool setsAttributes = false; ///< A kernel may have been allowed more shared memory.
  bool runsBeforeMain = false;
  bool asksKinds = false; ///< Of memory, from the runtime.
};

class Program : public Habits {
public:
  Program(ir::Modules modules, std::span<const Allocator> allocators);
  Program(const Program &) = delete;

  /// The routines that use CUDA and those that they call, each after its callees.
  std::vector<RoutineId> bottomUp() const;

  /// That of the global or the member which a function of `unit` mentions.
  ir::Hash nameOf(const Unit &unit, const ir::Mention &holder) const;
  RoutineId idOf(const Routine &routine) const { return &routine - routines.data(); }
  Location locate(SiteId site) const { return sites.locate(site); }
  std::string_view spelling(SiteId site) const { return sites[site].text; }
  /// A copy that lasts as long as the program.
  std::string_view keep(std::string_view text) const { return texts.insert(text).first->getKey(); }

  std::vector<Type> types{{}};
  std::vector<Global> globals{{}};
  std::vector<Field> fields{{}};
  std::vector<Routine> routines{{}};
  /// Each name covers all that its table says of the entry.
  Names typeNames, globalNames, fieldNames, routineNames;
  /// A site is added when it is first asked for.
  mutable Sites sites;

private:
  void linkTypes(Unit &unit);
  void linkFields(Unit &unit);
  void linkGlobals();
  void linkRoutines(std::span<const Allocator> allocators);
  void linkDefinitions();
  void linkCalls();

  std::deque<Unit> units;
  mutable llvm::StringSet<> texts;
};

/// Whether it is a call of CUDA's that tells what kind of memory a pointer points to.
bool asksKind(std::string_view function);

} // namespace cuvet::analysis
