// RUN: not %cuvet check %s | FileCheck %s --implicit-check-not=warning:
// A call to an undeclared function is no call to a virtual method of another name.
#include <not_installed.h>

__global__ void idle() {}
struct Task {
  virtual void run() {
    // CHECK: :[[@LINE+1]]:{{.*}}warning: {{.*}}[unchecked-launch]
    idle<<<1, 32>>>();
  }
};
static void callback() { idle<<<1, 32>>>(); }

void help() {
  UNDECLARED_CALL(callback);
  undeclaredPrint("done");
}
