// The whole program: every module's IR, with calls, globals, types and sites resolved across them.
//
// A compilation database may hold several programs, so a name with two different definitions
// resolves only within the modules that define it.
#pragma once

#include "checks/api.h"
#include "checks/settings.h"
#include "tool/ir/module.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <map>
#include <set>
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
  SiteId firstSite = 0;
  bool asksAboutPageable = false;
  std::vector<TypeId> types;
  std::vector<GlobalId> globals;
  std::vector<FieldId> fields;
  std::vector<RoutineId> routines;

  SiteId site(ir::Id id) const { return id == 0 ? kNoSite : firstSite + id; }
  std::string_view text(ir::Text id) const { return module.strings[id]; }
};

struct Global {
  const Unit *unit = nullptr;
  const ir::Variable *variable = nullptr; ///< Its definition, where there is just one.
  FieldId field = 0;                      ///< Set if it holds an address.
};

/// A member or a global that holds an address.
struct Field {
  std::string_view name;
  std::string_view record; ///< Empty for a global.
};

struct Routine {
  const Unit *unit = nullptr;
  const ir::Function *function = nullptr;
  const Api *api = nullptr;
  /// The entry of the settings whose allocating or freeing function this is.
  const Allocator *allocator = nullptr;
  RoutineId onDevice = 0; ///< The device pass's form of a kernel.
  uint32_t callSites = 0;
  bool calledIndirectly = false;
  bool usesCuda = false; ///< Itself, or through what it calls.
  std::vector<RoutineId> callees;

  std::string_view name() const { return unit->text(function->name); }
  bool hasBody() const { return function->blocks.size != 0; }
  bool is(uint32_t flag) const { return function->is(flag); }
  std::span<const ir::Parameter> parameters() const { return unit->module.parametersOf(*function); }
  std::span<const ir::Block> blocks() const { return unit->module.blocksOf(*function); }
  std::span<const ir::Instruction> instructions() const {
    return unit->module.instructionsOf(*function);
  }
};

class Program {
public:
  Program(std::vector<ir::Module> modules, std::span<const Allocator> allocators);

  /// The routines that use CUDA and those that they call, each after its callees.
  std::vector<RoutineId> bottomUp() const;

  Location locate(SiteId site) const;
  std::string_view spelling(SiteId site) const;
  /// Whether the file of a site uses a pointer to one type as a pointer to the other.
  bool retypes(SiteId site, std::string_view from, std::string_view to) const;

  std::vector<Type> types{{}};
  std::vector<Global> globals{{}};
  std::vector<Field> fields{{}};
  std::vector<Routine> routines{{}};
  bool registersMemory = false;
  bool capturesGraphs = false;
  bool overlapsWork = false;   ///< It has streams, or memory that the host and the device share.
  bool setsAttributes = false; ///< A kernel may have been allowed more shared memory.
  bool runsBeforeMain = false;

private:
  std::pair<const Unit *, const ir::Site *> find(SiteId site) const;
  void linkTypes(Unit &unit);
  void linkFields(Unit &unit);
  void linkGlobals();
  void linkRoutines(std::span<const Allocator> allocators);
  void linkCalls();
  void noteRetyping(const Routine &routine);

  std::deque<Unit> units;
  std::map<std::tuple<std::string_view, int64_t, ir::TypeKind, TypeId>, TypeId> typeIds;
  std::map<std::pair<std::string_view, std::string_view>, FieldId> fieldIds;
  std::set<std::array<std::string_view, 3>> retypings; ///< The file, and the two types.
};

} // namespace cuvet::analysis
