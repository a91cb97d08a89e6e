// What the twins share: a status check that ends the program.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                                \
  do {                                                                                             \
    if (const int status_ = (call)) {                                                              \
      std::fprintf(stderr, "%s:%d: CUDA status %d\n", __FILE__, __LINE__, status_);                \
      std::exit(2);                                                                                \
    }                                                                                              \
  } while (0)
