// Which files a request comes to, with a database and without.
#include "test/unit/project/scratch_folder.h"
#include "tool/project/project.h"
#include "tool/project/toolkit.h"

#include <gmock/gmock.h>

namespace cuvet::project {
namespace {
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class LoadTest : public ScratchFolder {
protected:
  void writeToolkit(const std::string &include, const std::string &version) const {
    write(include + "/crt/host_defines.h");
    write(include + "/cuda_runtime_api.h", "#define CUDART_VERSION  " + version + "\n");
  }

  Project loaded(const Request &request) const {
    auto project = load(request);
    if (project)
      return std::move(*project);
    ADD_FAILURE() << llvm::toString(project.takeError());
    return {.units = {{}}};
  }

  static std::string refusal(const Request &request) {
    return llvm::toString(load(request).takeError());
  }

  std::vector<std::string> namesOf(const std::vector<Unit> &units) const {
    std::vector<std::string> names;
    for (const Unit &unit : units)
      names.push_back(llvm::StringRef(unit.file).substr(root.size() + 1).str());
    return names;
  }
};

TEST_F(LoadTest, DatabaseGivesOneUnitForEachSource) {
  write("b.cu");
  write("unused.cu");
  write("build/compile_commands.json", "\xEF\xBB\xBF"
                                       R"([
    {"directory": ".", "file": "../b.cu", "command": "nvcc -DFIRST -c ../b.cu"},
    {"directory": "..", "file": "b.cu", "arguments": ["nvcc", "-DSECOND", "b.cu"]},
    {"directory": "..", "file": "a.cpp", "arguments": ["g++", "a.cpp"]},
    {"directory": "..", "file": "a.cpp", "arguments": ["nvcc", "-x", "cu", "a.cpp"]},
    {"directory": "..", "file": "c.f90", "command": "gfortran c.f90"}])");
  const Project project = loaded({.paths = {root}, .extraFlags = {"-DEXTRA"}});
  ASSERT_THAT(namesOf(project.units), ElementsAre("a.cpp", "b.cu"));
  EXPECT_EQ(project.units[0].language, Language::Cuda);
  EXPECT_THAT(project.units[1].arguments, testing::IsSupersetOf({"-DFIRST", "-DEXTRA"}));
  EXPECT_THAT(project.notInDatabase, ElementsAre(at("unused.cu")));
}

TEST_F(LoadTest, PathsSelectFromTheDatabaseOrStandInForIt) {
  for (const char *file : {"src/a.cu", "src2/b.cu", "other/c.cu"})
    write(file);
  write("db.json", R"([{"directory": ".", "file": "src/a.cu", "command": "nvcc"},
                       {"directory": ".", "file": "src2/b.cu", "command": "nvcc"}])");
  EXPECT_THAT(namesOf(loaded({{at("src"), at("other")}, at("db.json")}).units),
              ElementsAre("other/c.cu", "src/a.cu"));
  EXPECT_THAT(namesOf(loaded({{}, at("db.json")}).units), ElementsAre("src/a.cu", "src2/b.cu"));
}

TEST_F(LoadTest, EntryUsesItsOwnCompilersToolkit) {
  writeToolkit("old/targets/x86_64-linux/include", "11080");
  write("old/bin/nvcc");
  write("a.cu");
  write("db.json", R"([{"directory": ".", "file": "a.cu", "command": "old/bin/nvcc a.cu"}])");
  EXPECT_THAT(loaded({{}, at("db.json")}).units[0].arguments,
              testing::IsSupersetOf({"-isystem" + at("old/targets/x86_64-linux/include"),
                                     std::string("-D__CUDACC_VER_MINOR__=8")}));
}

TEST_F(LoadTest, NoToolkitSaysWhereItLookedAndWhatToDo) {
  write("shim/include/cuda_runtime_api.h", "#define CUDART_VERSION 12000");
  ToolkitFinder finder({at("shim"), at("none")});
  EXPECT_THAT(llvm::toString(finder.find({}).takeError()),
              testing::AllOf(HasSubstr(at("none")), HasSubstr("set CUDA_HOME")));
  EXPECT_THAT(refusal({{root}, "", {"--cuda-path=" + at("shim")}}), HasSubstr("--cuda-path"));
}

