# Finds the CUDA toolkit, and defines cuvet_cuda_headers (CUDA's and CUPTI's headers). Nothing links
# against the toolkit, so CMake's FindCUDAToolkit, which wants its libraries, asks for too much.
#
# Run as a script, it only says by its exit status whether there is a toolkit.

find_program(nvcc_on_path nvcc NO_CACHE)
file(REAL_PATH "${nvcc_on_path}" nvcc_on_path)
cmake_path(SET nvcc_root NORMALIZE "${nvcc_on_path}/../..")

# scripts/install makes .deps/cuda only where the machine's own toolkit will not do.
file(GLOB local_toolkit ${CMAKE_CURRENT_LIST_DIR}/../.deps/cuda/targets/*-linux)
find_path(CUVET_CUDA_ROOT include/cuda_runtime_api.h
          PATHS ${local_toolkit} ENV CUDA_HOME ENV CUDA_PATH ${nvcc_root} /usr/local/cuda /opt/cuda
          NO_DEFAULT_PATH DOC "The CUDA toolkit's folder")
find_path(CUVET_CUPTI_INCLUDE_DIR cupti.h
          PATHS ${CUVET_CUDA_ROOT}/include ${CUVET_CUDA_ROOT}/extras/CUPTI/include NO_DEFAULT_PATH)
if(NOT CUVET_CUDA_ROOT OR NOT CUVET_CUPTI_INCLUDE_DIR)
  message(FATAL_ERROR "The headers of CUDA and CUPTI were not found. "
                      "Run scripts/build, or set CUVET_CUDA_ROOT.")
endif()
if(CMAKE_SCRIPT_MODE_FILE)
  return()
endif()

set(CUVET_CUDA_INCLUDE_DIR ${CUVET_CUDA_ROOT}/include)
add_library(cuvet_cuda_headers INTERFACE)
target_include_directories(cuvet_cuda_headers SYSTEM INTERFACE ${CUVET_CUDA_INCLUDE_DIR}
                                                               ${CUVET_CUPTI_INCLUDE_DIR})
