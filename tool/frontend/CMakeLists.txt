file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_frontend STATIC ${sources})
target_link_libraries(cuvet_frontend PUBLIC cuvet_cache cuvet_project cuvet_ir PRIVATE cuvet_checks cuvet_clang)
cuvet_hash_sources(cuvet_frontend kFrontendHash *.cpp *.h ../cache/* ../ir/*)

# The source stands in for the function of Clang's that has this mangled name, which it gets as a
# macro. Its wrapper is kept even if nothing calls it, so that a stale name fails the link.
function(cuvet_wrap source macro symbol)
  set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS -D${macro}="${symbol}")
  target_link_options(cuvet_frontend INTERFACE LINKER:--wrap=${symbol} LINKER:--undefined=__wrap_${symbol})
endfunction()
cuvet_wrap(no_warnings.cpp CUVET_EXPRESSION_CHECK
           _ZN5clang4Sema18CheckCompletedExprEPNS_4ExprENS_14SourceLocationEb)
cuvet_wrap(constant_calls.cpp CUVET_CONSTANT_CHECK
           _ZNK5clang7VarDecl30checkForConstantInitializationERN4llvm15SmallVectorImplISt4pairINS_14SourceLocationENS_17PartialDiagnosticEEEE)

# The program finds these headers relative to itself, so bin/ and lib/ can be moved together.
set(resources ${PROJECT_BINARY_DIR}/lib/cuvet)
file(COPY ${CUVET_CLANG_HEADERS}/ DESTINATION ${resources}/include)
file(GLOB dialect CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} dialect/*.h)
foreach(header IN LISTS dialect)
  configure_file(${header} ${resources}/${header} COPYONLY)
endforeach()
