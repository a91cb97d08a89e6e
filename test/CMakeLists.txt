find_package(GTest REQUIRED)

# Each folder of unit/ declares its own: cuvet_unit_test(NAME LIBRARY...) builds all its *.cpp into
# the program NAME, which lit runs with the other tests.
function(cuvet_unit_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock_main)
  # Optimising GoogleTest's templates takes longer than running them.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES SUFFIX .unit
                                           RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit)
endfunction()

# A suite that needs programs or libraries of its own builds them in its folder.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

configure_file(site.json.in ${PROJECT_BINARY_DIR}/test/site.json @ONLY)
add_custom_target(check
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}
  COMMAND ${CUVET_LLVM_ROOT}/bin/lit --param build=${PROJECT_BINARY_DIR} -sv
          ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels
  USES_TERMINAL)
