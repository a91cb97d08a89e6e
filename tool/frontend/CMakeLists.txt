file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_frontend STATIC ${sources})
target_link_libraries(cuvet_frontend PUBLIC cuvet_cache cuvet_project cuvet_ir PRIVATE cuvet_checks cuvet_clang)
cuvet_hash_sources(cuvet_frontend kFrontendHash *.cpp *.h ../cache/* ../ir/*)

# no_warnings.cpp stands in for the functions that it names.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS no_warnings.cpp)
file(STRINGS no_warnings.cpp skipped_checks REGEX "^SKIP")
list(TRANSFORM skipped_checks REPLACE "^SKIP\\((.+)\\)$" "LINKER:--wrap=\\1")
target_link_options(cuvet_frontend INTERFACE ${skipped_checks})

# constant_calls.cpp stands in for this function.
set(constant_check
    _ZNK5clang7VarDecl30checkForConstantInitializationERN4llvm15SmallVectorImplISt4pairINS_14SourceLocationENS_17PartialDiagnosticEEEE)
set_property(SOURCE constant_calls.cpp
             PROPERTY COMPILE_OPTIONS -DCUVET_CONSTANT_CHECK="${constant_check}")
target_link_options(cuvet_frontend INTERFACE LINKER:--wrap=${constant_check})

# The program finds these headers relative to itself, so bin/ and lib/ can be moved together.
set(resources ${PROJECT_BINARY_DIR}/lib/cuvet)
file(COPY ${CUVET_CLANG_HEADERS}/ DESTINATION ${resources}/include)
file(GLOB dialect CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} dialect/*.h)
foreach(header IN LISTS dialect)
  configure_file(${header} ${resources}/${header} COPYONLY)
endforeach()
