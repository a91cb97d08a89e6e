file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_project STATIC ${sources})
target_link_libraries(cuvet_project PUBLIC cuvet_llvm_support PRIVATE cuvet_checks)
set_source_files_properties(toolkit.cpp PROPERTIES
                            COMPILE_DEFINITIONS CUVET_BUILD_TOOLKIT="${CUVET_CUDA_ROOT}")
