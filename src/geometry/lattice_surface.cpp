#include "geometry/lattice_surface.h"

#include <map>

#include "geometry/box_tree.h"
#include "geometry/winding.h"

namespace welter {
namespace {

/// More than places are off by rounding, and too little to show in weights. Cells.
constexpr double surface_inset = 0x1p-30;

bool repeats_a_corner(const std::array<std::uint32_t, 3>& triangle) {
    return triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0];
}

LatticeSurface welded_surface(const Lattice& lattice, std::span<const Vec3d> points,
                              std::span<const std::array<std::uint32_t, 3>> triangles) {
    LatticeSurface surface;
    surface.place_of_point.assign(points.size(), LatticeSurface::unused);
    std::map<std::array<double, 3>, std::uint32_t> known;
    const auto rounded = [](double value) { return std::round(value / surface_inset) * surface_inset; };
    const auto index_of = [&](std::uint32_t point) {
        std::uint32_t& index = surface.place_of_point[point];
        if (index != LatticeSurface::unused) return index;
        const Vec3d exact = lattice.place_of(points[point]);
        const Vec3d place{rounded(exact.x), rounded(exact.y), rounded(exact.z)};
        const auto [entry, is_new] = known.try_emplace({place.x, place.y, place.z}, surface.places.size());
        if (is_new) surface.places.push_back(place);
        return index = entry->second;
    };
    for (const auto& [a, b, c] : triangles) surface.triangles.push_back({index_of(a), index_of(b), index_of(c)});
    return surface;
}

/// The keys of edges that have only one triangle.
std::vector<std::uint64_t> open_edges(const LatticeSurface& surface) {
    std::vector<std::uint64_t> edges, open;
    for (const auto& triangle : surface.triangles) {
        if (repeats_a_corner(triangle)) continue;
        for (int i = 0; i < 3; ++i) edges.push_back(edge_key(triangle[i], triangle[(i + 1) % 3]));
    }
    std::ranges::sort(edges);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if ((i == 0 || edges[i - 1] != edges[i]) && (i + 1 == edges.size() || edges[i + 1] != edges[i]))
            open.push_back(edges[i]);
    }
    return open;
}

/// For each open edge, the ends of others that lie on it, in order from its lower-numbered end.
std::map<std::uint64_t, std::vector<std::uint32_t>> t_junctions(const LatticeSurface& surface) {
    const std::vector<std::uint64_t> edges = open_edges(surface);
    if (edges.empty()) return {};
    std::vector<std::uint32_t> ends;
    for (const std::uint64_t edge : edges) ends.insert(ends.end(), {std::uint32_t(edge >> 32), std::uint32_t(edge)});
    std::ranges::sort(ends);
    ends.erase(std::ranges::unique(ends).begin(), ends.end());
    std::vector<Boundsf> boxes;
    boxes.reserve(ends.size());
    for (const std::uint32_t end : ends) boxes.push_back(enclosing({surface.places[end], surface.places[end]}));
    BoxTree tree;
    tree.build(boxes);

    std::map<std::uint64_t, std::vector<std::uint32_t>> junctions;
    for (const std::uint64_t edge : edges) {
        const Vec3d a = surface.places[edge >> 32], b = surface.places[std::uint32_t(edge)];
        const double reach = touching_distance * std::min(1.0, length(b - a));
        std::vector<std::pair<double, std::uint32_t>> found;
        tree.query(enclosing(Boundsd{min(a, b), max(a, b)}.grown(reach)), [&](std::uint32_t index) {
            const Vec3d place = surface.places[ends[index]];
            const double along = dot(place - a, b - a) / length_squared(b - a);
            if (along > 0 && along < 1 && length(lerp(a, b, along) - place) < reach)
                found.emplace_back(along, ends[index]);
        });
        std::ranges::sort(found);
        for (const auto& [along, end] : found) junctions[edge].push_back(end);
    }
    return junctions;
}

/// Winding spreads only over shared edges, and a patch that T-junctions cut off cannot tell its outside.
void split_at_t_junctions(LatticeSurface& surface) {
    auto junctions = t_junctions(surface);
    for (std::size_t i = 0; i < surface.triangles.size() && !junctions.empty(); ++i) {
        for (int side = 0; side < 3; ++side) {
            const auto triangle = surface.triangles[i];
            const std::uint32_t to = triangle[(side + 1) % 3], apex = triangle[(side + 2) % 3];
            auto entry = junctions.extract(edge_key(triangle[side], to));
            if (entry.empty()) continue;
            std::vector<std::uint32_t>& stops = entry.mapped();
            if (triangle[side] > to) std::ranges::reverse(stops);
            stops.push_back(to);
            surface.triangles[i][(side + 1) % 3] = stops.front();
            for (std::size_t j = 1; j < stops.size(); ++j) surface.triangles.push_back({stops[j - 1], stops[j], apex});
        }
    }
}

void wind_surface(LatticeSurface& surface) {
    Facets facets;
    for (const Vec3d& place : surface.places) facets.points.emplace_back(place);
    for (const auto& triangle : surface.triangles) {
        if (repeats_a_corner(triangle)) continue;
        facets.triangles.push_back({std::int32_t(triangle[0]), std::int32_t(triangle[1]), std::int32_t(triangle[2])});
    }
    facets = wound_outward(std::move(facets));
    auto wound = facets.triangles.begin();
    for (auto& triangle : surface.triangles) {
        if (!repeats_a_corner(triangle)) std::ranges::copy(*wound++, triangle.begin());
    }
}

void move_off_planes(LatticeSurface& surface, const Vec3d& counts) {
    std::vector<Vec3d> outward(surface.places.size());
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
        const Vec3d normal = normalized(surface.normal(i), {});
        for (const std::uint32_t corner : surface.triangles[i]) outward[corner] += normal;
    }
    const Vec3d shift{0.0137, 0.0291, 0.0473}, margin = Vec3d{1, 1, 1} * surface_inset;
    for (std::size_t i = 0; i < surface.places.size(); ++i) {
        const Vec3d moved = surface.places[i] + (shift - normalized(outward[i], {})) * surface_inset;
        surface.places[i] = min(max(moved, margin), counts - margin);
    }
}

}  // namespace

LatticeSurface surface_in(const Lattice& lattice, std::span<const Vec3d> points,
                          std::span<const std::array<std::uint32_t, 3>> triangles) {
    LatticeSurface surface = welded_surface(lattice, points, triangles);
    split_at_t_junctions(surface);
    wind_surface(surface);
    move_off_planes(surface, lattice.counts);
    return surface;
}

}  // namespace welter
