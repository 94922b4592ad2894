#pragma once

#include "core/disjoint_sets.h"
#include "geometry/scan_lines.h"
#include "geometry/scraps.h"

namespace welter {

/// What one cell holds of a solid. Its *members* are numbered: first all its samples, then its scraps.
struct CellContents {
    static constexpr std::uint32_t first_scrap = ScanLines::samples_in_a_cell, nothing = ~0U;

    LatticeCell cell;
    /// A bit for each sample that is inside.
    std::uint64_t inside = 0;
    std::span<const Scrap> scraps;

    [[nodiscard]] bool holds(std::uint32_t sample) const { return (inside >> sample & 1) != 0; }
    /// The member that is a triangle's scrap, or `nothing`.
    [[nodiscard]] std::uint32_t member_of(std::uint32_t triangle) const {
        const auto scrap = std::ranges::lower_bound(scraps, triangle, {}, &Scrap::triangle);
        if (scrap == scraps.end() || scrap->triangle != triangle) return nothing;
        return first_scrap + std::uint32_t(scrap - scraps.begin());
    }
};

/// Joins the members whose triangles share an edge in the cell.
void join_along_edges(const LatticeSurface& surface, const CellContents& contents, DisjointSets& members);

/// Joins scraps that touch, and members that see each other through the solid. It finds what scan lines miss: fins,
/// tips and shells that are stuck into others.
void join_by_geometry(const LatticeSurface& surface, const CellContents& contents, DisjointSets& members);

}  // namespace welter
