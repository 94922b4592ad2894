#pragma once

#include <cstdint>

#include "geometry/closest.h"
#include "geometry/four.h"

namespace welter {

/// Where a point is against a triangle.
struct Bearing {
    /// How far it lies beyond each edge, in the triangle's plane, and then its height over that plane. Edge i runs from
    /// corner i to the next.
    Four distances;

    [[nodiscard]] float height() const { return distances[3]; }
    /// At most how far it is, in the plane, from the triangle; negative inside.
    [[nodiscard]] float aside() const { return std::max({distances[0], distances[1], distances[2]}); }
    /// With enough to spare that no point falls between two triangles.
    [[nodiscard]] bool is_over() const { return aside() <= 1e-5F; }
};

/// A collider's triangle during one step, measured from the origin of the query that found it. Both its sides collide.
struct Triangle {
    /// The planes that give a `Bearing` at the start of the step: the X, Y and Z of their normals, and their offsets.
    /// They are worked out in doubles, so they are exact however far away the corners are.
    Four planes[4] = {};
    /// Around all that it sweeps.
    Boundsf bounds;
    /// The farthest that a corner gets from where it started; 0 exactly if it stays still.
    float wander = 0;
    /// Whether it is part of an endless floor, under which everything is solid.
    bool is_floor = false;
    /// Whether it bounds a closed piece, and is wound outward.
    bool is_solid = false;
    /// At the start of the step.
    Corners corners;
    /// How far each corner has gone by the end.
    Corners moves;
    float friction = 0;
    float restitution = 0;
    std::uint32_t piece = 0;
    std::uint32_t index = 0;

    /// Sets the corners and the planes. Returns false if it has no area.
    bool set_corners(const std::array<Vec3d, 3>& points) {
        const Vec3d area = cross(points[1] - points[0], points[2] - points[0]);
        if (length_squared(area) < 1e-22) return false;
        const Vec3d up = area * (1 / length(area));
        for (int i = 0; i < 4; ++i) {
            const Vec3d& point = points[i % 3];
            const Vec3d out = i == 3 ? up : normalized(cross(points[(i + 1) % 3] - point, up));
            planes[0][i] = float(out.x);
            planes[1][i] = float(out.y);
            planes[2][i] = float(out.z);
            planes[3][i] = float(dot(out, point));
        }
        corners = {Vec3f(points[0]), Vec3f(points[1]), Vec3f(points[2])};
        return true;
    }

    [[nodiscard]] Vec3f normal() const { return {planes[0][3], planes[1][3], planes[2][3]}; }
    [[nodiscard]] Bearing bearing_of(const Vec3f& point) const {
        return {planes[0] * point.x + planes[1] * point.y + planes[2] * point.z - planes[3]};
    }
    /// Positive on the side that the normal points to.
    [[nodiscard]] float height_of(const Vec3f& point) const { return bearing_of(point).height(); }
    [[nodiscard]] Corners corners_at_end() const {
        return {corners[0] + moves[0], corners[1] + moves[1], corners[2] + moves[2]};
    }
    /// How far its point at `point` has gone by the end of the step.
    [[nodiscard]] Vec3f move_at(const Vec3f& point) const {
        return wander > 0 ? blend(moves, barycentric(corners, point)) : Vec3f{};
    }
};

}  // namespace welter
