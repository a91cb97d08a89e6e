file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_fix STATIC ${sources})
target_link_libraries(cuvet_fix PUBLIC cuvet_checks cuvet_ir cuvet_project)
