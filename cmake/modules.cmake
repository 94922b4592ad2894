include(GoogleTest)

# Lets `target`, and what links to it, include the current source folder as "<folder>/...", and no folder beside it.
function(welter_expose_folder target folder scope)
  set(root "${PROJECT_BINARY_DIR}/include/${target}")
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${root}/${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} ${scope} "${root}")
endfunction()

# welter_module(PUBLIC ... PRIVATE ...): the current folder as the library welter_<folder's name>.
# It sees the headers of only those modules that it links, so the build enforces their order.
function(welter_module)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/src" OUTPUT_VARIABLE folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(welter_${name} STATIC CMakeLists.txt ${sources})
  set_target_properties(welter_${name} PROPERTIES LINKER_LANGUAGE CXX)
  welter_expose_folder(welter_${name} "${folder}" PUBLIC)
  target_link_libraries(welter_${name} ${ARGN})
endfunction()

# welter_tests(FOLDER LIBRARY...): the program <folder's name>_tests, from the tests in tests/FOLDER.
function(welter_tests folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(NOT sources)
    return()
  endif()
  add_executable(${name}_tests EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${name}_tests PRIVATE welter_test_support GTest::gtest_main ${ARGN})
  target_compile_options(${name}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
  add_dependencies(tests ${name}_tests)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
