#include "runtime/host/process.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <link.h>
#include <pthread.h>
#include <span>
#include <sstream>
#include <unwind.h>

namespace cuvet::runtime {

std::optional<LoadedFile> loadedFileAt(uint64_t address) {
  struct Search {
    uint64_t address;
    std::optional<LoadedFile> file;
  } search{address};
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t, void *data) {
        Search &wanted = *static_cast<Search *>(data);
        for (const ElfW(Phdr) &segment : std::span(info->dlpi_phdr, info->dlpi_phnum))
          if (segment.p_type == PT_LOAD &&
              wanted.address - info->dlpi_addr - segment.p_vaddr < segment.p_memsz)
            wanted.file = {info->dlpi_name,
                           info->dlpi_addr,
                           (segment.p_flags & PF_W) != 0,
                           {info->dlpi_addr + segment.p_vaddr,
                            info->dlpi_addr + segment.p_vaddr + segment.p_memsz}};
        return wanted.file ? 1 : 0;
      },
      &search);
  if (std::error_code error; search.file && search.file->path.empty())
    search.file->path = std::filesystem::read_symlink("/proc/self/exe", error);
  return search.file;
}

MemoryMap::MemoryMap() {
  std::ifstream file("/proc/self/maps");
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    Mapping mapping;
    char dash = 0;
    std::string permissions;
    std::string skipped;
    fields >> std::hex >> mapping.begin >> dash >> mapping.end >> permissions >> skipped >>
        skipped >> skipped >> mapping.name;
    mapping.readable = permissions.starts_with('r');
    mapping.writable = permissions.starts_with("rw");
    mappings.push_back(std::move(mapping));
  }
}

const Mapping *MemoryMap::find(uint64_t address) const {
  const auto mapping = std::ranges::upper_bound(mappings, address, {}, &Mapping::end);
  return mapping != mappings.end() && mapping->begin <= address ? &*mapping : nullptr;
}

uint64_t MemoryMap::readableFrom(uint64_t address) const {
  uint64_t end = address;
  for (const Mapping *mapping = find(end); mapping && mapping->readable; mapping = find(end))
    end = mapping->end;
  return end - address;
}

std::pair<uint64_t, uint64_t> threadStack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return {};
  void *low = nullptr;
  size_t bytes = 0;
  pthread_attr_getstack(&attributes, &low, &bytes);
  pthread_attr_destroy(&attributes);
  return {addressOf(low), bytes};
}

std::optional<uint64_t> frameHolding(uint64_t address) {
  if (const auto [low, bytes] = threadStack(); address - low >= bytes)
    return std::nullopt;

  // The unwinder pairs each frame's code with the lowest address of that frame.
  struct Search {
    uint64_t address;
    uint64_t code = 0;
  } search{address};
  _Unwind_Backtrace(
      [](_Unwind_Context *context, void *data) {
        Search &wanted = *static_cast<Search *>(data);
        if (_Unwind_GetCFA(context) > wanted.address)
          return _URC_END_OF_STACK;
        wanted.code = _Unwind_GetIP(context);
        return _URC_NO_REASON;
      },
      &search);
  return search.code;
}

} // namespace cuvet::runtime
