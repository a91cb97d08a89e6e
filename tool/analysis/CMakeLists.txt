file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_analysis STATIC ${sources})
target_link_libraries(cuvet_analysis PUBLIC cuvet_checks cuvet_ir cuvet_llvm_support)
