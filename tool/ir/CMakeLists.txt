add_library(cuvet_ir STATIC dump.cpp serialize.cpp)
target_link_libraries(cuvet_ir PRIVATE cuvet_llvm_support)
