// CUPTI's callbacks on the runtime API, which show what the driver never sees: the call as the user
// wrote it, and calls that cudart refuses by itself. None is enabled on launches.
//
// CUPTI takes one subscriber. It is loaded only once cudart starts, and given up for good as soon
// as the program wants it.
#pragma once

#include "runtime/observe/call.h"

namespace cuvet::runtime {

void attachCupti();
void releaseCupti();
/// Follows cudaGetLastError and cudaPeekAtLastError from now on. Says whether it can.
bool watchStatusReads();

/// Whether a program that looks this function up means to use CUPTI itself.
bool isCuptiClaim(std::string_view symbol);
/// Gives CUPTI up, and passes the call on to the copy of it that the code at `caller` links.
Status claimCupti(const char *symbol, uint64_t caller, const std::array<Word, 4> &words);

} // namespace cuvet::runtime
