// Writes and reads just past a buffer, just before it, and in no memory at all.
#include "../deep.h"

int main() {
  zeroed();
  int *cells = zeroed();
  aim(kLength, 0);
  inGlobal<<<1, kLength>>>(cells); // run: kernel-out-of-bounds: writes past the end
  aim(0, kLength);
  inGlobal<<<1, kLength>>>(cells); // run: kernel-out-of-bounds: reads past the end
  aim(-1, 0);
  inGlobal<<<1, kLength>>>(cells); // run: kernel-out-of-bounds: writes 4 bytes before the start
  aim(0, -1);
  inGlobal<<<1, kLength>>>(cells); // run: kernel-out-of-bounds: reads 4 bytes before the start
  aim(1L << 36, 0);
  inGlobal<<<1, kLength>>>(cells); // run: kernel-out-of-bounds: writes past the end
  finish();
}
