# Precompiles the library headers that a target's sources have in common. That shortens a first
# build, but ccache cannot keep what is built this way, so it is an option.
#
# Include this last.

option(CUVET_PRECOMPILE "Use precompiled headers, for a faster first build" OFF)

function(cuvet_precompile target)
  set(headers algorithm array functional map memory optional set span string vector)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(libraries ${target} LINK_LIBRARIES)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  if(folder MATCHES "^runtime")
    list(APPEND headers atomic deque mutex unordered_map)
  elseif(folder MATCHES "^tool")
    list(APPEND headers llvm/ADT/StringRef.h llvm/ADT/DenseSet.h llvm/ADT/STLExtras.h
                        llvm/ADT/StringSet.h llvm/Support/FileSystem.h llvm/Support/Path.h)
  endif()
  if(cuvet_clang IN_LIST libraries)
    list(APPEND headers clang/Frontend/CompilerInstance.h clang/Lex/Preprocessor.h clang/Sema/Sema.h)
  endif()
  if(CLI11::CLI11 IN_LIST libraries)
    list(APPEND headers CLI/CLI.hpp)
  endif()
  if(GTest::gmock_main IN_LIST libraries)
    list(APPEND headers gmock/gmock.h)
  endif()
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})

  # A precompiled header is bound to the options that it was made with.
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_source_file_property(options ${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(options)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target}
                                  PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

function(cuvet_precompile_below folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(LENGTH sources count)
    if(count GREATER 3)
      cuvet_precompile(${target})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    cuvet_precompile_below(${inner})
  endforeach()
endfunction()

if(CUVET_PRECOMPILE)
  cuvet_precompile_below(${PROJECT_SOURCE_DIR})
endif()
