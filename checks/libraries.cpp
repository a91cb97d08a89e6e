#include "checks/libraries.h"

#include <algorithm>
#include <initializer_list>

namespace cuvet {
namespace {

bool among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

LibraryOperand cublasOperand(std::string_view function, std::string_view parameter) {
  using enum LibraryOperand;
  // cublasXt takes either side, and the grouped calls take host arrays of scalars.
  if (function.starts_with("cublasXt") || function.find("Grouped") != std::string_view::npos)
    return Other;
  if (function.starts_with("cublasSetVector") || function.starts_with("cublasSetMatrix"))
    return among(parameter, {"devicePtr", "B"}) ? Device : Other;
  if (function.starts_with("cublasGetVector") || function.starts_with("cublasGetMatrix"))
    return among(parameter, {"devicePtr", "x", "A"}) ? Device : Other;
  if (among(parameter, {"alpha", "beta", "result"}))
    return function.starts_with("cublasLt") ? Other : ByMode;
  return among(parameter, {"A", "B", "C", "D", "x", "y", "AP", "Aarray", "Barray", "Carray",
                           "xarray", "yarray", "workspace"})
             ? Device
             : Other;
}

} // namespace

LibraryOperand libraryOperand(std::string_view function, std::string_view parameter) {
  using enum LibraryOperand;
  bool device = false;
  if (function.starts_with("cublas"))
    return cublasOperand(function, parameter);
  if (function.starts_with("curandGenerate"))
    return parameter == "outputPtr" ? ByHandle : Other;
  if (function.starts_with("cufftExec"))
    device = among(parameter, {"idata", "odata"});
  else if (function.starts_with("cusparse"))
    device = among(parameter,
                   {"csrRowOffsets", "csrColInd", "csrValues", "cscColOffsets", "cscRowInd",
                    "cscValues", "cooRowInd", "cooColInd", "cooValues", "values", "indices"}) &&
             function.starts_with("cusparseCreate");
  else if (function.starts_with("nccl"))
    device = among(parameter, {"sendbuff", "recvbuff"});
  else if (function.starts_with("cub::Device"))
    device = parameter.starts_with("d_");
  return device ? Device : Other;
}

std::string_view dataTagOf(std::string_view function, std::string_view parameter) {
  if (function.starts_with("cusparseCreate"))
    return parameter == "values" || parameter.ends_with("Values") ? "valueType" : "";
  if (!function.starts_with("cublas"))
    return {};
  constexpr std::pair<std::string_view, std::string_view> kTags[] = {
      {"A", "Atype"}, {"B", "Btype"},           {"C", "Ctype"},        {"x", "xType"},
      {"y", "yType"}, {"result", "resultType"}, {"alpha", "alphaType"}};
  for (const auto &[operand, tag] : kTags)
    if (parameter == operand)
      return tag;
  return {};
}

std::optional<int64_t> dataTypeBytes(int64_t tag) {
  switch (tag) {
  case 3: // CUDA_R_8I
  case 8: // CUDA_R_8U
    return 1;
  case 2:  // CUDA_R_16F
  case 14: // CUDA_R_16BF
    return 2;
  case 0:  // CUDA_R_32F
  case 10: // CUDA_R_32I
  case 12: // CUDA_R_32U
    return 4;
  case 1: // CUDA_R_64F
    return 8;
  default:
    return std::nullopt;
  }
}

} // namespace cuvet
