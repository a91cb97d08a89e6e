// The rules that need what only source shows, such as types and `sizeof`, and their facts.
//
// As with the others, a rule is a pure function, and a fact that is not known is left unset.
#pragma once

#include "checks/fault.h"

namespace cuvet {

/// An allocation that a function's by-value parameter holds when it returns, and nothing else does.
struct LostInParameter {
  std::string_view function;
  std::string_view parameter;
  Pointer pointer;
  enum class Form : uint8_t { Pointer, PointerToPointer, Record } form = Form::Pointer;
  SiteId declaration = kNoSite;
};

/// The use of a pointer whose address went to a function that allocated, but not into it.
struct ForgottenOutput {
  std::string_view pointer;
  SiteId parameter = kNoSite;
  SiteId allocation = kNoSite;
};

/// The address of a variable, cast to fit an out-parameter.
struct OutParameter {
  std::string_view call;
  std::string_view argument;
  int64_t variableBytes = 0;
  int64_t writtenBytes = 0;
};

struct Element {
  enum class Kind : uint8_t { Scalar, Pointer, Record };

  std::string_view name;
  int64_t size = 0;
  Kind kind = Kind::Scalar;
};

/// How the size of an allocation, a copy or a fill was computed, beside one of its operands.
struct Sizing {
  std::string_view call;
  std::string_view size;
  Pointer pointer;
  std::optional<Element> element;      ///< What the operand points to, unless that is bytes.
  std::optional<Element> otherElement; ///< The same for a copy's other operand.
  std::optional<Element> scale;        ///< The one type whose `sizeof` is a factor of the size.
  int64_t multiple = 1;                ///< A constant that the size is a multiple of.
  bool takesElements = false;          ///< The call counts words, not bytes.
  bool scaledTwice = false;
  bool partlyScaled = false;   ///< In a sum of counts, `sizeof` multiplies only one.
  bool countsElements = false; ///< It has no `sizeof`, and is the number of elements there are.
  bool offsetInBytes = false;  ///< A byte count is added to a pointer, which scales it again.
  /// The true value of a product that its type cannot hold, and where it is computed.
  std::optional<int64_t> overflowed;
  SiteId product = kNoSite;
};

/// A library's data-type tag, or a scalar, beside the operand that it describes.
struct DataTag {
  std::string_view call;
  std::string_view tag;
  int64_t taggedBytes = 0;
  std::string_view operand;
  Element element;
};

/// How a pitched buffer's rows are used.
struct PitchUse {
  enum class Mistake : uint8_t {
    Ignored,         ///< Pitched memory is addressed as if its rows were packed.
    OnPackedRows,    ///< A device pitch is applied to memory that has none.
    WidthInElements, ///< A width or position counts elements.
    PitchAsElements, ///< A pitch is added to a typed pointer.
  };
  Mistake mistake{};
  std::string_view user; ///< The call or the kernel.
  Pointer pointer;
  SiteId access = kNoSite;
};

struct FillValue {
  std::string_view call;
  std::string_view name;
  bool isFloat = false;
  std::optional<int64_t> value;
};

/// A memberwise copy of an object whose destructor releases a member.
struct OwnerCopy {
  std::string_view object;
  Pointer pointer;
  SiteId release = kNoSite;
};

/// A block of the host's allocator, whose only pointer a CUDA allocation goes into.
struct DisplacedBlock {
  Pointer pointer;
};

/// A read of device memory by a copy or a kernel.
struct DeviceRead {
  std::string_view reader;
  bool kernel = false;
  Pointer pointer;
  std::optional<bool> written; ///< Whether anything wrote to the buffer before.
  SiteId access = kNoSite;
};

/// A buffer that is released with a kernel's writes unread, after an upload went over them.
struct LostResult {
  SiteId launch = kNoSite;
  SiteId release = kNoSite;
};

struct DroppedStatus {
  std::string_view call;
  std::string_view variable; ///< Where it is stored and never read, if it is stored.
};

struct UnqueriedLaunch {
  std::string_view kernel;
};

/// One axis of a grid, beside the data that it is meant to cover.
struct GridCoverage {
  std::string_view kernel;
  char axis = 'x';
  int64_t block = 0;
  /// The grid rounds up for this block size, but divides by something else.
  bool wrongDivisor = false;
  /// How many threads there are, where the kernel's own guard would let more of them work.
  std::optional<int64_t> tooFewThreads;
  SiteId access = kNoSite;
};

struct AlignedAccess {
  std::string_view kernel;
  Pointer pointer;
  int64_t offset = 0; ///< From the start of the allocation.
  int64_t alignment = 1;
  SiteId access = kNoSite;
};

namespace rules {

Verdict byValueAllocation(const LostInParameter &lost);
Verdict copiedOwner(const OwnerCopy &copy);
Verdict launchConfig(const GridCoverage &coverage);
Verdict leak(const DisplacedBlock &block);
Verdict memsetValue(const FillValue &fill);
Verdict misalignedAccess(const AlignedAccess &access);
Verdict overwrittenResult(const LostResult &lost);
Verdict pitchMisuse(const PitchUse &use);
Verdict pointerTruncation(const OutParameter &out);
Verdict sizeOverflow(const Sizing &sizing);
Verdict sizeUnits(const Sizing &sizing);
Verdict sizeofMismatch(const DataTag &tag);
Verdict sizeofMismatch(const Sizing &sizing);
Verdict uncheckedCall(const DroppedStatus &status);
Verdict uncheckedLaunch(const UnqueriedLaunch &launch);
Verdict uninitializedRead(const DeviceRead &read);
Verdict unsetOutParameter(const ForgottenOutput &output);

} // namespace rules
} // namespace cuvet
