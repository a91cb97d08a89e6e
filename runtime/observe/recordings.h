// Learns which bytes a launch really touches, for the checks of ordering under --deep.
//
// The kernel marks them in maps on the device. A map is read only if a suspicion needs it, and only
// after the program has waited for the launch by itself. Marking is slow, so a loop has only its
// first rounds recorded.
#pragma once

#include "runtime/observe/bounds.h"

namespace cuvet::runtime {

/// Whether anything could race with the launch. If so, it counts as one of its site's first rounds.
bool isWorthRecording(const LaunchRecord &launch, const ArgumentBounds &bounds, Handle stream);

/// Clears the maps on the stream, and puts them in the extra parameter. Null if there is no room.
std::shared_ptr<Recording> startRecording(const std::shared_ptr<const Clone> &clone,
                                          const ArgumentBounds &bounds, std::span<uint64_t> words,
                                          Handle stream);
void endRecording(const std::shared_ptr<Recording> &recording, Handle stream);

/// Ends the current context's recordings whose launches have finished. Says whether any had.
bool readRecordings();

/// Gives the memory of the current context's maps back to the driver, unless it is in use.
bool releaseMaps();

} // namespace cuvet::runtime
