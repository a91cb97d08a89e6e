// What nvcc knows without any header.
#pragma once

template <class... Arguments> void __nv_tex_surf_handler(const char *, Arguments...);

// Clang cannot see a lambda's annotations from here, so every lambda passes as extended.
template <class T> constexpr bool __cuvet_is_lambda() {
  return __PRETTY_FUNCTION__[sizeof("bool __cuvet_is_lambda() [T =")] == '(' &&
         __PRETTY_FUNCTION__[sizeof("bool __cuvet_is_lambda() [T = ")] == 'l';
}
#define __nv_is_extended_device_lambda_closure_type(...) __cuvet_is_lambda<__VA_ARGS__>()
#define __nv_is_extended_host_device_lambda_closure_type(...) __cuvet_is_lambda<__VA_ARGS__>()
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)                             \
  __cuvet_is_lambda<__VA_ARGS__>()

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#define __CUVET_ATOMIC(result, name)                                                               \
  template <class T, class U>                                                                      \
  __device__ result __nv_atomic_##name(T *, U, int order, int scope = 0);
#define __CUVET_ATOMIC_PAIR(name) __CUVET_ATOMIC(T, fetch_##name) __CUVET_ATOMIC(void, name)
__CUVET_ATOMIC_PAIR(add)
__CUVET_ATOMIC_PAIR(sub)
__CUVET_ATOMIC_PAIR(and)
__CUVET_ATOMIC_PAIR(or)
__CUVET_ATOMIC_PAIR(xor)
__CUVET_ATOMIC_PAIR(min)
__CUVET_ATOMIC_PAIR(max)
__CUVET_ATOMIC(void, load)
__CUVET_ATOMIC(void, store)
__CUVET_ATOMIC(void, store_n)
__CUVET_ATOMIC(T, exchange_n)
#undef __CUVET_ATOMIC_PAIR
#undef __CUVET_ATOMIC
template <class T> __device__ T __nv_atomic_load_n(T *, int order, int scope = 0);
template <class T, class U>
__device__ void __nv_atomic_exchange(T *, U *value, U *old, int order, int scope = 0);
template <class T, class U, class V>
__device__ bool __nv_atomic_compare_exchange(T *, U *expected, V desired, bool weak, int success,
                                             int failure, int scope = 0);
template <class T, class U, class V>
__device__ bool __nv_atomic_compare_exchange_n(T *, U *expected, V desired, bool weak, int success,
                                               int failure, int scope = 0);
__device__ void __nv_atomic_thread_fence(int order, int scope = 0);
#endif
