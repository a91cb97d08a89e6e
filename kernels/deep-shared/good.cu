// The kernel stays within the first and the last cell.
#include "../deep.h"

int main() {
  aim(0, kLength - 1);
  inShared<<<1, kLength>>>();
  aim(kLength - 1, kLength - 1);
  inShared<<<1, kLength>>>();
  return finish() != 7;
}
