#include "solvers/soft/hull.h"

#include <map>

#include "geometry/winding.h"
#include "solvers/soft/shape.h"
#include "solvers/soft/surface.h"

namespace welter::soft {

std::vector<Triple> outward(const Vectors& points, const std::vector<Triple>& triangles) {
    Facets facets;
    std::map<std::array<float, 3>, std::int32_t> welded;
    std::vector<Triple> kept;
    for (const Triple& t : triangles) {
        if (length_squared(cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]])) < 1e-40) continue;
        kept.push_back(t);
        auto& corners = facets.triangles.emplace_back();
        for (int k = 0; k < 3; ++k) {
            const Vec3f place(points[t[k]] - points[0]);
            const auto [entry, is_new] =
                welded.try_emplace({place.x, place.y, place.z}, std::int32_t(facets.points.size()));
            if (is_new) facets.points.push_back(place);
            corners[k] = entry->second;
        }
    }
    const Facets wound = wound_outward(facets);
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (wound.triangles[i] != facets.triangles[i]) std::swap(kept[i][1], kept[i][2]);
    }
    return kept;
}

double share_inside(const Vectors& places, const Vectors& points, const std::vector<Triple>& triangles) {
    const Boundsd bounds = bounds_of(points);
    const auto is_boxed = [&](const Vec3d& place) { return bounds.contains(place); };
    if (4 * std::size_t(std::ranges::count_if(places, is_boxed)) < places.size()) return 0;
    // By winding numbers (Van Oosterom and Strackee 1983), at a few of the places.
    const std::size_t stride = places.size() / 16 + 1;
    double inside = 0, tried = 0;
    for (std::size_t i = stride / 2; i < places.size(); i += stride, ++tried) {
        double half_angle = 0;
        for (std::size_t k = 0; k < triangles.size() && is_boxed(places[i]); ++k) {
            const auto way = [&](int corner) { return normalized(points[triangles[k][corner]] - places[i]); };
            const Vec3d a = way(0), b = way(1), c = way(2);
            half_angle += trig::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
        }
        inside += double(std::abs(half_angle) > pi);
    }
    return inside / std::max(tried, 1.0);
}

std::vector<Edge> refine(Vectors& points, std::vector<Triple>& triangles, double longest) {
    std::map<Edge, std::uint32_t> middles;
    std::vector<Edge> parents;
    for (std::size_t i = 0; i < triangles.size();) {
        const Triple t = triangles[i];
        const auto size = [&](int side) { return length(points[t[(side + 1) % 3]] - points[t[side]]); };
        const int side = std::ranges::max({0, 1, 2}, {}, size);
        if (size(side) <= longest) {
            ++i;
            continue;
        }
        const std::uint32_t a = t[side], b = t[(side + 1) % 3], c = t[(side + 2) % 3];
        const auto [middle, is_new] = middles.try_emplace(std::minmax(a, b), std::uint32_t(points.size()));
        if (is_new) {
            points.push_back(lerp(points[a], points[b], 0.5));
            parents.emplace_back(a, b);
        }
        triangles[i] = {a, middle->second, c};
        triangles.push_back({middle->second, b, c});
    }
    return parents;
}

void choose_probes(Hull& hull, std::size_t shown) {
    const Vectors normals = point_normals(hull.rest, hull.triangles);
    // In each box of a grid, one for each way that the surface faces there: the point that stands out most.
    std::map<std::array<double, 4>, std::uint32_t> chosen;
    std::vector<const std::uint32_t*> proxies;
    for (std::uint32_t i = 0; i < hull.rest.size(); ++i) {
        const Vec3d place = (hull.rest[i] - hull.rest[0]) / hull.spacing;
        const int axis = std::ranges::max({0, 1, 2}, {}, [&](int k) { return std::abs(normals[i][k]); });
        const double side = normals[i][axis] < 0 ? -1 : 1;
        std::uint32_t& probe =
            chosen.try_emplace({std::round(place.x), std::round(place.y), std::round(place.z), side * (axis + 1)}, i)
                .first->second;
        if (dot(normals[i] + normals[probe], hull.rest[i] - hull.rest[probe]) > 0) probe = i;
        proxies.push_back(&probe);
    }
    for (std::size_t i = 0; i < shown; ++i) hull.proxies.push_back(*proxies[i]);
    for (const auto& [box, probe] : chosen) hull.probes.push_back(probe);
    std::ranges::sort(hull.probes);
    hull.stickers = hull.probes;
}

}  // namespace welter::soft
