# A game can add this folder alone, with add_subdirectory(runtime), and link wlt::wlt.
cmake_minimum_required(VERSION 3.16)
project(wlt LANGUAGES C CXX)

function(wlt_library name)
  set(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  file(GLOB sources CONFIGURE_DEPENDS "${root}/*.cpp" "${root}/detail/*.cpp")
  add_library(${name} STATIC ${ARGN} ${sources})
  target_compile_features(${name} PRIVATE cxx_std_17)
  target_include_directories(${name} INTERFACE "${root}")
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti -fno-math-errno -ffp-contract=off)
  endif()
endfunction()

wlt_library(wlt)
add_library(wlt::wlt ALIAS wlt)

add_executable(wlt_play example/play.c)
target_link_libraries(wlt_play PRIVATE wlt)
# It needs nothing of C++ when it runs.
set_target_properties(wlt_play PROPERTIES LINKER_LANGUAGE C C_STANDARD 99)
