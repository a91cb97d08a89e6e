// Memory that C++ releases, or assigns, in a way that is easy to lose sight of.
// RUN: %verify %s --ignore unchecked-call
#include <cstdarg>
#include <initializer_list>

struct Buffer {
  Buffer() { cudaMalloc(&data, 64); }
  Buffer(const Buffer &) = delete;
  ~Buffer() { cudaFree(data); }
  float *data;
};

struct Borrower { const Buffer &buffer; };
void extendedByMember() { Borrower borrower{Buffer()}; }
void extendedByList() {
  for (const Buffer &buffer : {Buffer(), Buffer()})
    cudaMemset(buffer.data, 0, 64);
}
void extendedByReference() {
  const Buffer &buffer = Buffer();
  cudaMemset(buffer.data, 0, 65); // expect: copy-out-of-bounds
}

struct Shared : virtual Buffer {};
struct Whole : Shared {};
void virtualBase() {
  Whole whole;
  cudaMemset(whole.data, 0, 64);
}

static void drop(float **pointer) { cudaFree(*pointer); } // expect: double-free
void cleanedUp() {
  __attribute__((cleanup(drop))) float *data = nullptr;
  cudaMalloc(&data, 64);
}
void cleanedUpTwice() {
  __attribute__((cleanup(drop))) float *data = nullptr;
  cudaMalloc(&data, 64);
  cudaFree(data);
}

struct Pair { float *first, *second; };
void byMemberPointer() {
  Pair pair;
  for (float *Pair::*member : {&Pair::first, &Pair::second})
    cudaMalloc(&(pair.*member), 64);
  cudaFree(pair.first);
  cudaFree(pair.second);
}

static void dropAll(int count, ...) {
  va_list pointers;
  va_start(pointers, count);
  while (count-- > 0)
    cudaFree(va_arg(pointers, void *));
  va_end(pointers);
}
void variadic() {
  float *first, *second;
  cudaMalloc(&first, 64);
  cudaMalloc(&second, 64);
  dropAll(2, first, second);
}
