// RUN: %verify %kernels/copied-owner
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <utility>
#include <vector>

struct Buffer {
  Buffer() { cudaMalloc(&data, 128); }
  ~Buffer() { cudaFree(data); } // note: each destructor
  int *data;
};
__global__ void fill(Buffer buffer) { buffer.data[threadIdx.x] = 1; }
void take(Buffer) {}

void copied() {
  Buffer first;
  Buffer second = first; // expect: copied-owner
}
void byValue() {
  Buffer buffer;
  take(buffer); // expect: copied-owner
}
void toKernel() {
  Buffer buffer;
  fill<<<1, 32>>>(buffer); // expect: copied-owner
}
void assigned() {
  Buffer first, second;
  second = first; // expect: copied-owner
}
void movedWithoutMoveConstructor() {
  Buffer first;
  Buffer second = std::move(first); // expect: copied-owner
}
void intoVector(std::vector<Buffer> &all) {
  all.push_back(Buffer()); // expect: copied-owner
}
void emplaced(std::vector<Buffer> &all) {
  Buffer buffer;
  all.emplace_back(buffer); // expect: copied-owner
}
void copiedAsItGrows() {
  std::vector<Buffer> all;
  all.emplace_back();
  all.emplace_back(); // missed: copied-owner
}

// Silent: elided copies, moves, and copies that do not own.
Buffer make() { return Buffer(); }
struct Movable {
  Movable() { cudaMalloc(&data, 128); }
  Movable(Movable &&other) : data(std::exchange(other.data, nullptr)) {}
  ~Movable() { cudaFree(data); }
  int *data;
};
struct View {
  View() { cudaMalloc(&data, 128); }
  View(const View &other) : data(other.data), owns(false) {}
  ~View() {
    if (owns)
      cudaFree(data);
  }
  int *data;
  bool owns = true;
};
struct Deep {
  Deep() { cudaMalloc(&data, 128); }
  Deep(const Deep &) : Deep() {}
  ~Deep() { cudaFree(data); }
  int *data;
};
struct HoldsDeep { Deep member; int count; };
void deepMember() {
  HoldsDeep first;
  HoldsDeep second = first;
}
struct Reader {
  explicit Reader(const Buffer &buffer) : data(buffer.data) {}
  const int *data;
};
void readers(std::vector<Reader> &all, const Buffer &buffer) { all.emplace_back(buffer); }
void right(std::vector<Movable> &all) {
  Buffer made = make();
  Movable first;
  Movable second = std::move(first);
  all.push_back(Movable());
  View owner;
  View view = owner;
}
