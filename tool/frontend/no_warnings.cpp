// What Clang calls in place of the checks that CMakeLists.txt names.

/// Those that return anything return whether they found an error.
extern "C" bool cuvetSkipCheck() { return false; }
