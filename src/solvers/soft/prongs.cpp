#include "solvers/soft/prongs.h"

#include <map>
#include <set>

namespace welter::soft {

Prongs::Prongs(const Vectors& points, const std::vector<Triple>& triangles, const Hull& body)
    : hull{.spacing = body.spacing} {
    const double spacing = body.spacing;
    struct Crease {
        Vec3d normals;
        std::vector<std::uint32_t> faces;
    };
    // By where their ends are, so that a seam is no rim.
    using Place = std::array<double, 3>;
    const auto place_of = [&](std::uint32_t i) { return Place{points[i].x, points[i].y, points[i].z}; };
    std::map<std::pair<Place, Place>, std::pair<Edge, Crease>> long_edges;
    std::map<Place, std::vector<std::uint32_t>> fans;
    for (std::uint32_t i = 0; i < triangles.size() && !body.is_solid; ++i) {
        for (const std::uint32_t corner : triangles[i]) fans[place_of(corner)].push_back(i);
    }
    std::set<Place> taken;
    const std::vector<std::uint32_t> no_faces;
    const auto add = [&](std::uint32_t a, std::uint32_t b, double share, const std::vector<std::uint32_t>& faces) {
        const Vec3d cell = (lerp(points[a], points[b], share) - points[0]) * (2 / spacing);
        if (!taken.insert({std::round(cell.x), std::round(cell.y), std::round(cell.z)}).second) return;
        hull.probes.push_back(std::uint32_t(hull.points.size()));
        hull.points.push_back({{a, b, a, a}, {1 - share, share, 0, 0}});
        if (!body.is_solid) faces_.push_back(faces);
    };
    for (std::uint32_t face = 0; face < triangles.size(); ++face) {
        const Triple& t = triangles[face];
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t a = t[k], b = t[(k + 1) % 3];
            add(a, a, 0, body.is_solid ? no_faces : fans[place_of(a)]);
            if (length(points[b] - points[a]) < spacing) continue;
            Crease& crease =
                long_edges
                    .try_emplace(std::pair(std::min(place_of(a), place_of(b)), std::max(place_of(a), place_of(b))),
                                 Edge(a, b), Crease())
                    .first->second.second;
            crease.normals += normalized(cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]]), {});
            crease.faces.push_back(face);
        }
    }
    for (const auto& [ends, entry] : long_edges) {
        const auto& [edge, crease] = entry;
        // Faces that meet at under 30° make no sharp edge, and one of over 500 spacings is taken to be the horizon.
        const double count = std::ceil(2 * length(points[edge.second] - points[edge.first]) / spacing);
        if ((crease.faces.size() == 2 && length(crease.normals) > 1.93) || count > 1000) continue;
        for (int i = 1; i < count; ++i) add(edge.first, edge.second, i / count, crease.faces);
    }
    pins.resize(hull.points.size());
}

void Prongs::follow(const Surface& obstacle) {
    surface.friction = obstacle.friction;
    surface.start.resize(hull.points.size());
    surface.end.resize(hull.points.size());
    for (std::size_t i = 0; i < hull.points.size(); ++i) {
        surface.start[i] = hull.points[i].of(obstacle.start);
        surface.end[i] = hull.points[i].of(obstacle.end);
    }
    // Those of a hidden obstacle meet nothing.
    pins.assign(hull.points.size(), obstacle.triangles.empty());
}

bool Prongs::is_hook(const Contact& contact, const Surface& obstacle) const {
    if (faces_.empty() || !obstacle.is_solid) return false;
    Vec3d outward;
    for (const std::uint32_t face : faces_[contact.point]) outward += normalized(obstacle.area(face, 1), {});
    return dot(contact.normal, normalized(outward, {})) > 0.2;
}

}  // namespace welter::soft
