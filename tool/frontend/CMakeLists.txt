file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_frontend STATIC ${sources})
target_link_libraries(cuvet_frontend PUBLIC cuvet_cache cuvet_project cuvet_ir PRIVATE cuvet_checks cuvet_clang)
cuvet_hash_sources(cuvet_frontend kFrontendHash *.cpp *.h ../cache/* ../ir/*)

# The program finds these headers relative to itself, so bin/ and lib/ can be moved together.
set(resources ${PROJECT_BINARY_DIR}/lib/cuvet)
file(COPY ${CUVET_CLANG_HEADERS}/ DESTINATION ${resources}/include)
file(GLOB dialect CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} dialect/*.h)
foreach(header IN LISTS dialect)
  configure_file(${header} ${resources}/${header} COPYONLY)
endforeach()
