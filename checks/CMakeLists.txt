file(GLOB sources CONFIGURE_DEPENDS *.cpp rules/*.cpp)
add_library(cuvet_checks STATIC ${sources})
target_link_libraries(cuvet_checks PRIVATE nlohmann_json::nlohmann_json)
