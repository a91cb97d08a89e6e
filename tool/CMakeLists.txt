add_subdirectory(ir)
add_subdirectory(project)
add_subdirectory(frontend)
