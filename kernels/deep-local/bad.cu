// Writes and reads just past a local array, just before it, and far away.
#include "../deep.h"

int main() {
  aim(kLength, 0);
  inLocal<<<1, kLength>>>(); // run: kernel-out-of-bounds: writes past the end
  aim(0, kLength);
  inLocal<<<1, kLength>>>(); // run: kernel-out-of-bounds: reads past the end
  aim(-1, 0);
  inLocal<<<1, kLength>>>(); // run: kernel-out-of-bounds: writes 4 bytes before the start
  aim(0, -1);
  inLocal<<<1, kLength>>>(); // run: kernel-out-of-bounds: reads 4 bytes before the start
  aim(1 << 20, 0);
  inLocal<<<1, kLength>>>(); // run: kernel-out-of-bounds: writes past the end
  finish();
}
