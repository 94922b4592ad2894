find_package(tomlplusplus REQUIRED)
welter_module(PUBLIC welter_formats welter_crowd welter_fit welter_soft welter_store PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
