// A file whose text passes through a function on its way to Clang.
#pragma once

#include "llvm/Support/VirtualFileSystem.h"

#include <functional>

namespace cuvet::cache {

using FileText = llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>;

class FilteredFile : public llvm::vfs::File {
public:
  FilteredFile(std::unique_ptr<llvm::vfs::File> file, std::function<FileText(FileText)> filter)
      : file(std::move(file)), filter(std::move(filter)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return file->status(); }
  llvm::ErrorOr<std::string> getName() override { return file->getName(); }
  std::error_code close() override { return file->close(); }

  FileText getBuffer(const llvm::Twine &name, int64_t size, bool terminated,
                     bool isVolatile) override {
    return filter(file->getBuffer(name, size, terminated, isVolatile));
  }

private:
  std::unique_ptr<llvm::vfs::File> file;
  std::function<FileText(FileText)> filter;
};

} // namespace cuvet::cache
