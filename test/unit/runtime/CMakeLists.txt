cuvet_unit_test(runtime cuvet_state)
target_compile_definitions(runtime PRIVATE CUVET_CUDA_INCLUDE_DIR="${CUVET_CUDA_INCLUDE_DIR}")
