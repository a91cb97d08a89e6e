#include <vector>
template<class T> __global__ void k(T*){} void f(int n){ k<std::vector<int>> << <n>>1, static_cast<int>(n) >> >(0); k<int><<<1,std::is_same<int,std::vector<int>>::value>>>(0); }
