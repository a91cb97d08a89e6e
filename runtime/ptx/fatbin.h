// Finds the PTX in what a program hands to the driver: a fatbin, its wrapper, or PTX text.
//
// A layout that is not known gives no PTX. Nothing is read outside the bytes that are given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuvet::ptx {

/// One form of a module's code. It views the image that it was read from.
struct Code {
  enum class Packing : uint8_t { Plain, Lz4, Zstd };

  /// The letter after the architecture, as in sm_90a and sm_100f. Each may be another program.
  enum class Suffix : uint8_t { None, Family, Exact };

  bool isPtx = false;
  unsigned architecture = 0; ///< 90 for sm_90. Zero for bare text, which is all there is to run.
  Suffix suffix = Suffix::None;
  Packing packing = Packing::Plain;
  std::string_view header; ///< Of its entry, with the options for ptxas. Bare text has none.
  std::string_view payload;
  size_t unpackedBytes = 0;
};

/// Whether this is the wrapper that nvcc puts in a program, whose fatbin lives as long as it does.
bool isWrapper(const void *image);

/// The bytes of an image that the driver has accepted. Empty for machine code alone.
std::string_view bytesOf(const void *image);

std::vector<Code> readImage(std::string_view image);

/// The PTX that says what a device of this architecture runs, if any does.
std::optional<Code> choosePtx(const std::vector<Code> &forms, unsigned architecture);

std::optional<std::string> unpack(const Code &code);

/// An image with other PTX under the header of an entry, which the driver then compiles with that
/// entry's options.
std::string packLike(std::string_view header, std::string text);

} // namespace cuvet::ptx
