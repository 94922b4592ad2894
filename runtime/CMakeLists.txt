# A game can add this folder alone, with add_subdirectory(runtime), or install it and call find_package(welter).
# Either way it links wlt::wlt.
cmake_minimum_required(VERSION 3.17)
project(wlt VERSION 0.1.0 LANGUAGES CXX)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

function(wlt_library name)
  set(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  file(GLOB sources CONFIGURE_DEPENDS "${root}/*.cpp" "${root}/detail/*.cpp")
  add_library(${name} STATIC ${ARGN} ${sources})
  target_compile_features(${name} PRIVATE cxx_std_17)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${root}>")
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti -fno-math-errno -ffp-contract=off)
  endif()
endfunction()

wlt_library(wlt)
add_library(wlt::wlt ALIAS wlt)
set_target_properties(wlt PROPERTIES POSITION_INDEPENDENT_CODE ON)

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/welter")
write_basic_package_version_file(welter-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS wlt EXPORT welter ARCHIVE COMPONENT runtime INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES wlt.h TYPE INCLUDE COMPONENT runtime)
install(EXPORT welter NAMESPACE wlt:: FILE welter-targets.cmake DESTINATION "${config_folder}" COMPONENT runtime)
install(FILES welter-config.cmake "${PROJECT_BINARY_DIR}/welter-config-version.cmake" DESTINATION "${config_folder}"
        COMPONENT runtime)

include(CheckLanguage)
check_language(C)
if(CMAKE_C_COMPILER)
  enable_language(C)
  add_executable(wlt_play example/play.c)
  target_link_libraries(wlt_play PRIVATE wlt)
  # It needs nothing of C++ when it runs.
  set_target_properties(wlt_play PROPERTIES LINKER_LANGUAGE C C_STANDARD 99)
endif()
