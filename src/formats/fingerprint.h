#pragma once

#include "core/hash.h"
#include "scene/scene.h"

namespace welter {

/// Enough of one object at one time to tell how it changes.
struct Fingerprint {
    Hash topology;
    Hash values;
    /// Of a transform or a camera.
    Hash attributes;
    bool visible = true;
    /// Of a mesh.
    std::size_t point_count = 0;
    std::size_t face_count = 0;
};

[[nodiscard]] Fingerprint fingerprint_of(const Scene& scene, ObjectId id, double time);

}  // namespace welter
