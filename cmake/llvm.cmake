# Finds LLVM and Clang 22, and defines cuvet_llvm_support (LLVM's Support library alone) and
# cuvet_clang (the parser and the CFG builder).
#
# The archives are named directly because LLVM's own CMake package links the shared libLLVM and Z3,
# and cuvet has to run on machines that have neither.

find_path(CUVET_LLVM_ROOT lib/clang/22/include/stddef.h
          PATHS ${PROJECT_SOURCE_DIR}/.deps/llvm /usr/lib/llvm-22 NO_DEFAULT_PATH
          DOC "The folder that holds LLVM and Clang 22")
if(NOT EXISTS ${CUVET_LLVM_ROOT}/lib/libclangSema.a)
  message(FATAL_ERROR "Clang 22's static libraries were not found. "
                      "Run scripts/build, or set CUVET_LLVM_ROOT.")
endif()
set(CUVET_CLANG_HEADERS ${CUVET_LLVM_ROOT}/lib/clang/22/include)

function(cuvet_llvm_archives target)
  list(TRANSFORM ARGN REPLACE ".+" "${CUVET_LLVM_ROOT}/lib/lib\\0.a")
  add_library(${target} INTERFACE)
  target_link_libraries(${target} INTERFACE "$<LINK_GROUP:RESCAN,${ARGN}>")
endfunction()

find_package(Threads REQUIRED)
find_library(CUVET_ZLIB libz.a REQUIRED)
find_library(CUVET_ZSTD libzstd.a REQUIRED)

cuvet_llvm_archives(cuvet_llvm_support LLVMSupport LLVMDemangle)
target_include_directories(cuvet_llvm_support SYSTEM INTERFACE ${CUVET_LLVM_ROOT}/include)
target_link_libraries(cuvet_llvm_support INTERFACE ${CUVET_ZLIB} ${CUVET_ZSTD} Threads::Threads
                                                   ${CMAKE_DL_LIBS})
target_link_options(cuvet_llvm_support INTERFACE -static-libstdc++ -static-libgcc)

cuvet_llvm_archives(cuvet_clang
  clangDriver clangFrontend clangOptions clangSerialization clangParse clangSema clangAPINotes
  clangAnalysisLifetimeSafety clangAnalysis clangASTMatchers clangEdit clangAST clangLex clangBasic
  clangSupport
  LLVMFrontendOpenMP LLVMFrontendOffloading LLVMFrontendHLSL LLVMFrontendDirective
  LLVMFrontendAtomic LLVMFrontendDriver LLVMWindowsDriver LLVMOption LLVMPlugins LLVMScalarOpts
  LLVMTransformUtils LLVMAnalysis LLVMProfileData LLVMSymbolize LLVMDebugInfoDWARF
  LLVMDebugInfoDWARFLowLevel LLVMObjectYAML LLVMObject LLVMTextAPI LLVMIRReader LLVMAsmParser
  LLVMBitReader LLVMMCParser LLVMMC LLVMCore LLVMRemarks LLVMBitstreamReader LLVMBinaryFormat
  LLVMTargetParser)
target_link_libraries(cuvet_clang INTERFACE cuvet_llvm_support)
