# A cache entry stays valid for as long as these do, whatever happens to the analysis.
file(GLOB deciding CONFIGURE_DEPENDS *.cpp *.h ../ir/*.cpp ../ir/*.h ../cache/*.cpp ../cache/*.h)
set(script ${PROJECT_SOURCE_DIR}/cmake/hash_sources.cmake)
add_custom_command(OUTPUT source_hash.cpp DEPENDS ${deciding} ${script} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=source_hash.cpp "-DSOURCES=${deciding}"
                           -P ${script})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_frontend STATIC ${sources} source_hash.cpp)
target_link_libraries(cuvet_frontend PUBLIC cuvet_cache cuvet_project cuvet_ir PRIVATE cuvet_clang)

# The program finds these headers relative to itself, so bin/ and lib/ can be moved together.
set(resources ${PROJECT_BINARY_DIR}/lib/cuvet)
file(COPY ${CUVET_CLANG_HEADERS}/ DESTINATION ${resources}/include)
file(GLOB dialect CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} dialect/*.h)
foreach(header IN LISTS dialect)
  configure_file(${header} ${resources}/${header} COPYONLY)
endforeach()
