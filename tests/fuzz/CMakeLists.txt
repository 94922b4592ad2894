# Every preset knows how to compile the targets, so that they are linted, but only `fuzz` can link them.
find_package(assimp REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(welter_fuzz EXCLUDE_FROM_ALL ${sources})
target_link_libraries(welter_fuzz PRIVATE welter_formats welter_store welter_crowd welter_soft welter_fracture welter_liquid
                      welter_test_support assimp::assimp nlohmann_json::nlohmann_json)
set(all_folders "$<TARGET_PROPERTY:welter_cli,INTERFACE_INCLUDE_DIRECTORIES>")
target_include_directories(welter_fuzz PRIVATE "${all_folders}")
welter_compile_quickly(welter_fuzz welter_headers)

if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
  # These modules take long to build, and parse only here.
  find_package(tomlplusplus REQUIRED)
  set(parsers shot/values/*.cpp shot/library/library.cpp farm/job.cpp farm/wedge.cpp cli/values.cpp)
  list(TRANSFORM parsers PREPEND "${PROJECT_SOURCE_DIR}/src/")
  file(GLOB parsers CONFIGURE_DEPENDS ${parsers})
  add_library(welter_parsers OBJECT EXCLUDE_FROM_ALL ${parsers})
  target_link_libraries(welter_parsers PRIVATE welter_core tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
  target_include_directories(welter_parsers PRIVATE "${all_folders}")
  target_precompile_headers(welter_parsers REUSE_FROM welter_headers)
  # So does the rigid solver's SIMD, which reads nothing.
  set_source_files_properties("${PROJECT_SOURCE_DIR}/src/solvers/rigid/stages.cpp" TARGET_DIRECTORY welter_rigid
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=all SKIP_PRECOMPILE_HEADERS ON)
  target_link_libraries(welter_fuzz PRIVATE welter_parsers)
  target_link_options(welter_fuzz PRIVATE -fsanitize=fuzzer -fuse-ld=lld)
endif()
