find_package(CLI11 REQUIRED)
find_library(CUVET_LZ4 liblz4.a REQUIRED)
find_library(CUVET_UNWIND libunwind.so.8 REQUIRED)
# libbacktrace comes with GCC, in the folder that also holds its libgcc.a.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libgcc.a
                OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET libgcc PARENT_PATH gcc_folder)
find_library(CUVET_BACKTRACE libbacktrace.a HINTS ${gcc_folder} REQUIRED)
find_file(CUVET_BACKTRACE_HEADER backtrace.h HINTS ${gcc_folder}/include REQUIRED)
# A copy, as the rest of that folder is GCC's own headers, which Clang cannot read.
configure_file(${CUVET_BACKTRACE_HEADER} include/backtrace.h COPYONLY)

# Loaded at run time from beside libcuvet.so, so that the machine need not have it.
set(unwinder cuvet/libunwind.so.8)
file(REAL_PATH ${CUVET_UNWIND} unwinder_source)
configure_file(${unwinder_source} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${unwinder} COPYONLY)

# Hooks run until the process is gone, so nothing of the runtime's is destroyed at exit. The library
# is always preloaded, which allows the fast model of thread-local storage.
add_compile_options(-fno-c++-static-destructors -ftls-model=initial-exec)
add_compile_definitions(CUVET_UNWINDER="${unwinder}")

function(cuvet_runtime_layer name kind)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(cuvet_${name} ${kind} ${sources})
  target_link_libraries(cuvet_${name} PUBLIC ${ARGN})
endfunction()

cuvet_runtime_layer(ptx STATIC cuvet_checks ${CUVET_ZSTD} ${CUVET_LZ4})
cuvet_runtime_layer(host STATIC cuvet_checks ${CUVET_BACKTRACE})
target_include_directories(cuvet_host SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
cuvet_runtime_layer(state STATIC cuvet_ptx cuvet_host)
cuvet_runtime_layer(journal STATIC cuvet_checks nlohmann_json::nlohmann_json CLI11::CLI11)
# CLI11 and nlohmann/json are slow to optimise, and run once.
target_compile_options(cuvet_journal PRIVATE $<$<CONFIG:Release>:-O1>)
cuvet_runtime_layer(observe STATIC cuvet_state cuvet_journal cuvet_cuda_headers)

file(GLOB sources CONFIGURE_DEPENDS intercept/*.cpp)
add_library(cuvet_runtime SHARED ${sources})
target_link_libraries(cuvet_runtime PRIVATE cuvet_observe)
# A sanitizer calls the C library before it can run the code that it has instrumented.
set_source_files_properties(intercept/exports.cpp intercept/libc.cpp intercept/masks.cpp
                            host/loader.cpp
                            host/own_heap.cpp host/segfault.cpp host/signal_masks.cpp
                            host/stepper.cpp
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(cuvet_runtime PROPERTIES OUTPUT_NAME cuvet LINK_DEPENDS ${exports})
target_link_options(cuvet_runtime PRIVATE LINKER:--version-script=${exports} LINKER:-z,now
                    LINKER:--as-needed)
# The program may have another libstdc++, or none. It must share its unwinder, libgcc_s. A sanitizer
# leaves its own functions for the program to bring.
target_link_options(cuvet_runtime PRIVATE "$<$<NOT:$<CONFIG:Sanitize>>:-static-libstdc++;LINKER:-z,defs>")
