add_library(cuvet_run STATIC launcher.cpp)
target_link_libraries(cuvet_run PUBLIC cuvet_journal)
