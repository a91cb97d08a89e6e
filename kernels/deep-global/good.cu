// The kernel stays within the first and the last cell.
#include "../deep.h"

int main() {
  int *cells = zeroed();
  aim(0, kLength - 1);
  inGlobal<<<1, kLength>>>(cells);
  aim(kLength - 1, kLength - 1);
  inGlobal<<<1, kLength>>>(cells);
  return finish() != 7;
}
