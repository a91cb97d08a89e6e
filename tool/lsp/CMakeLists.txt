file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_lsp STATIC ${sources})
target_link_libraries(cuvet_lsp PUBLIC cuvet_lint
                      PRIVATE ${CUVET_LLVM_ROOT}/lib/libLLVMSupportLSP.a cuvet_llvm_support)
