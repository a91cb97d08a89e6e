#include "tool/cache/relocation.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::cache {

Relocation::Relocation(llvm::ArrayRef<std::string> from, llvm::ArrayRef<std::string> to) {
  for (const auto &[old, fresh] : llvm::zip(from, to))
    if (old.size() > 1 && !fresh.empty()) {
      folders.emplace_back(old, fresh);
      moves |= old != fresh;
    }
  llvm::sort(folders, std::greater());
}

Relocation Relocation::hiding(llvm::ArrayRef<std::string> folders) {
  std::vector<std::string> names;
  for (size_t i = 0; i < folders.size(); ++i)
    names.push_back("\x01" + std::to_string(i));
  return {folders, names};
}

std::string Relocation::operator()(llvm::StringRef text) const {
  std::string moved;
  for (size_t start = 0; moves && (start = text.find('/')) != llvm::StringRef::npos;) {
    moved += text.take_front(start);
    text = text.drop_front(start);
    for (const auto &[old, fresh] : folders)
      if (llvm::StringRef rest = text;
          rest.consume_front(old) && (rest.empty() || rest.front() == '/')) {
        moved += fresh;
        text = rest;
        break;
      }
    // The slashes in the rest of this path start no other.
    const llvm::StringRef tail = text.take_front(text.find_first_of(" @\"'"));
    moved += tail;
    text = text.drop_front(tail.size());
  }
  return moved += text;
}

} // namespace cuvet::cache
