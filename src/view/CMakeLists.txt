find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
welter_module(PUBLIC welter_formats welter_store PRIVATE welter_shot welter_bake welter_geometry welter_playblast nlohmann_json::nlohmann_json)
add_dependencies(welter_view welter_page)

# httplib is one large header, and does no heavy work.
set_source_files_properties(server.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O0;-idirafter${HTTPLIB_INCLUDE_DIR}")
set_source_files_properties(page.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS WELTER_PAGE_FOLDER="${WELTER_PAGE_FOLDER}" OBJECT_DEPENDS "${WELTER_PAGE_FILES}")
