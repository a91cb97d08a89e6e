# Each *_fuzzer.cpp is a libFuzzer target. An ordinary build gives it a seeded driver instead, for
# the tests; docs/building.md says how to build it with libFuzzer.
option(CUVET_FUZZ "Link the fuzz targets with libFuzzer" OFF)

add_library(cuvet_fuzz_driver OBJECT driver.cpp)
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  if(CUVET_FUZZ)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(${name} PRIVATE cuvet_fuzz_driver)
  endif()
endforeach()
target_link_libraries(command_fuzzer PRIVATE cuvet_project)
target_link_libraries(entry_fuzzer PRIVATE cuvet_lint)
