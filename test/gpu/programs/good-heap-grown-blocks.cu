// RUN: %compile
// RUN: %unchanged 0 0 %t
// Uploads come from blocks that getline, reallocarray, open_memstream, asprintf and memalign have
// made or grown, and from one whose realloc failed.
#include "waiting.h"
#include <malloc.h>

int main() {
  char *d = zeros<char>(1 << 20);
  auto up = [&](const void *p, size_t n) {
    CHECK(cudaMemcpy(d, p, n, cudaMemcpyHostToDevice));
    printHash("d", d, n);
  };
  char *text;
  size_t n;
  FILE *f = open_memstream(&text, &n);
  for (int i = 0; i < 9000; i++)
    fprintf(f, "%d ", i);
  fclose(f);
  up(text, n + 1);
  size_t room = 8;
  char *line = (char *)malloc(room);
  f = fmemopen(text, n, "r");
  ssize_t got = getline(&line, &room, f);
  fclose(f);
  up(line, got + 1);
  free(line);
  free(text);
  char *p = (char *)malloc(24);
  for (size_t k : {10, 1000, 100000, 50}) {
    p = (char *)reallocarray(p, k, 4);
    memset(p, k, k * 4);
    up(p, k * 4);
  }
  volatile size_t huge = SIZE_MAX / 2;
  CHECK(realloc(p, huge) != nullptr);
  up(p, 200);
  free(p);
  for (int i = 0; i < 4; i++) {
    void *volatile small = malloc(2000);
    free(small);
    p = (char *)memalign(16, 5000);
    memset(p, i, 5000);
    up(p, 5000);
    free(p);
  }
  int length = asprintf(&p, "%0300d", 7);
  up(p, length + 1);
  free(p);
  release(d);
}
