find_package(assimp REQUIRED)
find_package(ZLIB REQUIRED)
welter_module(PUBLIC welter_scene welter_runtime PRIVATE assimp::assimp nlohmann_json::nlohmann_json ZLIB::ZLIB)
