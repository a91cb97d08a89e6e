# find_package(cuvet) gives the program as cuvet::cuvet, and two functions.

if(NOT TARGET cuvet::cuvet)
  get_filename_component(_cuvet_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/cuvet" REALPATH)
  add_executable(cuvet::cuvet IMPORTED GLOBAL)
  set_target_properties(cuvet::cuvet PROPERTIES IMPORTED_LOCATION "${_cuvet_program}")
  unset(_cuvet_program)
endif()

# cuvet_add_lint(NAME [ALL] [TARGETS TARGET...] [OPTIONS OPTION...])
#
# Adds the target NAME, which runs `cuvet check` on the build's compile commands. TARGETS are added
# to those, for a project that does not set CMAKE_EXPORT_COMPILE_COMMANDS.
function(cuvet_add_lint name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "" "TARGETS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT (arg_TARGETS OR CMAKE_EXPORT_COMPILE_COMMANDS))
    message(FATAL_ERROR "Write cuvet_add_lint(NAME [ALL] TARGETS TARGET... [OPTIONS OPTION...]). "
                        "TARGETS may be left out where CMAKE_EXPORT_COMPILE_COMMANDS is on.")
  endif()
  set_property(TARGET ${arg_TARGETS} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  set(all "")
  if(arg_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all}
    COMMAND cuvet::cuvet check -p "${CMAKE_BINARY_DIR}" ${arg_OPTIONS}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
endfunction()

# cuvet_add_test(NAME NAME [OPTIONS OPTION...] COMMAND PROGRAM [ARG...])
#
# As add_test, but the test runs under `cuvet run`, fails on a finding, and has the label "cuvet".
function(cuvet_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME" "OPTIONS;COMMAND")
  if(arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_NAME OR NOT DEFINED arg_COMMAND)
    message(FATAL_ERROR "Write cuvet_add_test(NAME NAME [OPTIONS OPTION...] COMMAND PROGRAM [ARG...])")
  endif()
  list(POP_FRONT arg_COMMAND program)
  if(TARGET "${program}")
    set(program "$<TARGET_FILE:${program}>")
  endif()
  # The settings lie among the sources, and tests run in the build folder.
  if(EXISTS "${PROJECT_SOURCE_DIR}/cuvet.toml" AND NOT "${arg_OPTIONS}" MATCHES "--config")
    list(APPEND arg_OPTIONS --config "${PROJECT_SOURCE_DIR}/cuvet.toml")
  endif()
  add_test(NAME "${arg_NAME}" COMMAND cuvet::cuvet run ${arg_OPTIONS} -- "${program}" ${arg_COMMAND})
  set_tests_properties("${arg_NAME}" PROPERTIES LABELS cuvet)
endfunction()
