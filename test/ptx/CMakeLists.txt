add_executable(instrument instrument.cpp)
target_link_libraries(instrument PRIVATE cuvet_ptx)
set_target_properties(instrument PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
