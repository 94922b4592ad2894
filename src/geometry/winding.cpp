#include "geometry/winding.h"

#include <map>

#include "core/disjoint_sets.h"

namespace welter {
namespace {

struct Side {
    std::uint32_t triangle = 0;
    /// Whether it runs from the edge's lower point.
    bool is_forward = false;
};
using Edges = std::map<std::pair<std::int32_t, std::int32_t>, std::vector<Side>>;

Edges edges_of(const Facets& facets) {
    Edges edges;
    for (std::uint32_t i = 0; i < facets.triangles.size(); ++i) {
        for (int corner = 0; corner < 3; ++corner) {
            const std::int32_t from = facets.triangles[i][corner], to = facets.triangles[i][(corner + 1) % 3];
            edges[std::minmax(from, to)].push_back({i, from < to});
        }
    }
    return edges;
}

void flip(Facets& facets, std::size_t triangle) {
    std::swap(facets.triangles[triangle][1], facets.triangles[triangle][2]);
}

/// Winds each patch as most of its area is. Patches end at edges that do not have just two faces.
void agree_with_neighbours(Facets& facets, const Edges& edges) {
    // Each triangle has two entries: as it is, and flipped.
    DisjointSets alike;
    alike.reset(2 * facets.triangles.size());
    for (const auto& [edge, sides] : edges) {
        if (sides.size() != 2) continue;
        const std::uint32_t clash = sides[0].is_forward == sides[1].is_forward ? 1 : 0;
        alike.join(2 * sides[0].triangle, 2 * sides[1].triangle + clash);
        alike.join(2 * sides[0].triangle + 1, 2 * sides[1].triangle + 1 - clash);
    }
    std::vector<double> areas(2 * facets.triangles.size());
    for (std::uint32_t i = 0; i < facets.triangles.size(); ++i) {
        const auto [a, b, c] = facets.corners(i);
        areas[alike.find(2 * i)] += length(cross(b - a, c - a));
    }
    for (std::uint32_t i = 0; i < facets.triangles.size(); ++i) {
        const std::uint32_t kept = alike.find(2 * i), flipped = alike.find(2 * i + 1);
        if (std::pair(areas[kept], kept) < std::pair(areas[flipped], flipped)) flip(facets, i);
    }
}

struct Shell {
    std::vector<std::uint32_t> triangles;
    Boundsf bounds;
    /// Below zero if it is wound inward.
    double volume = 0;
};

/// Largest first.
std::vector<Shell> shells_of(const Facets& facets, const Edges& edges) {
    DisjointSets joined;
    joined.reset(facets.triangles.size());
    for (const auto& [edge, sides] : edges) {
        for (const Side& side : sides) joined.join(sides[0].triangle, side.triangle);
    }
    std::map<std::uint32_t, std::size_t> numbers;
    std::vector<Shell> shells;
    for (std::uint32_t i = 0; i < facets.triangles.size(); ++i) {
        const auto [entry, is_new] = numbers.try_emplace(joined.find(i), shells.size());
        Shell& shell = is_new ? shells.emplace_back() : shells[entry->second];
        shell.triangles.push_back(i);
        const Vec3d origin(facets.corners(shell.triangles.front())[0]);
        const auto [a, b, c] = facets.corners(i);
        shell.volume += dot(Vec3d(a) - origin, cross(Vec3d(b) - origin, Vec3d(c) - origin)) / 6;
        for (const Vec3f& corner : {a, b, c}) shell.bounds.add(corner);
    }
    std::ranges::stable_sort(shells, std::greater(), [](const Shell& shell) { return std::abs(shell.volume); });
    return shells;
}

/// By the solid angle that `outer` fills, seen from a point of `inner` (Van Oosterom and Strackee 1983).
bool encloses(const Facets& facets, const Shell& outer, const Shell& inner) {
    Boundsf both = outer.bounds;
    both.add(inner.bounds);
    if (both != outer.bounds) return false;
    const Vec3d point(facets.corners(inner.triangles.front())[0]);
    double half_angle = 0;
    for (const std::uint32_t triangle : outer.triangles) {
        const Corners corners = facets.corners(triangle);
        const Vec3d a = normalized(Vec3d(corners[0]) - point), b = normalized(Vec3d(corners[1]) - point),
                    c = normalized(Vec3d(corners[2]) - point);
        half_angle += trig::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return std::abs(half_angle) > 1.5 * pi;
}

}  // namespace

Facets wound_outward(Facets facets) {
    const Edges edges = edges_of(facets);
    agree_with_neighbours(facets, edges);
    const std::vector<Shell> shells = shells_of(facets, edges);
    // Looking for hollows in only the largest keeps a mesh of many small pieces quick.
    constexpr std::size_t most_containers = 32;
    std::vector<bool> is_flipped(shells.size());
    for (std::size_t i = 0; i < shells.size(); ++i) {
        const bool is_inward = shells[i].volume < 0;
        is_flipped[i] = is_inward;
        for (std::size_t outer = 0; outer < std::min(i, most_containers); ++outer) {
            if ((shells[outer].volume < 0) == is_inward || !encloses(facets, shells[outer], shells[i])) continue;
            is_flipped[i] = is_flipped[outer];
            break;
        }
        if (!is_flipped[i]) continue;
        for (const std::uint32_t triangle : shells[i].triangles) flip(facets, triangle);
    }
    return facets;
}

}  // namespace welter
