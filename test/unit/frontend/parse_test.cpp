// From a folder of sources to results, through real parses.
#include "test/unit/project/scratch_folder.h"
#include "tool/frontend/frontend.h"

#include <gmock/gmock.h>

namespace cuvet::frontend {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

class ParseTest : public ScratchFolder {
protected:
  /// The results by file name.
  std::map<std::string, Result> parse(const Options &options = {},
                                      std::vector<std::string> flags = {}) const {
    std::map<std::string, Result> results;
    auto project = project::load({{root}, "", std::move(flags)});
    if (project)
      parseAll(*project, options, [&](Result result) {
        results[llvm::sys::path::filename(result.file).str()] = result;
      });
    else
      ADD_FAILURE() << llvm::toString(project.takeError());
    return results;
  }

  static std::string dump(const std::map<std::string, Result> &results) {
    std::string text;
    for (const auto &[name, result] : results) {
      text += std::to_string(result.index) + " " + name + " " + result.cause + "\n";
      for (const ir::Module &module : result.modules)
        text += ir::dump(module);
    }
    return text;
  }

  /// Enough files for a prelude to be shared.
  void writeThree(const std::string &text) const {
    for (const char *name : {"a.cu", "b.cu", "c.cu"})
      write(name, text);
  }

  std::string dumpBothWays(const std::vector<std::string> &flags = {}) const {
    const std::string fast = dump(parse({.limits = {2}}, flags));
    EXPECT_EQ(fast, dump(parse({.limits = {1}, .shortcuts = false}, flags)));
    return fast;
  }
};

TEST_F(ParseTest, BuffersStandInForFiles) {
  write("a.cu", "broken on disk");
  write("a.h", "so is this");
  const auto results =
      parse({.buffers = {{at("a.cu"), "#include \"a.h\"\nvoid f() { k << <1, 1>> >(); }"},
                         {at("a.h"), "__global__ void k() {}"}}});
  EXPECT_EQ(results.at("a.cu").cause, "");
  EXPECT_EQ(results.at("a.cu").coverage, Coverage::Whole);
}

TEST_F(ParseTest, OnlyOutermostUnreadHeadersGetAParse) {
  write("main.cu", "#include \"used.cuh\"\n#if 0\n#include \"hidden.cuh\"\n#endif");
  write("used.cuh");
  write("hidden.cuh");
  write("outer.cuh", "typedef int Outer;\n#include \"inner.cuh\"");
  write("inner.cuh", "Outer needsOuter;");
  write("ping.cuh", "#pragma once\n#include \"pong.cuh\"");
  write("pong.cuh", "#pragma once\n#include \"ping.cuh\"");
  size_t lastDone = 0;
  size_t lastTotal = 0;
  EXPECT_THAT(parse({.progress =
                         [&](size_t done, size_t total, const std::string &) {
                           lastDone = done;
                           lastTotal = total;
                         }}),
              ElementsAre(Key("hidden.cuh"), Key("main.cu"), Key("outer.cuh"), Key("ping.cuh")));
  EXPECT_EQ(lastDone, 4U);
  EXPECT_EQ(lastTotal, 4U);
}

TEST_F(ParseTest, DevicePassOnlyWhereTheUsersCodeAsks) {
  write("plain.cu", "#include <cuda_fp16.h>\n__global__ void k() {}");
  write("arch.cu", "#include \"arch.h\"");
  write("arch.h", "__global__ void k() {\n#if __CUDA_ARCH__ >= 700\nint onDevice = 0;\n#endif\n}");
  const auto results = parse();
  EXPECT_EQ(results.at("plain.cu").modules.size(), 1U);
  ASSERT_EQ(results.at("arch.cu").modules.size(), 2U);
  EXPECT_THAT(ir::dump(results.at("arch.cu").modules[0]), Not(HasSubstr("onDevice")));
  EXPECT_THAT(ir::dump(results.at("arch.cu").modules[1]), HasSubstr("onDevice"));
}

TEST_F(ParseTest, TemplatesAreInstantiatedAfterAMissingHeader) {
  write(
      "a.cu",
      "#include <gone.h>\ntemplate <class T> void g() { T instantiated; }\nvoid f() { g<int>(); }");
  const auto results = parse();
  EXPECT_EQ(results.at("a.cu").coverage, Coverage::Partial);
  EXPECT_EQ(results.at("a.cu").cause, at("a.cu") + ":1: 'gone.h' file not found");
  EXPECT_THAT(dump(results), HasSubstr("instantiated"));
}

TEST_F(ParseTest, ErrorInALibraryBodyCountsOnlyIfItLeavesAHole) {
  write("lib/library.h", "inline int plain() { return intrinsic(); }\n"
                         "inline auto deduced() { return intrinsic(); }");
  write("lib/calm.h", "inline int plain() { return intrinsic(); }");
  write("calm.cu", "#include <calm.h>\nint f() { return plain(); }");
  write("hole.cu", "#include <library.h>\nint f() { return deduced(); }");
  for (const bool shortcuts : {false, true}) {
    const auto results = parse({.shortcuts = shortcuts}, {"-isystem", at("lib")});
    EXPECT_EQ(results.at("calm.cu").coverage, Coverage::Whole);
    EXPECT_THAT(results.at("hole.cu").cause, HasSubstr("library.h:2: use of undeclared"));
  }
}

TEST_F(ParseTest, HangCostsOneFile) {
  write("bomb.cu", "template <int n, class T> struct B : B<n - 1, T *>, B<n - 1, T[1]> {};\n"
                   "template <class T> struct B<0, T> {};\nB<40, int> b;");
  write("fine.c", "#include <cuda.h>");
  const auto results = parse({.limits = {.time = std::chrono::seconds(3)}});
  EXPECT_EQ(results.at("bomb.cu").coverage, Coverage::Failed);
  EXPECT_THAT(results.at("bomb.cu").cause, HasSubstr("longer than the limit of 3 s"));
  EXPECT_EQ(results.at("fine.c").coverage, Coverage::Whole);
}

TEST_F(ParseTest, ShortcutsKeepTemplatesThatOnlyLibrariesInstantiate) {
  writeThree(R"(
    #include <algorithm>
    #include <functional>
    #include <memory>
    #include <vector>
    template <class T> struct Free { void operator()(T *p) { T *byUnique = p; cudaFree(byUnique); } };
    template <class T> struct Drop { void operator()(T *p) { T *byShared = p; cudaFree(byShared); } };
    template <class T> struct Owner { T *p; ~Owner() { T *byVector = p; cudaFree(byVector); } };
    __global__ void k(int *p) {
    #ifdef __CUDA_ARCH__
      new (p) int(min(threadIdx.x, 1U));
    #endif
    }
    void f(int *p, std::vector<int> &v) {
      std::unique_ptr<int, Free<int>> unique(p);
      std::shared_ptr<int> shared(p, Drop<int>());
      std::vector<Owner<float>> owners(2);
      std::sort(v.begin(), v.end(), [](auto a, auto b) { auto bySort = a; return bySort < b; });
      std::function<void(int)> call = [](auto a) { auto byFunction = a; };
      k<<<dim3(1, std::max(2, 3)), make_uint3(1, 1, 1)>>>(new int);
    })");
  const std::string text = dumpBothWays();
  for (const char *name : {"byUnique", "byShared", "byVector", "bySort", "byFunction"})
    EXPECT_THAT(text, HasSubstr(name));
  EXPECT_THAT(text, Not(HasSubstr(".cu " + root))) << "a file has a cause";
}

TEST_F(ParseTest, SharedPreludeHeedsMacrosThatChangeIt) {
  writeThree("void f(void *p) { cudaMemset(p, 0, SIZE); cudaFree(p); }");
  EXPECT_THAT(dumpBothWays({"-DSIZE=4", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"}),
              HasSubstr("cudaMemset_ptds"));
  EXPECT_THAT(dumpBothWays({"-DSIZE=4", "-DcudaFree=renamedFree"}), HasSubstr("renamedFree"));
}

TEST_F(ParseTest, SharedPreludeHeedsHeadersThatShadowIt) {
  writeThree("void f() { fromShadow(); }");
  write("shadow/assert.h", "#include_next <assert.h>\nvoid fromShadow();");
  EXPECT_THAT(dumpBothWays({"-I", at("shadow")}), Not(HasSubstr("undeclared")));
}

} // namespace
} // namespace cuvet::frontend
