# The stand-in driver, and a program for each test here that is linked with it. No RPATH leads to the
# stand-in: lit.local.cfg does.
set(CMAKE_SKIP_BUILD_RPATH ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-in)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-in)
add_compile_options(-O0 -g)

add_library(stand_in_driver SHARED stand_in.cpp)
set_target_properties(stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_link_libraries(stand_in_driver PUBLIC cuvet_cuda_headers)
# As in the real driver, its calls to itself are not for a preloaded library to see.
target_link_options(stand_in_driver PRIVATE LINKER:-Bsymbolic)

file(GLOB tests CONFIGURE_DEPENDS *.cpp)
list(FILTER tests EXCLUDE REGEX "stand_in\\.cpp$")
foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  add_executable(runtime_${name} ${test})
  set_target_properties(runtime_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(runtime_${name} PRIVATE stand_in_driver)
endforeach()

# The program `linked` again as a library, with its imports bound at once and then made read-only.
add_library(linked_late MODULE linked.cpp)
target_link_libraries(linked_late PRIVATE stand_in_driver)
target_link_options(linked_late PRIVATE LINKER:-z,now,-z,relro)
