#include "geometry/tetrahedra.h"

#include <string>

#include "core/error.h"
#include "geometry/box_tree.h"
#include "geometry/cell_copies.h"
#include "geometry/five_way_split.h"

namespace welter {
namespace {

void check_solid(std::span<const Vec3d> points, std::span<const std::array<std::uint32_t, 3>> triangles,
                 double cell_size) {
    if (!(cell_size > 0) || !std::isfinite(cell_size))
        throw InputError({}, "the cell size is not a positive number; use one such as 0.01");
    if (!std::ranges::all_of(points, [](const Vec3d& point) { return is_finite(Vec3f(point)); }))
        throw InputError({}, "a point of the surface is not finite; mend the mesh");
    bool has_area = false;
    for (const auto& [a, b, c] : triangles) {
        if (std::max({a, b, c}) >= points.size())
            throw InputError({}, "a face of the surface names a point that is not there; mend the mesh");
        const Vec3d u = points[b] - points[a], v = points[c] - points[a];
        has_area = has_area || length(cross(u, v)) > 1e-12 * length(u) * length(v);
    }
    if (!has_area) throw InputError({}, "the surface has no area; use a mesh with faces");
}

/// So that a face which is flush with the lattice but for rounding leaves no trace.
double settled_fill(double fill) { return fill > 0.999 ? 1 : fill < 1e-6 ? 0 : fill; }

/// In the tetrahedron of a copy that holds `place`, or that it is least far outside.
Tetrahedra::Embedding embedding_in(const CellCopies& cells, std::uint32_t copy, const Vec3d& place) {
    const LatticeCell cell = cells.copies[copy].cell;
    Tetrahedra::Embedding best;
    double deepest = -infinity;
    for (std::uint32_t i = 0; i < Tetrahedra::in_a_cell; ++i) {
        const auto corner = [&](int j) { return Vec3d(cell + corner_offset(five_way_split(cell)[i][j])); };
        const Mat3d sides{corner(1) - corner(0), corner(2) - corner(0), corner(3) - corner(0)};
        const Vec3d along = inverse(sides) * (place - corner(0));
        const std::array weights{1 - along.x - along.y - along.z, along.x, along.y, along.z};
        if (std::ranges::min(weights) <= deepest) continue;
        deepest = std::ranges::min(weights);
        best = {std::uint32_t(copy * Tetrahedra::in_a_cell + i), weights};
    }
    return best;
}

Boundsd bounds_of_cell(const LatticeCell& cell) { return {Vec3d(cell), Vec3d(cell + corner_offset(7))}; }

BoxTree tree_of_copies(const CellCopies& cells) {
    std::vector<Boundsf> boxes;
    boxes.reserve(cells.copies.size());
    for (const CellCopies::Copy& copy : cells.copies) boxes.push_back(bounds_of_cell(copy.cell).as<float>());
    BoxTree tree;
    tree.build(boxes);
    return tree;
}

std::uint32_t nearest_copy(const CellCopies& cells, const BoxTree& tree, const Vec3d& place) {
    std::pair<double, std::uint32_t> nearest{infinity, 0};
    for (double reach = 1;; reach *= 2) {
        tree.query(enclosing(Boundsd{place, place}.grown(reach)), [&](std::uint32_t copy) {
            const Boundsd box = bounds_of_cell(cells.copies[copy].cell);
            nearest = std::min(nearest, {length(min(max(place, box.low), box.high) - place), copy});
        });
        if (nearest.first <= reach) return nearest.second;
    }
}

}  // namespace

Tetrahedra tetrahedralize(std::span<const Vec3d> points, std::span<const std::array<std::uint32_t, 3>> triangles,
                          double cell_size) {
    check_solid(points, triangles, cell_size);
    const Lattice lattice = lattice_around(points, triangles, cell_size);
    if (std::max({lattice.counts.x, lattice.counts.y, lattice.counts.z}) > most_cells_across)
        throw InputError(
            {}, "the surface is over " + std::to_string(most_cells_across) + " cells across; use a larger cell size");
    const LatticeSurface surface = surface_in(lattice, points, triangles);
    const std::optional<CellCopies> cells = cell_copies_of(surface, most_tetrahedra / Tetrahedra::in_a_cell);
    if (!cells)
        throw InputError(
            {}, "the solid would take over " + std::to_string(most_tetrahedra) + " tetrahedra; use a larger cell size");

    Tetrahedra result;
    result.corners.reserve(cells->copies.size() * Tetrahedra::in_a_cell);
    result.fills.reserve(cells->copies.size() * Tetrahedra::in_a_cell);
    for (const auto& [cell, nodes, fills] : cells->copies) {
        for (int corner = 0; corner < 8; ++corner) {
            if (nodes[corner] == result.nodes.size())
                result.nodes.push_back(lattice.position_of(Vec3d(cell + corner_offset(corner))));
        }
        for (const auto& [a, b, c, d] : five_way_split(cell))
            result.corners.push_back({nodes[a], nodes[b], nodes[c], nodes[d]});
        for (const double fill : fills) result.fills.push_back(settled_fill(fill));
    }

    std::optional<BoxTree> tree;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec3d place = lattice.place_of(points[i]);
        const std::uint32_t index = surface.place_of_point[i];
        const bool is_used = index != LatticeSurface::unused;
        if (!is_used && !tree) tree = tree_of_copies(*cells);
        const std::uint32_t copy = is_used ? cells->copy_of_place[index] : nearest_copy(*cells, *tree, place);
        result.embeddings.push_back(embedding_in(*cells, copy, place));
    }
    return result;
}

}  // namespace welter
