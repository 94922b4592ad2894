find_package(CLI11 REQUIRED)
# The commands and their reports, which the Python module shares.
welter_module(LIGHT PUBLIC welter_shot welter_farm welter_fit welter_playblast welter_bake welter_view nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)
set(schemas "${PROJECT_SOURCE_DIR}/schema")
set_source_files_properties(schemas.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS WELTER_SCHEMA_FOLDER="${schemas}"
  OBJECT_DEPENDS "${schemas}/shot.schema.json;${schemas}/asset.schema.json")

add_executable(welter main.cpp)
target_link_libraries(welter PRIVATE welter_cli)
welter_compile_quickly(welter welter_light_headers)
target_compile_options(welter PRIVATE $<$<CONFIG:Release>:-O1>)
