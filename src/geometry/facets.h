#pragma once

#include <span>
#include <vector>

#include "core/rotation.h"
#include "geometry/closest.h"
#include "scene/mesh.h"

namespace welter {

/// A surface of triangles and nothing else.
struct Facets {
    std::vector<Vec3f> points;
    std::vector<std::array<std::int32_t, 3>> triangles;

    [[nodiscard]] Corners corners(std::size_t triangle) const {
        const auto [a, b, c] = triangles[triangle];
        return {points[a], points[b], points[c]};
    }
};

/// The faces of a mesh that have an area, with points that lie in one place made one, and unused ones left out.
[[nodiscard]] Facets facets_of(const Mesh& mesh);

/// The convex hull of at least one point, wound counter-clockwise from outside. Points that lie in a plane give a
/// plate a millimetre thick. With `most_corners`, it stops at that many, having taken those that stand out most.
[[nodiscard]] Facets convex_hull(std::span<const Vec3f> points, int most_corners = 0);

/// Of something filled evenly.
struct Volume {
    /// Cubic metres.
    double size = 0;
    Vec3d center;
    /// About `center`, for each kilogram. Square metres.
    Mat3d inertia_per_mass;
};

/// The length of all edges that no face leaves the other way. One edge may be matched by several that lie along it.
[[nodiscard]] double rim_length(const Facets& facets);
/// Whether a surface bounds a solid: its faces are wound alike, and any holes are small.
[[nodiscard]] bool is_closed(const Facets& facets);
/// Of what a closed surface holds, whichever way it is wound.
[[nodiscard]] Volume volume_within(const Facets& facets);
/// Of a surface as a thin sheet.
[[nodiscard]] Volume volume_of_sheet(const Facets& facets, double thickness);

}  // namespace welter
