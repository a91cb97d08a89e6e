#include <memory>
template <class T> struct Del {
  void operator()(T *p) { cudaFree(p); }
};
void f(int *p) { std::unique_ptr<int, Del<int>> u(p); }
