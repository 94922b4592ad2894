find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(welter ${sources})
welter_expose_folder(welter cli PRIVATE)
target_link_libraries(welter PRIVATE welter_shot welter_fit welter_playblast welter_bake welter_view CLI11::CLI11 nlohmann_json::nlohmann_json)
welter_compile_quickly(welter welter_light_headers)
# It holds heavy headers and does no heavy work.
target_compile_options(welter PRIVATE $<$<CONFIG:Release>:-O1>)
