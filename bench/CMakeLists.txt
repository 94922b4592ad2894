find_package(Jolt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(zstd REQUIRED)
find_path(BULLET_INCLUDE_DIR btBulletDynamicsCommon.h PATH_SUFFIXES bullet REQUIRED)

# Jolt's package asks for AVX2, which must not spread to the code that it is compared with.
add_library(welter_bench_jolt STATIC EXCLUDE_FROM_ALL jolt_engine.cpp soft/jolt_springs.cpp)
target_link_libraries(welter_bench_jolt PRIVATE welter_crowd welter_soft Jolt::Jolt)
target_compile_definitions(welter_bench_jolt PRIVATE NDEBUG JPH_NO_DEBUG)
# The package's library is its Distribution build, and its headers must be read the same way.
target_compile_options(welter_bench_jolt PRIVATE -UJPH_DEBUG_RENDERER -UJPH_PROFILE_ENABLED)

add_executable(welter_bench EXCLUDE_FROM_ALL
  bullet_engine.cpp main.cpp notes.cpp paths.cpp referee.cpp shot_files.cpp teams.cpp trial.cpp welter_engine.cpp
  caches/caches.cpp caches/game.cpp caches/peers.cpp fracture/fracture.cpp liquid/liquid.cpp soft/cantilever.cpp soft/octopus.cpp)
target_include_directories(welter_bench SYSTEM PRIVATE ${BULLET_INCLUDE_DIR})
target_link_libraries(welter_bench PRIVATE
  welter_bake welter_playblast welter_shot welter_test_support CLI11::CLI11 nlohmann_json::nlohmann_json
  welter_bench_jolt BulletDynamics BulletCollision LinearMath draco::draco meshoptimizer::meshoptimizer zstd::libzstd)
target_compile_definitions(welter_bench PRIVATE WELTER_PROGRAM="$<TARGET_FILE:welter>")
add_dependencies(welter_bench welter)
