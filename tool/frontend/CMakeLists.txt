file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_frontend STATIC ${sources})
target_link_libraries(cuvet_frontend PUBLIC cuvet_cache cuvet_project cuvet_ir PRIVATE cuvet_checks cuvet_clang)
cuvet_hash_sources(cuvet_frontend kFrontendHash *.cpp *.h ../cache/* ../ir/*)

# Clang runs these checks even with all warnings off. None changes the AST.
set(skipped_checks
    _ZN5clang4Sema16CheckArrayAccessEPKNS_4ExprE
    _ZN5clang4Sema16CheckArrayAccessEPKNS_4ExprES3_PKNS_18ArraySubscriptExprEbb
    _ZN5clang4Sema16checkTypeSupportENS_8QualTypeENS_14SourceLocationEPNS_9ValueDeclE
    _ZN5clang4Sema17CheckFunctionCallEPNS_12FunctionDeclEPNS_8CallExprEPKNS_17FunctionProtoTypeE
    _ZN5clang4Sema18CheckCompletedExprEPNS_4ExprENS_14SourceLocationEb
    _ZN5clang4Sema24DiagnoseUnusedExprResultEPKNS_4StmtEj
    _ZN5clang4Sema35diagnoseNullableToNonnullConversionENS_8QualTypeES1_NS_14SourceLocationE
    _ZN5clang4sema23checkAssignmentLifetimeERNS_4SemaERKNS0_14AssignedEntityEPNS_4ExprE)
list(TRANSFORM skipped_checks REPLACE ".+" "LINKER:--wrap=\\0,--defsym=__wrap_\\0=cuvetSkipCheck")
target_link_options(cuvet_frontend INTERFACE LINKER:--undefined=cuvetSkipCheck ${skipped_checks})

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
