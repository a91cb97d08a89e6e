#include "checks/rules.h"
#include "checks/source_rules.h"
#include "checks/wording.h"

#include <algorithm>

namespace cuvet::rules {
namespace {

// The limits of every device since compute capability 3.0.
constexpr int64_t kMaxThreads = 1024;
constexpr std::array<int64_t, 3> kMaxBlock{1024, 1024, 64};
constexpr std::array<int64_t, 3> kMaxGrid{2147483647, 65535, 65535};
constexpr std::array<std::string_view, 3> kAxes{"x", "y", "z"};

/// The product of the dimensions that are known, which the others can only raise.
int64_t atLeast(const Dim3 &size) {
  constexpr int64_t kCap = 1 << 20;
  int64_t product = 1;
  for (const std::optional<int64_t> &axis : size)
    product *= std::clamp<int64_t>(axis.value_or(1), 1, kCap);
  return product;
}

Fault fail(const Launch &launch, Blame blame, const std::string &reason) {
  return {.check = Check::LaunchConfig,
          .message = cat("kernel '", launch.kernel, "' does not start: ", reason),
          .blame = blame};
}

Verdict checkAxes(const Launch &launch, Blame blame, const std::array<int64_t, 3> &limits) {
  const Dim3 &size = blame == Blame::Grid ? launch.grid : launch.block;
  const std::string_view what = blame == Blame::Grid ? "grid" : "block";
  for (size_t axis = 0; axis < size.size(); ++axis) {
    const int64_t length = size[axis].value_or(1);
    if (length == 0)
      return fail(launch, blame,
                  cat("its ", what, " is empty, with 0 in ", kAxes[axis],
                      "; round the division up, or skip the launch"));
    if (length < 0 || length > limits[axis])
      return fail(launch, blame,
                  cat("its ", what, " has ", length, " in ", kAxes[axis], ", and the limit is ",
                      limits[axis]));
  }
  return std::nullopt;
}

} // namespace

Verdict launchConfig(const Launch &launch) {
  const int64_t limit = std::min(launch.maxThreads.value_or(kMaxThreads), kMaxThreads);
  if (const int64_t threads = atLeast(launch.block); threads > limit) {
    const bool swapped =
        launch.grid[0] && atLeast(launch.grid) <= limit && atLeast(launch.grid) % 32 == 0;
    return fail(launch, Blame::Block,
                cat("its block has ", threads, " threads, and the limit is ", limit,
                    swapped ? "; the grid comes first, then the block"
                            : "; use smaller blocks and more of them"));
  }
  if (Verdict verdict = checkAxes(launch, Blame::Block, kMaxBlock))
    return verdict;
  if (Verdict verdict = checkAxes(launch, Blame::Grid, kMaxGrid))
    return verdict;
  if (!launch.sharedBytes)
    return std::nullopt;
  if (launch.maxSharedBytes && *launch.sharedBytes > *launch.maxSharedBytes)
    return fail(launch, Blame::Shared,
                cat("it asks for ", *launch.sharedBytes,
                    " bytes of dynamic shared memory, and may have ", *launch.maxSharedBytes,
                    "; raise cudaFuncAttributeMaxDynamicSharedMemorySize"));
  if (launch.neededSharedBytes && *launch.neededSharedBytes > *launch.sharedBytes)
    return Fault{.check = Check::LaunchConfig,
                 .message = cat("kernel '", launch.kernel, "' uses at least ",
                                counted(*launch.neededSharedBytes, "byte"),
                                " of dynamic shared memory, but is given ", *launch.sharedBytes,
                                "; pass the size in bytes as the third launch parameter"),
                 .blame = Blame::Shared}
        .note(launch.sharedAccess, "the kernel uses it here");
  return std::nullopt;
}

Verdict launchConfig(const GridCoverage &coverage) {
  Fault fault{.check = Check::LaunchConfig, .severity = Severity::Warning, .blame = Blame::Grid};
  const std::string axis(1, coverage.axis);
  if (coverage.wrongDivisor)
    fault.message = cat("the grid of kernel '", coverage.kernel, "' rounds up for blocks of ",
                        coverage.block, " in ", axis,
                        " but divides by something else, so it does not cover the data; divide by ",
                        coverage.block);
  else if (coverage.tooFewThreads)
    fault.message =
        cat("kernel '", coverage.kernel, "' gets ", *coverage.tooFewThreads, " threads in ", axis,
            ", fewer than its own bounds test allows, so part of "
            "the data is never written; round the grid up, and check the order of its axes");
  else
    return std::nullopt;
  return fault.note(coverage.access, "each thread writes one element here");
}

} // namespace cuvet::rules
