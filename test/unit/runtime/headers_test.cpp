// The API table and the list of hooks agree with CUDA's own headers.
#include "checks/api.h"
#include "runtime/intercept/unknown.h"

#include <fstream>
#include <gtest/gtest.h>
#include <map>
#include <regex>
#include <set>
#include <sstream>

namespace cuvet::runtime {
namespace {

std::string header(const std::string &name) {
  return (std::ostringstream() << std::ifstream(CUVET_CUDA_INCLUDE_DIR "/" + name).rdbuf()).str();
}

/// What a parameter with this role is called there, with its type.
const std::map<Role, const char *> kSpellings{
    {Role::Out, R"(\*)"},
    {Role::OutPitch, R"(\* ?p?[Pp]itch$)"},
    {Role::Pointer, R"(ptr$|Ptr$|\*p$|pHost$|[Aa]rray$|[Ss]tream$|[Ee]vent$)"},
    {Role::Symbol, "symbol$"},
    {Role::Dst, R"([ *](dst|dstDevice|dstHost|devPtr)$)"},
    {Role::DstSymbol, "symbol$"},
    {Role::DstArray, "[Aa]rray(_t)? dst"},
    {Role::DstPitch, " (dpitch|dstPitch|pitch)$"},
    {Role::DstOffset, " offset$"},
    {Role::Src, R"([ *](src|srcDevice|srcHost|ptr)$)"},
    {Role::SrcSymbol, "symbol$"},
    {Role::SrcArray, "[Aa]rray(_const_t)? src"},
    {Role::SrcPitch, " spitch$"},
    {Role::SrcOffset, " offset$"},
    {Role::Width, " (size|count|[Ww]idth|WidthInBytes|bytesize|ByteCount|N|numbytes)$"},
    {Role::Height, " [Hh]eight$"},
    {Role::Kind, "cudaMemcpyKind"},
    {Role::Value, " (value|uc|us|ui)$"},
    {Role::Flags, " [Ff]lags$"},
    {Role::Stream, "cudaStream_t|CUstream"},
    {Role::Event, "cudaEvent_t|CUevent"},
    {Role::Descriptor, "Parms|cudaExtent|cudaPitchedPtr|CUDA_MEMCPY"},
    {Role::Function, "func$|CUfunction"},
    {Role::Grid, "gridDim$"},
    {Role::Block, "blockDim$"},
    {Role::GridX, "gridDimX|grid_width"},
    {Role::GridY, "gridDimY|grid_height"},
    {Role::GridZ, "gridDimZ"},
    {Role::BlockX, "blockDimX| x$"},
    {Role::BlockY, "blockDimY| y$"},
    {Role::BlockZ, "blockDimZ| z$"},
    {Role::SharedBytes, "sharedMem| bytes$"},
    {Role::Arguments, "args$|kernelParams$"},
    {Role::Extra, "extra$"}};

TEST(Headers, NameEachParameterAsItsRoleSays) {
  const std::string text = header("cuda.h") + header("cuda_runtime_api.h");
  const std::regex defaults(R"( ?__dv\([^)]*\)| = \w+)");
  std::set<std::string_view> absent;
  for (const Api &api : apiTable()) {
    const size_t start = text.find("API " + std::string(api.name) + "(");
    if (start == std::string::npos) {
      absent.insert(api.name);
      continue;
    }
    SCOPED_TRACE(api.name);
    const size_t open = text.find('(', start) + 1;
    std::istringstream list(
        std::regex_replace(text.substr(open, text.find(");", open) - open), defaults, ""));
    size_t index = 0;
    for (std::string parameter; std::getline(list, parameter, ','); ++index)
      if (const Role role = api.roles.at(index); role != Role::Other)
        EXPECT_TRUE(std::regex_search(parameter, std::regex(kSpellings.at(role)))) << parameter;
      else
        EXPECT_FALSE(std::regex_search(parameter, std::regex("Stream_t |CUstream |MemcpyKind")))
            << parameter;
    for (; index < api.roles.size(); ++index)
      EXPECT_EQ(api.roles[index], Role::Other);
    // The comment before it says whether it is asynchronous.
    const std::string comment =
        text.substr(text.rfind("/**", start), start - text.rfind("/**", start));
    if (api.effect == Effect::Copy && comment.find("\\note_sync") != std::string::npos)
      EXPECT_NE(api.wait, Wait::Never);
    else if (api.effect == Effect::Copy && comment.find("\\note_async") != std::string::npos)
      EXPECT_EQ(api.wait, Wait::Never);
  }
  // CUDA 13 has dropped these.
  absent.erase("cudaThreadExit");
  absent.erase("cudaThreadSynchronize");
  EXPECT_EQ(absent, std::set<std::string_view>());
}

TEST(Headers, GiveEachHookItsVersionAndNoLaterFormLacksOne) {
  std::map<std::string, std::set<int>> hooked;
#define HOOK(symbol, since, handler) hooked[std::string(plainName(#symbol))].insert(since);
#include "runtime/intercept/hooks.def"
#undef HOOK
  const std::string text = header("cudaTypedefs.h");
  for (const auto &[name, versions] : hooked) {
    const std::string start = "*PFN_" + name + "_v";
    std::set<int> forms;
    for (size_t next = 0; (next = text.find(start, next + 1)) != std::string::npos;) {
      size_t digits = 0;
      const int version = std::stoi(text.substr(next + start.size(), 8), &digits);
      // Per-thread streams came later than most of the functions that they are forms of.
      if (version >= *versions.begin() && version <= kNewestKnownVersion &&
          (text[next + start.size() + digits] == ')' || version > 7000))
        forms.insert(version);
    }
    EXPECT_EQ(forms, versions) << name;
  }
}

} // namespace
} // namespace cuvet::runtime
