#include "runtime/observe/arrays.h"

#include "checks/runtime_rules.h"
#include "runtime/observe/driver.h"

namespace cuvet::runtime {
namespace {

/// Zero for the compressed and the planar formats, whose rows are not counted so.
size_t channelBytes(CUarray_format format) {
  switch (format) {
  case CU_AD_FORMAT_UNSIGNED_INT8:
  case CU_AD_FORMAT_SIGNED_INT8:
    return 1;
  case CU_AD_FORMAT_UNSIGNED_INT16:
  case CU_AD_FORMAT_SIGNED_INT16:
  case CU_AD_FORMAT_HALF:
    return 2;
  case CU_AD_FORMAT_UNSIGNED_INT32:
  case CU_AD_FORMAT_SIGNED_INT32:
  case CU_AD_FORMAT_FLOAT:
    return 4;
  default:
    return 0;
  }
}

Verdict judgeArray(const Transfer &transfer, const Operand &operand, const Movement &movement,
                   const Buffer &buffer) {
  CUDA_ARRAY3D_DESCRIPTOR array{};
  if (buffer.side != Side::Array || movement.layers == 0 || operand.pointer.life != Life::Live ||
      DRIVER(cuArray3DGetDescriptor)(&array, at<CUarray_st>(buffer.address)) != CUDA_SUCCESS ||
      channelBytes(array.Format) == 0)
    return std::nullopt;
  const std::array<uint64_t, 3> sizes{movement.width, movement.rows / movement.layers,
                                      movement.layers};
  const std::array<uint64_t, 3> extents{
      array.Width * array.NumChannels * channelBytes(array.Format), array.Height, array.Depth};
  constexpr std::array kAxes{"bytes in a row", "rows", "layers"};
  for (size_t axis = 0; axis < kAxes.size(); ++axis)
    if (Verdict verdict = rules::copyOutOfBounds(
            transfer, operand,
            {kAxes[axis], static_cast<int64_t>(buffer.position[axis] + sizes[axis]),
             std::max<uint64_t>(extents[axis], 1)}))
      return verdict;
  return std::nullopt;
}

} // namespace

Verdict judgeArrays(const Transfer &transfer, const Movement &movement) {
  // These go on from the end of one row to the next.
  if (transfer.call.starts_with("cudaMemcpyToArray") ||
      transfer.call.starts_with("cudaMemcpyFromArray") || transfer.call == "cudaMemcpyArrayToArray")
    return std::nullopt;
  if (Verdict verdict =
          judgeArray(transfer, transfer.destination.value(), movement, movement.destination))
    return verdict;
  return movement.source ? judgeArray(transfer, transfer.source.value(), movement, *movement.source)
                         : std::nullopt;
}

} // namespace cuvet::runtime
