find_package(CLI11 REQUIRED)
# The commands and their reports, which the Python module shares.
welter_module(LIGHT PUBLIC welter_shot welter_fit welter_playblast welter_bake welter_view nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)

add_executable(welter main.cpp)
target_link_libraries(welter PRIVATE welter_cli)
welter_compile_quickly(welter welter_light_headers)
target_compile_options(welter PRIVATE $<$<CONFIG:Release>:-O1>)
