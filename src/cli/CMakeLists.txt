find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(welter ${sources})
welter_expose_folder(welter cli PRIVATE)
target_link_libraries(welter PRIVATE welter_shot welter_fit welter_playblast CLI11::CLI11 nlohmann_json::nlohmann_json)
# These hold the heavy headers and do no heavy work.
set_source_files_properties(arguments.cpp json_report.cpp json_of_takes.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
