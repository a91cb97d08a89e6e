#include <memory>
#include <string>
__device__ __noinline__ int f() { return 1; }
std::shared_ptr<int> p;
