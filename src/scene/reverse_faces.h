#pragma once

#include <algorithm>
#include <numeric>

#include "scene/mesh.h"

namespace welter {

/// Turns every face over, with what its corners carry.
inline void reverse_faces(Mesh& mesh) {
    const auto reversed = [&](auto corners) {
        if (corners.empty()) {
            corners.resize(mesh.corners.size());
            std::iota(corners.begin(), corners.end(), 0);
        }
        auto first = corners.begin();
        for (const std::int32_t size : mesh.face_sizes) {
            std::reverse(first, first + size);
            first += size;
        }
        return corners;
    };
    mesh.corners = reversed(mesh.corners.copy());
    for (Attribute& attribute : mesh.attributes) {
        if (attribute.scope == Scope::corner) attribute.indices = reversed(attribute.indices.copy());
    }
}

}  // namespace welter
