#include "geometry/facets.h"

#include <map>
#include <optional>

namespace welter {
namespace {

Mat3d outer(const Vec3d& v) { return {v * v.x, v * v.y, v * v.z}; }

/// Adds up simplices that have the corners of each triangle, and for a solid one more, at the surface's first point.
Volume integrate(const Facets& facets, std::optional<double> thickness) {
    const Vec3d origin(facets.points.front());
    const double corners = thickness ? 3 : 4;
    double size = 0;
    Vec3d moment;
    Mat3d spread = Mat3d{} * 0.0;
    for (const auto& [i, j, k] : facets.triangles) {
        const Vec3d a = Vec3d(facets.points[i]) - origin, b = Vec3d(facets.points[j]) - origin,
                    c = Vec3d(facets.points[k]) - origin;
        const double share = thickness ? length(cross(b - a, c - a)) * *thickness / 2 : dot(a, cross(b, c)) / 6;
        size += share;
        moment += (a + b + c) * (share / corners);
        spread = spread + (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (share / (corners * (corners + 1)));
    }
    if (size == 0) return {};
    spread = spread * (1 / size) - outer(moment / size);
    return {std::abs(size), origin + moment / size, Mat3d{} * (spread.x.x + spread.y.y + spread.z.z) - spread};
}

double area_of(const Facets& facets) { return integrate(facets, 1).size; }

}  // namespace

Facets facets_of(const Mesh& mesh) {
    Facets facets;
    std::map<std::array<float, 3>, std::int32_t> known;
    const auto index_of = [&](const Vec3f& point) {
        const auto [entry, is_new] = known.try_emplace({point.x, point.y, point.z}, facets.points.size());
        if (is_new) facets.points.push_back(point);
        return entry->second;
    };
    for (const FaceTriangle& triangle : triangulate(mesh)) {
        const auto corner = [&](int i) { return mesh.positions[mesh.corners[triangle.corners[i]]]; };
        if (cross(Vec3d(corner(1) - corner(0)), Vec3d(corner(2) - corner(0))) == Vec3d{}) continue;
        facets.triangles.push_back({index_of(corner(0)), index_of(corner(1)), index_of(corner(2))});
    }
    return facets;
}

bool is_closed(const Facets& facets) {
    const double area = area_of(facets);
    // A sheet with a face on either side has no rim, and holds nothing.
    return rim_length(facets) <= 0.25 * std::sqrt(area) && volume_within(facets).size > 1e-6 * area * std::sqrt(area);
}

Volume volume_within(const Facets& facets) { return integrate(facets, std::nullopt); }

Volume volume_of_sheet(const Facets& facets, double thickness) {
    Volume volume = integrate(facets, thickness);
    volume.inertia_per_mass = volume.inertia_per_mass + Mat3d{} * (squared(thickness) / 12);
    return volume;
}

}  // namespace welter
