# Every preset knows how to compile the targets, so that they are linted, but only `fuzz` can link them.
find_package(assimp REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(welter_fuzz EXCLUDE_FROM_ALL ${sources})
target_link_libraries(welter_fuzz PRIVATE welter_formats welter_store welter_test_support assimp::assimp)
welter_expose_folder(welter_fuzz shot/values PRIVATE ../../src/shot/values)
welter_compile_quickly(welter_fuzz welter_headers)

if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
  # The rest of their module would bring all the solvers with it.
  find_package(tomlplusplus REQUIRED)
  file(GLOB value_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/shot/values/*.cpp")
  add_library(welter_values OBJECT EXCLUDE_FROM_ALL ${value_sources})
  target_link_libraries(welter_values PRIVATE welter_core tomlplusplus::tomlplusplus)
  welter_expose_folder(welter_values shot/values PRIVATE ../../src/shot/values)
  welter_compile_quickly(welter_values welter_headers)
  target_link_libraries(welter_fuzz PRIVATE welter_values)
  target_link_options(welter_fuzz PRIVATE -fsanitize=fuzzer -fuse-ld=lld)
endif()