TEST_F(LoadTest, BadRequestsNameTheCause) {
  write("notes.txt");
  write("cut.json", "[{\"directory\": \".\",\n\"file\"");
  write("odd.json", R"([{"directory": ".", "file": "a.cu"}])");
  EXPECT_THAT(refusal({{at("gone.cu")}}), HasSubstr("gone.cu': No such file"));
  EXPECT_THAT(refusal({{root}}), HasSubstr("found no CUDA source"));
  EXPECT_THAT(refusal({{at("notes.txt")}}), HasSubstr("-x cu"));
  EXPECT_THAT(refusal({{}, root}), HasSubstr("compile_commands.json': No such file"));
  EXPECT_THAT(refusal({{}, at("cut.json")}), HasSubstr("is not valid JSON: [2:"));
  EXPECT_THAT(refusal({{}, at("odd.json")}), HasSubstr("entries[0].command"));
}

TEST_F(LoadTest, WalkKeepsSourcesAndTellsTheirLanguage) {
  write("a.cu");
  write("wrap.h", "#include <cuda_runtime.h>");
  write("indirect.cpp", "# include \"wrap.h\"");
  write("driver.c", "void f() { cuMemFree(0); }");
  write("kernel.cpp", "__global__ void k() {}");
  write("plain.cpp", "// cudaMalloc\n/* <<< */ const char *cuts = \"\\\" cudaFree\";");
  write(".hidden/b.cu");
  write("build/CMakeFiles/id.cu");
  const Project project = loaded({{root}});
  ASSERT_THAT(namesOf(project.units),
              ElementsAre("a.cu", "driver.c", "indirect.cpp", "kernel.cpp", "plain.cpp"));
  EXPECT_EQ(project.units[1].language, Language::C);
  EXPECT_EQ(project.units[2].language, Language::Cxx);
  EXPECT_EQ(project.units[3].language, Language::Cuda);

  EXPECT_THAT(namesOf(loaded({{at("plain.cpp")}}).units), ElementsAre("plain.cpp"));
}

TEST_F(LoadTest, IncludedSourceIsAUnitOnlyIfItIsAProgram) {
  write("kernel.cu");
  write("train.cu", "#include \"kernel.cu\"\nint main() {}");
  write("test.cu", "#include \"train.cu\"");
  const Project project = loaded({{root}});
  EXPECT_THAT(namesOf(project.units), ElementsAre("test.cu", "train.cu"));
  ASSERT_EQ(project.headers.size(), 1U);
  EXPECT_EQ(project.headers[0].unit.file, at("kernel.cu"));
}

TEST_F(LoadTest, NearestFolderWithTheHeaderIsSearched) {
  write(".git/HEAD");
  write("one/include/lib/util.h");
  write("two/include/lib/util.h", "#include \"deep.h\"\n#include <time.h>");
  write("common/deep.h");
  write("compat/time.h");
  write("two/src/a.cu", "#include <lib/util.h>");
  EXPECT_THAT(loaded({{at("two/src/a.cu")}}).units[0].arguments,
              testing::AllOf(Contains("-I" + at("two/include")), Contains("-iquote" + at("common")),
                             Not(Contains(HasSubstr(at("one")))),
                             Not(Contains(HasSubstr(at("compat"))))));
}

TEST_F(LoadTest, LinksLeadToEachFileOnce) {
  write("tree/src/a.cu");
  write("beside/b.cu");
  for (const auto &[target, link] : {std::pair{"..", "tree/src/up"},
                                     {"../..", "tree/src/out"},
                                     {"src", "tree/alias"},
                                     {"loop.cu", "tree/loop.cu"}})
    ASSERT_FALSE(llvm::sys::fs::create_link(target, at(link)));
  const Project project = loaded({{at("tree"), at("tree/alias/a.cu")}});
  EXPECT_THAT(namesOf(project.units), ElementsAre("tree/src/a.cu"));
  EXPECT_THAT(project.headers, IsEmpty());
}

} // namespace
} // namespace cuvet::project
