#pragma once

#include "formats/formats.h"
#include "scene/memory_scene.h"
#include "support/files.h"

namespace welter::testing {

/// Collects warnings, from one thread at a time.
struct WarningLog : Reporter {
    std::string text;
    void warn(const std::string& message) override { text += message + "\n"; }
};

inline ScenePtr load(const std::filesystem::path& path, const ReadOptions& options = {}) {
    Reporter silent;
    return read_scene(path, options, silent);
}

inline std::string load_error(const std::filesystem::path& path) {
    return input_error_of([&] { std::ignore = load(path); });
}

inline void save(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options = {}) {
    Reporter silent;
    write_scene(scene, path, options, silent);
}

inline ObjectId object_at(const Scene& scene, const std::string& path) {
    for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) {
        if (scene.path(id) == path) return id;
    }
    throw std::runtime_error("the scene has no " + path);
}

/// A unit square that faces up at `height`, and a triangle beside it.
inline Mesh tile(float height) {
    return {.positions = {{0, height, 0}, {0, height, 1}, {1, height, 1}, {1, height, 0}, {2, height, 0}},
            .face_sizes = {4, 3},
            .corners = {0, 1, 2, 3, 3, 2, 4}};
}

}  // namespace welter::testing
