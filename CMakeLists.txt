cmake_minimum_required(VERSION 3.25)
if(SKBUILD)
  include(cmake/wheel_toolchain.cmake)
endif()
project(welter VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests and the benchmarks, which packages do not need" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The program and the Python module are linked from the same objects, and export none of them.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Same input, same bits: a fused multiply-add rounds differently, and only some processors have one.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wno-missing-field-initializers)
# Lets ccache see which precompiled header a file uses.
add_compile_options(-fpch-preprocess)

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/modules.cmake)

# A module may use only those above it.
add_subdirectory(runtime)
# The baker shares the player's arithmetic, which it includes as "runtime/...".
add_library(welter_runtime INTERFACE)
target_link_libraries(welter_runtime INTERFACE wlt)
welter_expose_folder(welter_runtime runtime INTERFACE runtime)
add_subdirectory(src/core)
add_subdirectory(src/scene)
add_subdirectory(src/geometry)
add_subdirectory(src/formats)
add_subdirectory(src/solvers/surroundings)
add_subdirectory(src/solvers/rigid)
add_subdirectory(src/solvers/crowd)
add_subdirectory(src/solvers/fit)
add_subdirectory(src/solvers/soft)
add_subdirectory(src/solvers/fracture)
add_subdirectory(src/solvers/liquid)
add_subdirectory(src/bake)
add_subdirectory(src/playblast)
add_subdirectory(src/store)
add_subdirectory(src/shot)
add_subdirectory(viewer)
add_subdirectory(src/view)
add_subdirectory(src/cli)
add_subdirectory(python)
add_subdirectory(packaging)

if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
