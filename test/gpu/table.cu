// The API table's rows hold on the real driver: what each parameter is for, what waits, what fails.
// RUN: %nvcc -std=c++20 -cudart shared -lcuda -I%repository %repository/checks/api.cpp %repository/checks/api_table.cpp
// RUN: %t | FileCheck %s --implicit-check-not=wrong
// CHECK: {{[5-9][0-9]}} copies and fills
// CHECK: 6 waits
// CHECK: {{1[0-9]}} allocators
#include "../../kernels/check.h"
#include "checks/api.h"

#include <cuda.h>
#include <dlfcn.h>
#include <string>
#include <tuple>

using namespace cuvet;
using Word = uint64_t;

constexpr size_t kBytes = 1 << 16, kWidth = 64, kPitch = 512;
__device__ char symbol[kBytes];

__global__ void hold(volatile int *done) {
  for (const long long start = clock64(); clock64() - start < 60'000'000;)
    ;
  *done = 1;
}

static int *done;
static void *pinned, *devices[2];
static cudaArray_t arrays[2];
static cudaEvent_t event;
static CUcontext context;

static Word word(const void *pointer) { return reinterpret_cast<Word>(pointer); }
static bool isRuntime(const Api &api) { return api.name.starts_with("cuda"); }

static void expect(bool holds, const Api &api, const char *claim) {
  if (!holds)
    std::printf("wrong: %s %s\n", std::string(api.name).c_str(), claim);
}

template <class Choose> static int invoke(const Api &api, Choose choose) {
  const std::string name(api.name);
  // Later forms that take other parameters have hooks of their own.
  void *function =
      api.roles[0] == Role::Other ? nullptr : dlsym(RTLD_DEFAULT, (name + "_v2").c_str());
  function = function ? function : dlsym(RTLD_DEFAULT, name.c_str());
  std::array<Word, Api::kMaxParameters> words{};
  for (size_t index = 0; index < words.size(); ++index)
    words[index] = choose(api.roles[index], index);
  return std::apply(
      [&](auto... each) { return reinterpret_cast<int (*)(decltype(each)...)>(function)(each...); },
      words);
}

/// Whether the call returns only after the kernel before it.
template <class Call> static bool waits(const Api &api, Call call) {
  expect(call() == 0, api, "takes its arguments");
  CHECK(cudaDeviceSynchronize());
  *done = 0;
  hold<<<1, 1>>>(done);
  CHECK(cudaEventRecord(event));
  call();
  const bool waited = *static_cast<volatile int *>(done);
  CHECK(cudaDeviceSynchronize());
  return waited;
}

static void transfer(const Api &api) {
  const bool downloads = api.has(Role::SrcSymbol) || api.has(Role::SrcArray);
  const Direction direction = !api.has(Role::Kind) ? api.direction
                              : api.has(Role::Src) || !downloads && api.has(Role::Dst)
                                  ? Direction::HostToDevice
                              : api.has(Role::Dst) ? Direction::DeviceToHost
                                                   : Direction::DeviceToDevice;
  const auto call = [&](Word width) {
    return invoke(api, [&](Role role, size_t) -> Word {
      switch (role) {
      case Role::Dst:
        return word(destinationSide(direction) == Side::Host ? pinned : devices[0]);
      case Role::Src:
        return word(sourceSide(direction) == Side::Host ? pinned : devices[1]);
      case Role::DstArray:
        return word(arrays[0]);
      case Role::SrcArray:
        return word(arrays[1]);
      case Role::DstSymbol:
      case Role::SrcSymbol:
        return word(symbol);
      case Role::DstPitch:
      case Role::SrcPitch:
        return kPitch;
      case Role::Width:
        return width;
      case Role::Height:
        return 2;
      case Role::Kind:
        return static_cast<Word>(direction);
      default:
        return role == Role::Other && api.name.starts_with("cuMemcpyPeer") ? word(context) : 0;
      }
    });
  };
  const bool onHost = direction == Direction::HostToDevice || direction == Direction::DeviceToHost;
  const bool waited = waits(api, [&] { return call(kWidth); });
  expect(api.wait != Wait::Never || !waited, api, "never waits");
  expect(api.wait == Wait::Never || waited || !onHost, api, "waits if it touches the host");
  expect(call(0) == 0, api, "does nothing for no bytes");
  expect(call(size_t{1} << 30) != 0, api, "refuses to overrun");
}

static void allocator(const Api &api) {
  for (const Api &release : apiTable()) {
    if (release.effect != Effect::Release || release.family != api.family ||
        isRuntime(release) != isRuntime(api) || release.has(Role::Stream) != api.has(Role::Stream))
      continue;
    Word address = 0, pitch = 0;
    expect(invoke(api,
                  [&](Role role, size_t) -> Word {
                    return role == Role::Out                             ? word(&address)
                           : role == Role::OutPitch                      ? word(&pitch)
                           : role == Role::Width || role == Role::Height ? kWidth
                           : role == Role::Flags                         ? 1
                           : role == Role::Stream                        ? 0
                                                                         : 4;
                  }) == 0,
           api, "takes its arguments");
    cudaPointerAttributes found{};
    CHECK(cudaPointerGetAttributes(&found, reinterpret_cast<void *>(address)));
    expect(found.type == (api.space == Space::Device   ? cudaMemoryTypeDevice
                          : api.space == Space::Pinned ? cudaMemoryTypeHost
                                                       : cudaMemoryTypeManaged),
           api, "gives its kind of memory");
    const auto free = [&](Word pointer) {
      return invoke(release,
                    [&](Role role, size_t) { return role == Role::Pointer ? pointer : 0; });
    };
    expect(free(0) == 0, release, "takes null");
    expect(free(address + 8) != 0, release, "refuses an interior pointer");
    expect(free(address) == 0, release, "takes its family");
    CHECK(cudaDeviceSynchronize());
    expect(free(address) != 0, release, "refuses a second release");
  }
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
  CHECK(cudaMallocHost(&done, sizeof *done));
  CHECK(cudaMallocHost(&pinned, kBytes));
  CHECK(cudaEventCreate(&event));
  CHECK(cuCtxGetCurrent(&context));
  for (int index = 0; index < 2; ++index) {
    CHECK(cudaMalloc(&devices[index], kBytes));
    CHECK(cudaMallocArray(&arrays[index], &format, kPitch, 4));
  }
  int transfers = 0, synchronisers = 0, allocators = 0;
  for (const Api &api : apiTable()) {
    if (api.has(Role::Descriptor) || !dlsym(RTLD_DEFAULT, std::string(api.name).c_str()))
      continue;
    if (api.effect == Effect::Copy || api.effect == Effect::Fill) {
      transfer(api), ++transfers;
    } else if (api.wait == Wait::Always) {
      ++synchronisers;
      expect(waits(api,
                   [&] {
                     return invoke(api, [](Role role, size_t) {
                       return role == Role::Event ? word(event) : 0;
                     });
                   }),
             api, "waits");
    } else if (api.effect == Effect::Allocate && api.has(Role::Width) &&
               api.name.find("FromPool") == api.name.npos) {
      allocator(api), ++allocators;
    }
    cudaGetLastError();
  }
  std::printf("%d copies and fills\n%d waits\n%d allocators\n", transfers, synchronisers,
              allocators);
}
