// A mapped OpenGL buffer has bounds.
// REQUIRES: egl
// RUN: %nvcc -l:libEGL.so.1
// RUN: %cuvet run --deep -- %t 2>&1 | FileCheck %s --check-prefix=CLEAN
// RUN: not %cuvet run -- %t more 2>&1 | FileCheck %s --implicit-check-not=error:
// CLEAN: cuvet: 0 errors, 0 warnings
#include "../../kernels/check.h"

// So that the test needs no headers of EGL's or OpenGL's.
extern "C" void *eglGetProcAddress(const char *name);
extern "C" cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource **, unsigned, unsigned);
constexpr int kPlatformDevice = 0x313f, kOpenGl = 0x30a2, kArrayBuffer = 0x8892, kDynamic = 0x88e8;

template <class Result = int, class... Arguments>
Result call(const char *name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(eglGetProcAddress(name))(arguments...);
}

__global__ void number(int *out) { out[threadIdx.x] = threadIdx.x; }

int main(int count, char **) {
  void *device = nullptr;
  int devices = 0;
  CHECK(!call("eglQueryDevicesEXT", 1, &device, &devices));
  void *display = call<void *>("eglGetPlatformDisplayEXT", kPlatformDevice, device, nullptr);
  CHECK(!call("eglInitialize", display, nullptr, nullptr) || !call("eglBindAPI", kOpenGl));
  void *context = call<void *>("eglCreateContext", display, nullptr, nullptr, nullptr);
  CHECK(!context || !call("eglMakeCurrent", display, nullptr, nullptr, context));
  unsigned buffer = 0;
  call<void>("glGenBuffers", 1, &buffer);
  call<void>("glBindBuffer", kArrayBuffer, buffer);
  call<void>("glBufferData", kArrayBuffer, 512L, nullptr, kDynamic);

  cudaGraphicsResource *resource = nullptr;
  CHECK(cudaGraphicsGLRegisterBuffer(&resource, buffer, 0));
  for (int frame = 0; frame < 3; ++frame) {
    void *vertices = nullptr;
    size_t bytes = 0;
    CHECK(cudaGraphicsMapResources(1, &resource));
    CHECK(cudaGraphicsResourceGetMappedPointer(&vertices, &bytes, resource));
    // CHECK: graphics.cu:[[@LINE+1]]: error: kernel 'number' writes past the end {{.*}} the buffer has 512
    number<<<1, 127 + count>>>(static_cast<int *>(vertices));
    CHECK(cudaGraphicsUnmapResources(1, &resource));
  }
  int last = 0;
  call<void>("glGetBufferSubData", kArrayBuffer, 508L, 4L, &last);
  CHECK(last != 127);
  CHECK(cudaGraphicsUnregisterResource(resource));
}
