// From a compiler's command line to Clang's arguments.
#include "test/unit/project/scratch_folder.h"
#include "tool/project/unit.h"

#include <gmock/gmock.h>

namespace cuvet::project {
namespace {
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

class FlagsTest : public ScratchFolder {
protected:
  Flags read(llvm::StringRef command) const { return readCommand(splitCommand(command), root); }

  Unit unitOf(llvm::StringRef command, llvm::StringRef file = "a.cu") const {
    return makeUnit(at(file), root, read(command),
                    {{"/cuda/include", "/cuda/include/cccl"}, 13, 1});
  }
};

TEST_F(FlagsTest, IncludeFoldersInEverySpelling) {
  for (const char *command :
       {"nvcc -Ia -I b", "nvcc -I=a --include-path=b", "nvcc --include-path a,b",
        "gcc -I./a -I x/../b", "ccache nvcc a.cu -Ia,b"})
    EXPECT_THAT(unitOf(command).arguments, IsSupersetOf({"-I" + at("a"), "-I" + at("b")}))
        << command;
  for (const char *command :
       {"nvcc -isystem=/s", "nvcc --system-include /s", "gcc -isystem /s", "gcc -isystem/s"})
    EXPECT_THAT(unitOf(command).arguments, Contains("-isystem/s")) << command;
}

TEST_F(FlagsTest, ToolkitIsALibraryHoweverItIsPassed) {
  EXPECT_THAT(unitOf("g++ -I/cuda/include -I/cuda/include/nvtx3 -I/cuda/include2").arguments,
              testing::AllOf(IsSupersetOf({"-isystem/cuda/include", "-isystem/cuda/include/cccl",
                                           "-isystem/cuda/include/nvtx3", "-I/cuda/include2"}),
                             Not(Contains("-I/cuda/include"))));
}

TEST_F(FlagsTest, OnlyNvccSplitsAtCommas) {
  EXPECT_THAT(read(R"(nvcc -DA=1,B -DC=1\\,2 '-DD="x,y"' -U E)").options,
              ElementsAre("-DA=1", "-DB", "-DC=1,2", "-DD=\"x,y\"", "-UE"));
  EXPECT_THAT(read("g++ -DA=1,2 -Wp,-DB,-DC").options, ElementsAre("-DA=1,2", "-DB", "-DC"));
}

TEST_F(FlagsTest, HostFlagsInEveryQuoting) {
  for (const char *command :
       {"nvcc -Xcompiler -DA,-fopenmp", "nvcc -Xcompiler=-DA,-fopenmp",
        "nvcc -Xcompiler '-DA -fopenmp'", R"(nvcc -Xcompiler=\"-DA\ -fopenmp\")",
        R"(nvcc -Xcompiler ,\"-DA\",\"-fopenmp\")",
        "nvcc --compiler-options -D -Xcompiler A -fopenmp"})
    EXPECT_THAT(read(command).options, ElementsAre("-DA", "-D_OPENMP=201511")) << command;
}

TEST_F(FlagsTest, ResponseFilesAreRelativeToTheDirectory) {
  write("sub/includes.rsp", "\xEF\xBB\xBF-I\"a b\"\r\n@more.rsp\r\n");
  write("more.rsp", "-DA");
  const Unit unit = unitOf("nvcc --options-file sub/includes.rsp");
  EXPECT_THAT(unit.arguments, IsSupersetOf({"-I" + at("a b"), std::string("-DA")}));
  EXPECT_EQ(unit.problem, "");
}

TEST_F(FlagsTest, UnreadableResponseFileIsAProblem) {
  write("loop.rsp", "@loop.rsp @loop.rsp");
  EXPECT_THAT(unitOf("nvcc -optf gone.rsp").problem, HasSubstr("gone.rsp"));
  EXPECT_THAT(unitOf("gcc @loop.rsp").problem, HasSubstr("includes itself"));
  EXPECT_THAT(unitOf("gcc @.").problem, HasSubstr("not a regular file"));
}

TEST_F(FlagsTest, DeviceCodeIsReadForTheNewestArchitecture) {
  const Unit unit = unitOf("nvcc --generate-code=arch=compute_100,code=[compute_100,sm_100] "
                           "-gencode arch=compute_75,code=sm_75");
  EXPECT_THAT(unit.deviceMacros, ElementsAre("__CUDA_ARCH__=1000"));
  EXPECT_THAT(unit.arguments, Contains("-D__CUDA_ARCH_LIST__=750,1000"));
  EXPECT_THAT(unitOf("clang++ --cuda-gpu-arch=sm_80").deviceMacros,
              ElementsAre("__CUDA_ARCH__=800"));
  EXPECT_THAT(unitOf("nvcc -arch=sm_100f").deviceMacros,
              ElementsAre("__CUDA_ARCH__=1000", "__CUDA_ARCH_FAMILY_SPECIFIC__=1000"));
  EXPECT_THAT(unitOf("nvcc -arch sm_90a").deviceMacros, Contains("__CUDA_ARCH_FEAT_SM90_ALL=1"));
  for (const char *command :
       {"nvcc", "nvcc -arch=native", "nvcc -arch=all-major", "nvcc -arch sm_13"})
    EXPECT_THAT(unitOf(command).deviceMacros, ElementsAre("__CUDA_ARCH__=900")) << command;
}

TEST_F(FlagsTest, NvccDefinesMacrosForItsFlags) {
  EXPECT_THAT(unitOf("nvcc -rdc=true --expt-extended-lambda --default-stream per-thread").arguments,
              IsSupersetOf({"-D__CUDACC_RDC__=1", "-D__CUDACC_EXTENDED_LAMBDA__=1",
                            "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "-D__CUDACC_VER_MAJOR__=13",
                            "-D__CUDACC_VER_MINOR__=1"}));
  EXPECT_THAT(unitOf("nvcc -rdc=false").arguments, Not(Contains("-D__CUDACC_RDC__=1")));
}

TEST_F(FlagsTest, LanguageFollowsTheCompiler) {
  EXPECT_EQ(unitOf("nvcc -x cu", "a.cpp").language, Language::Cuda);
  EXPECT_EQ(unitOf("clang++ -xcuda", "a.cpp").language, Language::Cuda);
  EXPECT_EQ(unitOf("nvcc -ccbin g++", "a.c").language, Language::C);
  EXPECT_EQ(unitOf("nvcc", "a.cpp").language, Language::Cxx);
  EXPECT_EQ(unitOf("/usr/bin/g++-12", "a.c").language, Language::Cxx);
}

TEST_F(FlagsTest, StandardSuitsTheLanguage) {
  EXPECT_THAT(unitOf("nvcc --std c++20").arguments, Contains("-std=c++20"));
  EXPECT_THAT(unitOf("nvcc -std=c++03").arguments, Contains("-std=gnu++11"));
  EXPECT_THAT(unitOf("gcc -std=c++20", "a.c").arguments, Contains("-std=gnu17"));
}

TEST_F(FlagsTest, NothingThatRunsOrWritesGetsThrough) {
  EXPECT_EQ(unitOf("clang++ -fplugin=a.so -Xclang -load -Xclang a.so -fpass-plugin=a.so -o out -MD "
                   "-MF deps -ftime-trace --config=a.cfg "
                   "-B bin -fmodules -Xclang -include-pch -Xclang a.pch -save-temps -Wp,-MD,deps "
                   "-ivfsoverlay a.yaml")
                .arguments,
            unitOf("clang++").arguments);
  EXPECT_EQ(
      unitOf("nvcc -ccbin ./cc a.cu b.cu -lcublas -Xlinker -Ilinker -Xptxas -Dptxas --run --keep")
          .arguments,
      unitOf("nvcc").arguments);
}

TEST_F(FlagsTest, CommandMayStopShort) {
  for (const char *command :
       {"", "nvcc -D", "nvcc -Xcompiler", "gcc -Xclang", "gcc ''", "nvcc -D="})
    EXPECT_THAT(read(command).options, IsEmpty()) << command;
}

} // namespace
} // namespace cuvet::project
