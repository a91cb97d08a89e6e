# `cmake --install`, and the tarball and .deb that CPack makes of the same files. The program finds
# everything relative to itself, so the folders below are fixed and the whole can be moved.

install(TARGETS cuvet RUNTIME DESTINATION bin)
install(TARGETS cuvet_runtime LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cuvet DESTINATION lib)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(cuvetConfigVersion.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(FILES cuvetConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/cuvetConfigVersion.cmake
        DESTINATION lib/cmake/cuvet)

add_custom_command(OUTPUT cuvet.1 DEPENDS cuvet cuvet.1.in man.cmake VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DCUVET=$<TARGET_FILE:cuvet> -DVERSION=${PROJECT_VERSION}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/man.cmake)
add_custom_target(man ALL DEPENDS cuvet.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cuvet.1 DESTINATION share/man/man1)

# Editors link to the checks' pages, in a build as in an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/doc/cuvet SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/cuvet)

# The terms of the libraries that are linked in or copied, as the build machine has them.
foreach(package libclang-22-dev libcli11-dev nlohmann-json3-dev libtomlplusplus-dev libunwind8
                libzstd-dev liblz4-dev zlib1g-dev libstdc++6)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}
          DESTINATION share/doc/cuvet/licenses OPTIONAL)
endforeach()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME cuvet-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds CUDA memory misuse, in source and in running programs")
set(CPACK_PACKAGE_CONTACT "cuvet maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A linter that needs no GPU, and a runtime checker that needs no rebuild.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The linter reads the C++ library's headers, as the project's own compiler does.
set(CPACK_DEBIAN_PACKAGE_DEPENDS g++)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
include(CPack)
