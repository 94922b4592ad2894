#pragma once

#include <array>

#include "core/vec.h"

namespace welter {

[[nodiscard]] inline float clamp01(float value) { return std::min(std::max(value, 0.0F), 1.0F); }

/// How far along the segment from `start` by `along` its nearest point to `point` lies, from 0 to 1.
[[nodiscard]] inline float nearest_on_segment(const Vec3f& start, const Vec3f& along, const Vec3f& point) {
    return clamp01(dot(point - start, along) / std::max(length_squared(along), 1e-20F));
}

/// How far along each of two segments they come nearest, from 0 to 1.
[[nodiscard]] inline std::array<float, 2> nearest_between_segments(const Vec3f& start_a, const Vec3f& along_a,
                                                                   const Vec3f& start_b, const Vec3f& along_b) {
    const Vec3f apart = start_a - start_b;
    const float aa = std::max(length_squared(along_a), 1e-12F), bb = std::max(length_squared(along_b), 1e-12F);
    const float ab = dot(along_a, along_b), ad = dot(along_a, apart), bd = dot(along_b, apart);
    const float on_line = clamp01((ab * bd - ad * bb) / std::max(aa * bb - ab * ab, 1e-6F * aa * bb));
    const float on_b = clamp01((ab * on_line + bd) / bb);
    return {clamp01((ab * on_b - ad) / aa), on_b};
}

using Corners = std::array<Vec3f, 3>;

/// The weights of a triangle's corners that give the foot of `point` in its plane. One is negative outside it.
[[nodiscard]] inline Vec3f barycentric(const Corners& corners, const Vec3f& point) {
    const Vec3f u = corners[1] - corners[0], v = corners[2] - corners[0], p = point - corners[0];
    const Vec3f normal = cross(u, v);
    const float scale = 1 / std::max(length_squared(normal), 1e-30F);
    const float b = dot(cross(p, v), normal) * scale, c = dot(cross(u, p), normal) * scale;
    return {1 - b - c, b, c};
}

/// Whether barycentric weights lie in their triangle, with enough to spare that no point falls between two.
[[nodiscard]] inline bool is_inside(const Vec3f& weights) {
    return std::min({weights.x, weights.y, weights.z}) >= -1e-5F;
}

[[nodiscard]] inline Vec3f blend(const Corners& corners, const Vec3f& weights) {
    return corners[0] + (corners[1] - corners[0]) * weights.y + (corners[2] - corners[0]) * weights.z;
}

/// The nearest point to `point` on the edges of a triangle.
[[nodiscard]] inline Vec3f nearest_on_rim(const Corners& corners, const Vec3f& point) {
    Vec3f best;
    float least = float_infinity;
    for (int i = 0; i < 3; ++i) {
        const Vec3f along = corners[i == 2 ? 0 : i + 1] - corners[i];
        const Vec3f candidate = corners[i] + along * nearest_on_segment(corners[i], along, point);
        const float distance = length_squared(candidate - point);
        if (distance < least) {
            least = distance;
            best = candidate;
        }
    }
    return best;
}

[[nodiscard]] inline Vec3f nearest_on_triangle(const Corners& corners, const Vec3f& point) {
    const Vec3f weights = barycentric(corners, point);
    return is_inside(weights) ? blend(corners, weights) : nearest_on_rim(corners, point);
}

}  // namespace welter
