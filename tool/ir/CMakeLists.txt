file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_ir STATIC ${sources})
target_link_libraries(cuvet_ir PUBLIC cuvet_cache)
