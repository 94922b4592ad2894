#pragma once

#include <vector>

#include "geometry/lattice.h"

namespace welter {

/// A surface made ready for cutting into cells: welded, free of T-junctions and wound outward. It is shrunk and shifted
/// by a billionth of a cell, so that it lies in no plane of the lattice, and passes from cell to cell through faces.
struct LatticeSurface {
    static constexpr std::uint32_t unused = ~0U;

    /// All within the lattice.
    std::vector<Vec3d> places;
    /// Some may have no area.
    std::vector<std::array<std::uint32_t, 3>> triangles;
    /// Which of `places` each given point became, or `unused`.
    std::vector<std::uint32_t> place_of_point;

    [[nodiscard]] std::array<Vec3d, 3> corners(std::size_t triangle) const {
        const auto [a, b, c] = triangles[triangle];
        return {places[a], places[b], places[c]};
    }
    /// Outward, and twice as long as the triangle's area.
    [[nodiscard]] Vec3d normal(std::size_t triangle) const {
        const auto [a, b, c] = corners(triangle);
        return cross(b - a, c - a);
    }
};

/// The same number for an edge whichever way it runs.
[[nodiscard]] inline std::uint64_t edge_key(std::uint32_t a, std::uint32_t b) {
    return std::uint64_t(std::min(a, b)) << 32 | std::max(a, b);
}

/// `lattice` must bound the triangles, with no more than `most_cells_across`.
[[nodiscard]] LatticeSurface surface_in(const Lattice& lattice, std::span<const Vec3d> points,
                                        std::span<const std::array<std::uint32_t, 3>> triangles);

}  // namespace welter
