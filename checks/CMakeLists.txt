file(GLOB sources CONFIGURE_DEPENDS *.cpp rules/*.cpp)
add_library(cuvet_checks STATIC ${sources})
# Debian's toml++ package links a shared library, which users of cuvet would then need.
find_path(CUVET_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
target_include_directories(cuvet_checks SYSTEM PRIVATE ${CUVET_TOML_INCLUDE_DIR})
target_link_libraries(cuvet_checks PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(report.cpp PROPERTIES COMPILE_DEFINITIONS CUVET_VERSION="${PROJECT_VERSION}")

# `cuvet explain` and SARIF give the manual's own pages.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} text)
  string(APPEND entries "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT pages.inc CONTENT "@entries@" @ONLY)
set_source_files_properties(pages.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

# These are slow to optimise, and run once.
set_source_files_properties(json_report.cpp sarif_report.cpp settings_file.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
