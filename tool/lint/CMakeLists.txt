file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuvet_lint STATIC ${sources})
target_link_libraries(cuvet_lint PUBLIC cuvet_analysis cuvet_frontend cuvet_fix)
cuvet_hash_sources(cuvet_lint kAnalysisHash remembered.* ../analysis/* ../cache/* ../ir/* ${PROJECT_SOURCE_DIR}/checks/*)
