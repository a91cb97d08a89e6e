#include "runtime/host/imports.h"

#include "runtime/host/process.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <dlfcn.h>
#include <link.h>
#include <mutex>
#include <span>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace cuvet::runtime {
namespace {

struct Import {
  std::string file;
  uint64_t bias = 0;
  std::string name;
  uint64_t slot = 0;
  bool readOnly = false;
};

uint64_t pageOf(uint64_t address) { return address / getpagesize() * getpagesize(); }

void addImports(const dl_phdr_info &file, std::string_view library, std::vector<Import> &imports) {
  const uint64_t bias = file.dlpi_addr;
  std::array<uint64_t, DT_NUM> entries{};
  std::vector<uint64_t> needed;
  std::pair<uint64_t, uint64_t> readOnly;
  for (const ElfW(Phdr) &segment : std::span(file.dlpi_phdr, file.dlpi_phnum)) {
    const uint64_t start = bias + segment.p_vaddr;
    if (segment.p_type == PT_GNU_RELRO)
      readOnly = {pageOf(start), pageOf(start + segment.p_memsz)};
    for (const auto *entry = at<const ElfW(Dyn)>(start);
         segment.p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; ++entry)
      if (entry->d_tag == DT_NEEDED)
        needed.push_back(entry->d_un.d_val);
      else if (std::cmp_less(entry->d_tag, entries.size()))
        entries[entry->d_tag] = entry->d_un.d_val;
  }
  // The loader adds the bias to these only where it can write them.
  const auto address = [&](size_t tag) { return entries[tag] + (entries[tag] < bias ? bias : 0); };
  const char *names = at<const char>(address(DT_STRTAB));
  if (std::ranges::none_of(needed, [&](uint64_t name) { return names + name == library; }))
    return;
  for (const auto &[table, bytes] : {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}})
    for (const ElfW(Rela) &use :
         std::span(at<const ElfW(Rela)>(address(table)), entries[bytes] / sizeof(ElfW(Rela)))) {
      const uint64_t type = ELF64_R_TYPE(use.r_info);
      const ElfW(Sym) &symbol = at<const ElfW(Sym)>(address(DT_SYMTAB))[ELF64_R_SYM(use.r_info)];
      const uint64_t slot = bias + use.r_offset;
      if ((type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT) && symbol.st_shndx == SHN_UNDEF)
        imports.push_back({file.dlpi_name, bias, names + symbol.st_name, slot,
                           slot >= readOnly.first && slot < readOnly.second});
    }
}

std::vector<Import> newImports(std::string_view library) {
  static constinit std::atomic<uint64_t> loadsSeen = 0;
  struct Search {
    std::string_view library;
    std::vector<Import> imports;
    bool started = false;
  } search{library};
  dl_iterate_phdr(
      [](dl_phdr_info *file, size_t, void *data) {
        Search &found = *static_cast<Search *>(data);
        if (!std::exchange(found.started, true) &&
            loadsSeen.exchange(file->dlpi_adds) == file->dlpi_adds)
          return 1;
        addImports(*file, found.library, found.imports);
        return 0;
      },
      &search);
  return std::move(search.imports);
}

bool redirect(const Import &import, void *function) {
  // This waits for a file that is still being loaded, and keeps it from being unloaded.
  void *handle =
      dlopen(import.file.empty() ? nullptr : import.file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  const link_map *loaded = nullptr;
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void *>(&loaded)) != 0 ||
      loaded->l_addr != import.bias)
    return false;
  static constinit std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto allow = [&](int access) {
    return !import.readOnly || mprotect(at<void>(pageOf(import.slot)), 1, access) == 0;
  };
  const bool changed = allow(PROT_READ | PROT_WRITE) &&
                       std::atomic_ref(*at<void *>(import.slot)).exchange(function) != function;
  allow(PROT_READ);
  return changed;
}

} // namespace

std::vector<std::string> redirectImports(std::string_view library,
                                         const std::function<void *(const char *)> &replace) {
  std::vector<std::string> changed;
  for (const Import &import : newImports(library))
    if (void *function = replace(import.name.c_str()); function && redirect(import, function))
      changed.push_back(import.name);
  return changed;
}

} // namespace cuvet::runtime
