// The toolkit's header, and the texture and surface references that CUDA 12 removed from it.
#pragma once

#include "cuvet_removed_fields.h"
#include_next <cuda_runtime.h>
// The toolkit's own include of this one did not pass through this folder.
#include <cuda_runtime_api.h>

#if defined(__cplusplus) && CUDART_VERSION >= 12000
template <class T, int dimensions = 1, cudaTextureReadMode mode = cudaReadModeElementType>
struct texture : textureReference {
  texture(int normalized = 0, cudaTextureFilterMode = cudaFilterModePoint,
          cudaTextureAddressMode = cudaAddressModeClamp);
};
template <class T, int dimensions = 1> struct surface : surfaceReference {};

cudaError_t cudaBindTexture(size_t *offset, const textureReference &tex, const void *devPtr,
                            size_t size = ~0U);
cudaError_t cudaBindTexture(size_t *offset, const textureReference &tex, const void *devPtr,
                            const cudaChannelFormatDesc &desc, size_t size = ~0U);
cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &tex, const void *devPtr,
                              size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &tex, const void *devPtr,
                              const cudaChannelFormatDesc &desc, size_t width, size_t height,
                              size_t pitch);
cudaError_t cudaBindTextureToArray(const textureReference &tex, cudaArray_const_t array,
                                   const cudaChannelFormatDesc &desc = cudaChannelFormatDesc());
cudaError_t
cudaBindTextureToMipmappedArray(const textureReference &tex, cudaMipmappedArray_const_t array,
                                const cudaChannelFormatDesc &desc = cudaChannelFormatDesc());
cudaError_t cudaBindSurfaceToArray(const surfaceReference &surf, cudaArray_const_t array,
                                   const cudaChannelFormatDesc &desc = cudaChannelFormatDesc());
cudaError_t cudaUnbindTexture(const textureReference &tex);
cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference &tex);

#ifdef __CUDACC__
// A normalised read gives as many floats as the texel has channels.
template <int channels> struct __cuvet_floats;
template <> struct __cuvet_floats<1> {
  typedef float type;
};
template <> struct __cuvet_floats<2> {
  typedef float2 type;
};
template <> struct __cuvet_floats<4> {
  typedef float4 type;
};
template <class T, cudaTextureReadMode, bool isVector = __is_class(T)> struct __cuvet_texel {
  typedef T type;
};
template <class T>
struct __cuvet_texel<T, cudaReadModeNormalizedFloat, false> : __cuvet_floats<1> {};
template <class T>
struct __cuvet_texel<T, cudaReadModeNormalizedFloat, true>
    : __cuvet_floats<sizeof(T) / sizeof(T::x)> {};

#define __CUVET_FETCH(name)                                                                        \
  template <class T, int dimensions, cudaTextureReadMode mode, class... Coordinates>               \
  __device__ typename __cuvet_texel<T, mode>::type name(texture<T, dimensions, mode>,              \
                                                        Coordinates...);
#define __CUVET_SAMPLE(shape)                                                                      \
  __CUVET_FETCH(tex##shape)                                                                        \
  __CUVET_FETCH(tex##shape##Lod)                                                                   \
  __CUVET_FETCH(tex##shape##Grad)                                                                  \
  template <class T, int dimensions, class... Coordinates>                                         \
  __device__ T surf##shape##read(surface<void, dimensions>, Coordinates...);                       \
  template <class T, int dimensions, class... Coordinates>                                         \
  __device__ void surf##shape##read(T *, surface<void, dimensions>, Coordinates...);               \
  template <class T, int dimensions, class... Coordinates>                                         \
  __device__ void surf##shape##write(T, surface<void, dimensions>, Coordinates...);
__CUVET_FETCH(tex1Dfetch)
__CUVET_SAMPLE(1D)
__CUVET_SAMPLE(2D)
__CUVET_SAMPLE(3D)
__CUVET_SAMPLE(1DLayered)
__CUVET_SAMPLE(2DLayered)
__CUVET_SAMPLE(Cubemap)
__CUVET_SAMPLE(CubemapLayered)
#undef __CUVET_SAMPLE
#undef __CUVET_FETCH
#endif
#endif
