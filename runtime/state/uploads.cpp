#include "runtime/state/uploads.h"

#include <algorithm>
#include <cstring>

namespace cuvet::runtime {

std::optional<uint64_t> Upload::read(Address address, size_t count) const {
  const uint64_t offset = address - base;
  if (offset >= bytes.size() || count > bytes.size() - offset || count > sizeof(uint64_t))
    return std::nullopt;
  uint64_t value = 0;
  std::memcpy(&value, &bytes[offset], count);
  return value;
}

void Uploads::add(Address base, std::span<const std::byte> bytes, SiteId site,
                  uint64_t launchesBefore) {
  overwrite(base, bytes.size());
  // Starting afresh costs less than keeping an order, and the next launch needs only the latest.
  if (uploads.size() == kCapacity)
    uploads.clear();
  bytes = bytes.first(std::min(bytes.size(), kKeptBytes));
  uploads[base] = {base, {bytes.begin(), bytes.end()}, site, launchesBefore};
}

void Uploads::overwrite(Address base, uint64_t bytes) {
  const Upload *first = find(base);
  auto upload = uploads.lower_bound(first ? first->base : base);
  while (upload != uploads.end() && (upload->first <= base || upload->first - base < bytes))
    upload = uploads.erase(upload);
}

const Upload *Uploads::find(Address address) const {
  const auto next = uploads.upper_bound(address);
  if (next == uploads.begin())
    return nullptr;
  const Upload &upload = std::prev(next)->second;
  return address - upload.base < upload.bytes.size() ? &upload : nullptr;
}

} // namespace cuvet::runtime
