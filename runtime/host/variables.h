// The environment variables by which `cuvet run` tells libcuvet.so what to do.
#pragma once

namespace cuvet::runtime {

constexpr const char *kOptionsVariable = "CUVET_OPTIONS";
/// Names the folder in which each process under `cuvet run` keeps its journal.
constexpr const char *kJournalVariable = "CUVET_JOURNAL";

/// Names cuvet.toml, which `cuvet run` has found. A path needs no quoting there.
constexpr const char *kConfigVariable = "CUVET_CONFIG";

/// AddressSanitizer works after a library that passes its calls on, but refuses to unless told.
constexpr const char *kAsanOption = "verify_asan_link_order=0";

} // namespace cuvet::runtime
