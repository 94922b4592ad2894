#pragma once

#include <array>
#include <optional>

#include "core/vec.h"

namespace welter {

/// Where the Y axis passes through a triangle.
struct PlumbHit {
    double height = 0;
    /// Of its corners.
    Vec3d weights;
    /// 1 if it faces up, and -1 if down.
    int facing = 0;
};

/// Of triangles that share an edge or a corner on the axis, it passes through as many as it would just beside that.
[[nodiscard]] inline std::optional<PlumbHit> plumb_hit(const std::array<Vec3d, 3>& corners) {
    Vec3d weights;
    int facing = 0;
    for (int i = 0; i < 3; ++i) {
        const Vec3d &a = corners[(i + 1) % 3], &b = corners[(i + 2) % 3];
        weights[i] = a.z * b.x - a.x * b.z;
        const double side = weights[i] != 0 ? weights[i] : a.z != b.z ? b.z - a.z : a.x - b.x;
        if (side == 0 || side * facing < 0) return std::nullopt;
        facing = side > 0 ? 1 : -1;
    }
    const double sum = weights.x + weights.y + weights.z;
    if (sum == 0) return std::nullopt;
    weights = weights / sum;
    return PlumbHit{corners[0].y * weights.x + corners[1].y * weights.y + corners[2].y * weights.z, weights, facing};
}

}  // namespace welter
