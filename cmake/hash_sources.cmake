# cuvet_hash_sources(TARGET CONSTANT GLOB...) defines the C string CONSTANT in TARGET as a hash of
# the files named. It ties cache entries to the sources that made them.

function(cuvet_hash_sources target constant)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_custom_command(OUTPUT source_hash.cpp DEPENDS ${sources} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DCONSTANT=${constant} "-DSOURCES=${sources}"
                             -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  target_sources(${target} PRIVATE source_hash.cpp)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  foreach(source IN LISTS SOURCES)
    file(SHA256 ${source} hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 hash "${hashes}")
  file(WRITE source_hash.cpp
       "namespace cuvet { extern const char *const ${CONSTANT} = \"${hash}\"; }\n")
endif()
