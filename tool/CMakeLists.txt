add_subdirectory(cache)
add_subdirectory(ir)
add_subdirectory(project)
add_subdirectory(frontend)
add_subdirectory(analysis)
add_subdirectory(lint)

find_package(CLI11 REQUIRED)
file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(cuvet main.cpp ${commands})
target_compile_definitions(cuvet PRIVATE CUVET_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise, and runs once.
target_compile_options(cuvet PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(cuvet PRIVATE cuvet_lint CLI11::CLI11)
