// The first bytes of recent uploads, which show what pointers a kernel will find in device memory.
//
// Any other copy or fill drops what it overwrites. What kernels write is not seen, so an upload is
// certain only for the first launch after it.
#pragma once

#include "runtime/state/allocation_map.h"

#include <map>
#include <optional>
#include <span>
#include <vector>

namespace cuvet::runtime {

struct Upload {
  Address base = 0;
  std::vector<std::byte> bytes;
  SiteId site = kNoSite;
  uint64_t launchesBefore = 0;

  std::optional<uint64_t> read(Address address, size_t count) const;
};

class Uploads {
public:
  static constexpr size_t kKeptBytes = 1024;
  static constexpr size_t kCapacity = 256;

  void add(Address base, std::span<const std::byte> bytes, SiteId site, uint64_t launchesBefore);
  void overwrite(Address base, uint64_t bytes);
  const Upload *find(Address address) const;

private:
  std::map<Address, Upload> uploads;
};

} // namespace cuvet::runtime
