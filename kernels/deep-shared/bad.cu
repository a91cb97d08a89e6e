// Writes and reads just before a shared array, just past it and so in its neighbour, and far away.
#include "../deep.h"

int main() {
  aim(kLength, 0);
  inShared<<<1, kLength>>>(); // run: kernel-out-of-bounds: writes past the end
  aim(0, kLength);
  inShared<<<1, kLength>>>(); // run: kernel-out-of-bounds: reads past the end
  aim(-1, 0);
  inShared<<<1, kLength>>>(); // run: kernel-out-of-bounds: writes 4 bytes before the start
  aim(0, -1);
  inShared<<<1, kLength>>>(); // run: kernel-out-of-bounds: reads 4 bytes before the start
  aim(kLength + 5, 0);
  inShared<<<1, kLength>>>(); // run: kernel-out-of-bounds: writes past the end
  aim(0, 1 << 20);
  inShared<<<1, kLength>>>(); // run: kernel-out-of-bounds: reads past the end
  finish();
}
