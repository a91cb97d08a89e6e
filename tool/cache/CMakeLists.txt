file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_cache STATIC ${sources})
target_link_libraries(cuvet_cache PUBLIC cuvet_llvm_support)
