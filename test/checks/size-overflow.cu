// RUN: %verify %kernels/size-overflow
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

static void reserve(void **out, int rows, int columns) {
  cudaMalloc(out, rows * columns * sizeof(float)); // expect: size-overflow: does not fit
}
void wrong(void **out) {
  reserve(out, 100, 100);
  reserve(out, 60000, 60000);
  int count = 1 << 29;
  int bytes = count * sizeof(double); // note: overflows here
  cudaMalloc(out, bytes); // expect: size-overflow
}

// Silent: it is wide from the first factor on, or nothing says that it is large.
void right(void **out, int rows, int columns) {
  int side = 60000;
  cudaMalloc(out, sizeof(float) * side * side);
  cudaMalloc(out, rows * columns * sizeof(float));
}
