include(GoogleTest)

option(WELTER_SEPARATE_SOURCES "Compile each source alone and with no precompiled header" OFF)

# welter_precompile(NAME HEADERS ... LIBRARIES ...): a target whose parsed headers others can reuse.
function(welter_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES")
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
  add_library(${name} STATIC EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/empty.cpp")
  target_link_libraries(${name} PRIVATE fmt::fmt TBB::tbb ${arg_LIBRARIES})
  target_precompile_headers(${name} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/precompiled.h" ${arg_HEADERS})
endfunction()
welter_precompile(welter_headers)
welter_precompile(welter_light_headers)
# Parsed headers suit only one level of optimisation.
target_compile_options(welter_light_headers PRIVATE $<$<CONFIG:Release>:-O1>)
if(BUILD_TESTING)
  welter_precompile(welter_test_headers HEADERS <gtest/gtest.h> LIBRARIES GTest::gtest)
  target_compile_options(welter_test_headers PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

# Compiles `target` with the parsed headers of `headers`, and its sources eight at a time as one, which parses and
# instantiates what they share once. So a name in an anonymous namespace must be unlike all others of its target.
function(welter_compile_quickly target headers)
  if(WELTER_SEPARATE_SOURCES)
    return()
  endif()
  target_precompile_headers(${target} REUSE_FROM ${headers})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
  # GCC takes an included source for a header.
  target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
  # Parsed headers suit only one kind of code, and CMake would give a program's sources another than a library's.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${target} PRIVATE -fPIC)
endfunction()

# Lets `target`, and what links to it, include a folder as "<folder>/...", and none beside it. That is the current one,
# or a fourth argument within it.
function(welter_expose_folder target folder scope)
  set(root "${PROJECT_BINARY_DIR}/include/${target}")
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${root}/${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${ARGN}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} ${scope} "${root}")
endfunction()

# welter_module([LIGHT] PUBLIC ... PRIVATE ...): the current folder, but for main.cpp, as the library welter_<its name>.
# It sees the headers of only those modules that it links, so the build enforces their order.
# A LIGHT one does no heavy work, and is optimised less so that it builds sooner.
function(welter_module)
  cmake_parse_arguments(PARSE_ARGV 0 arg LIGHT "" "")
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/src" OUTPUT_VARIABLE folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(welter_${name} STATIC CMakeLists.txt ${sources})
  set_target_properties(welter_${name} PROPERTIES LINKER_LANGUAGE CXX)
  welter_expose_folder(welter_${name} "${folder}" PUBLIC)
  target_link_libraries(welter_${name} ${arg_UNPARSED_ARGUMENTS})
  if(arg_LIGHT)
    target_compile_options(welter_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
    welter_compile_quickly(welter_${name} welter_light_headers)
  else()
    welter_compile_quickly(welter_${name} welter_headers)
  endif()
endfunction()

# Writes the program `file`, which runs a package of python/. `python` and the folder `packages` may begin with $here.
function(welter_write_helper file package python packages)
  configure_file("${PROJECT_SOURCE_DIR}/python/helper.sh.in" "${file}" @ONLY FILE_PERMISSIONS OWNER_READ OWNER_WRITE
                 OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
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
  welter_compile_quickly(${name}_tests welter_test_headers)
  add_dependencies(tests ${name}_tests)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
