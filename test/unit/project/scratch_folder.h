// A folder of files for one test, removed when the test ends.
#pragma once

#include "tool/project/files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fstream>
#include <gtest/gtest.h>

namespace cuvet {

class ScratchFolder : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("cuvet test", made));
    root = project::absolute(made);
  }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(root)); }

  std::string at(llvm::StringRef name) const { return project::join(root, name); }

  void write(llvm::StringRef name, const std::string &text = "") const {
    ASSERT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(at(name))));
    std::ofstream(at(name)) << text;
  }

  std::string root;
};

} // namespace cuvet
